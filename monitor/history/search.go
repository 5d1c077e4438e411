package history

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"agentik/monitor"
)

// MaxQuery is the longest text, in bytes, that can be searched for.
const MaxQuery = 4096

// RoleTitle is the role of a hit in a session's title.
const RoleTitle monitor.Role = "title"

// How many characters a snippet shows on each side of the match.
const snippetBefore, snippetAfter = 36, 120

// Hit is one message or title that holds the text.
type Hit struct {
	ID      string          `json:"id"` // of the session
	Harness monitor.Harness `json:"harness"`
	Parent  string          `json:"parent,omitempty"`
	Cwd     string          `json:"cwd,omitempty"`
	Project string          `json:"project,omitempty"`
	Title   string          `json:"title,omitempty"`
	Role    monitor.Role    `json:"role"`
	Time    time.Time       `json:"time,omitzero"`
	Cursor  monitor.Cursor  `json:"cursor"` // of the message in the transcript
	Snippet string          `json:"snippet"`
	Match   [2]int          `json:"match"` // the bytes of Snippet that matched
}

// Key identifies the hit's session.
func (h *Hit) Key() monitor.Key { return monitor.Key{Harness: h.Harness, ID: h.ID} }

// Parts cuts the snippet at both ends of the match.
func (h *Hit) Parts() (before, match, after string) {
	return h.Snippet[:h.Match[0]], h.Snippet[h.Match[0]:h.Match[1]], h.Snippet[h.Match[1]:]
}

// Results is the document that `agentik search --json` prints. Hits come newest first.
type Results struct {
	Version  int               `json:"version"`
	Warnings []monitor.Warning `json:"warnings,omitempty"`
	Hits     []Hit             `json:"hits"`
	More     bool              `json:"more,omitempty"` // older hits were left out
}

// Search brings the index up to date, and returns at most limit hits. Letter case and the kind of white space do not matter.
func (h History) Search(ctx context.Context, text string, limit int) (Results, error) {
	if len(text) > MaxQuery {
		return Results{}, fmt.Errorf("the text to search for is longer than the limit of %d bytes", MaxQuery)
	}
	needle := fold(nil, monitor.OneLine(text, 3*MaxQuery))
	if len(needle) == 0 {
		return Results{}, errors.New("there is no text to search for")
	}
	var f finder
	warnings, err := h.withIndex(ctx, func(s *store, c *catalog, archive *monitor.Archive) error {
		if err := c.update(s, archive, newPassageCollector, h.Progress); err != nil {
			return err
		}
		f = finder{needle: needle, limit: limit, hits: []Hit{}}
		return f.find(s, c)
	})
	f.trim()
	return Results{FormatVersion, warnings, f.hits[:min(len(f.hits), limit)], len(f.hits) > limit}, err
}

// finder keeps the newest hits, and one more to tell that there are more.
type finder struct {
	needle []byte
	limit  int
	hits   []Hit
	oldest int64 // a hit before this time cannot be among them
}

func (f *finder) find(s *store, c *catalog) error {
	byNumber := make(map[int64]*conversation, len(c.all))
	for _, one := range c.all {
		if one.saved && !one.hidden && one.stored != nil {
			byNumber[one.number] = one
			one.title = cmp.Or(one.stored.Known.Title, one.title)
			f.add(one, passage{time: one.modified, role: RoleTitle, text: one.title})
		}
	}
	var batch, holder, newest int64
	var folded sql.RawBytes
	const newestFirst = "SELECT number, conversation, newest, folded FROM batches ORDER BY newest DESC"
	return s.each(newestFirst, nil, []any{&batch, &holder, &newest, &folded}, func() error {
		if newest < f.oldest {
			return errEnough
		}
		if byNumber[holder] == nil || !bytes.Contains(folded, f.needle) {
			return s.ctx.Err()
		}
		var originals []byte
		return s.each("SELECT passages FROM originals WHERE number = ?", []any{batch}, []any{&originals}, func() error {
			return f.addBatch(byNumber[holder], folded, originals)
		})
	})
}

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
	hit := Hit{ID: holder.id, Harness: holder.harness, Parent: holder.parent, Cwd: cmp.Or(holder.cwd, holder.top.cwd), Role: p.role, Cursor: p.at}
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
	slices.SortFunc(f.hits, func(a, b Hit) int {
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
