package history

import (
	"bytes"
	"cmp"
	"database/sql"
	"database/sql/driver"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"modernc.org/sqlite"

	"agentik/monitor"
	"agentik/monitor/history/report"
)

// How many characters a snippet shows on each side of the match.
const snippetBefore, snippetAfter = 36, 120

// finder keeps the newest hits, and one more to tell that there are more.
type finder struct {
	needle []byte
	limit  int
	hits   []report.Hit
	oldest int64 // a hit before this time cannot be among them
}

// registerHolds gives SQL a search that is much faster than its own instr, and copies nothing.
var registerHolds = sync.OnceValue(func() error {
	holds := func(_ *sqlite.FunctionContext, arguments []driver.Value) (driver.Value, error) {
		text, _ := arguments[0].([]byte)
		needle, _ := arguments[1].([]byte)
		return bytes.Contains(text, needle), nil
	}
	return sqlite.RegisterFunction("holds", &sqlite.FunctionImpl{NArgs: 2, Deterministic: true, VolatileArgs: true, Scalar: holds})
})

// The newest batches are enough for a common word. The others are scanned as they lie in the file, which reads each page once.
const (
	batchRows     = "SELECT number, conversation, newest, folded FROM batches"
	newestFirst   = " ORDER BY newest DESC, number DESC LIMIT 256"
	newestBatches = batchRows + newestFirst
	otherBatches  = batchRows + " NOT INDEXED WHERE newest >= ? AND holds(folded, ?) AND number NOT IN (SELECT number FROM batches" + newestFirst +
		") ORDER BY number DESC"
)

func (f *finder) find(s *store, c *catalog) error {
	for _, one := range c.all {
		if one.isSearched() {
			one.title = cmp.Or(one.stored.Known.Title, one.title)
			f.add(one, passage{time: one.modified, role: report.RoleTitle, text: one.title})
		}
	}
	var number, conversation, newest int64
	var folded sql.RawBytes
	columns := []any{&number, &conversation, &newest, &folded}
	scan := func() error {
		if newest < f.oldest || !bytes.Contains(folded, f.needle) {
			return s.ctx.Err()
		}
		holder := c.numbered(conversation)
		if holder == nil || !holder.isSearched() {
			return nil
		}
		var originals []byte
		return s.each("SELECT passages FROM originals WHERE number = ?", []any{number}, []any{&originals}, func() error {
			return f.addBatch(holder, folded, originals)
		})
	}
	err := s.each(newestBatches, nil, columns, func() error {
		if newest < f.oldest {
			return errEnough
		}
		return scan()
	})
	if err != nil || newest < f.oldest {
		return err
	}
	return s.each(otherBatches, []any{f.oldest, f.needle}, columns, scan)
}

func (c *conversation) isSearched() bool { return c.saved && !c.hidden && c.stored != nil }

func (f *finder) addBatch(holder *conversation, folded, originals []byte) error {
	in := decoder{data: originals}
	for line := range bytes.Lines(folded) {
		p := nextPassage(&in, func(at int64) bool { return at >= f.oldest && bytes.Contains(line, f.needle) })
		if in.failed {
			return errDamaged
		}
		f.add(holder, p)
	}
	if len(f.hits) > 2*f.limit {
		f.trim()
	}
	return nil
}

func (f *finder) add(holder *conversation, p passage) {
	folded := fold(nil, p.text)
	at := bytes.Index(folded, f.needle)
	if at < 0 {
		return
	}
	hit := report.Hit{ID: holder.id, Harness: holder.harness, Parent: holder.parent, Cwd: cmp.Or(holder.cwd, holder.top.cwd), Role: p.role, Cursor: p.at}
	hit.Title = monitor.OneLine(holder.title, maxName)
	if hit.Cwd != "" {
		hit.Project = filepath.Base(hit.Cwd)
	}
	if p.time != 0 {
		hit.Time = time.UnixMilli(p.time).UTC()
	}
	hit.Snippet, hit.Match = snippet([]rune(p.text), utf8.RuneCount(folded[:at]), utf8.RuneCount(f.needle))
	f.hits = append(f.hits, hit)
}

func (f *finder) trim() {
	slices.SortFunc(f.hits, func(a, b report.Hit) int {
		return cmp.Or(b.Time.Compare(a.Time), strings.Compare(a.ID, b.ID), cmp.Compare(b.Cursor, a.Cursor), strings.Compare(a.Snippet, b.Snippet))
	})
	if len(f.hits) > f.limit {
		f.hits = f.hits[:f.limit+1]
		f.oldest = milliseconds(f.hits[f.limit].Time)
	}
}

func snippet(text []rune, start, length int) (string, [2]int) {
	start = min(start, len(text))
	end := min(start+length, len(text))
	from, to := max(start-snippetBefore, 0), min(end+snippetAfter, len(text))
	before, match, after := string(text[from:start]), string(text[start:end]), string(text[end:to])
	if from > 0 {
		before = "…" + before
	}
	if to < len(text) {
		after += "…"
	}
	return before + match + after, [2]int{len(before), len(before) + len(match)}
}
