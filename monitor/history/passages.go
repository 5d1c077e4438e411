package history

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"agentik/monitor"
)

// searchSchema keeps each batch's text twice: folded, a line for each passage, to be scanned, and as it was, for snippets.
// Scanning is quick because prompts and replies are a few hundredths of a journal, and it needs no notion of a word.
var searchSchema = schema{
	version: 1,
	pragmas: "&_pragma=secure_delete(1)&_pragma=page_size(16384)",
	tables: catalogTables + `
		CREATE TABLE batches (number INTEGER PRIMARY KEY, conversation INTEGER NOT NULL, newest INTEGER NOT NULL, folded BLOB NOT NULL);
		CREATE TABLE originals (number INTEGER PRIMARY KEY, passages BLOB NOT NULL);
		CREATE INDEX batches_by_age ON batches (newest);
		CREATE INDEX batches_by_conversation ON batches (conversation)`,
}

const (
	batchBytes = 256 << 10
	maxPassage = 256 << 10 // as much of a message as a transcript shows
)

// passage is one prompt or reply.
type passage struct {
	at   monitor.Cursor
	time int64
	role monitor.Role
	text string
}

func (p passage) appendTo(data []byte) []byte {
	data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(p.at)), uint64(p.time))
	data = append(binary.AppendUvarint(data, uint64(len(p.role))), p.role...)
	return append(binary.AppendUvarint(data, uint64(len(p.text))), p.text...)
}

// nextPassage decodes a passage, all but its text unless that is wanted.
func nextPassage(in *decoder, wanted func(at int64) bool) passage {
	p := passage{at: monitor.Cursor(in.count()), time: in.count()}
	if role, text := in.bytes(in.count()), in.bytes(in.count()); wanted(p.time) {
		p.role, p.text = monitor.Role(role), string(text)
	}
	return p
}

// foldRune goes by way of the capital, so that σ and ς, or i and ı, are one letter.
func foldRune(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// fold appends text in one letter case, character for character.
func fold(folded []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			folded = utf8.AppendRune(folded, foldRune(r))
		case r >= 'A' && r <= 'Z':
			folded = append(folded, byte(r)+'a'-'A')
		default:
			folded = append(folded, byte(r))
		}
	}
	return folded
}

type textBatch struct {
	newest            int64
	folded, originals []byte
}

// passageCollector adds a conversation's new prompts and replies to the index.
type passageCollector struct {
	conversation *conversation
	batches      []textBatch
	stale        bool // what is stored comes from before a rewrite
}

func newPassageCollector(c *conversation) collector { return &passageCollector{conversation: c} }

func (*passageCollector) wants() monitor.Kind { return monitor.KindPrompt | monitor.KindReply }

func (k *passageCollector) resume(_ *store, fromStart bool) error {
	k.stale = fromStart
	return nil
}

func (k *passageCollector) take(at monitor.Cursor, event *monitor.Event) {
	p := passage{at, milliseconds(event.Time), monitor.RoleAssistant, monitor.OneLine(event.Text, maxPassage)}
	if event.Kind == monitor.KindPrompt {
		p.role = monitor.RoleUser
	}
	if len(k.batches) == 0 || len(k.batches[len(k.batches)-1].folded) >= batchBytes {
		k.batches = append(k.batches, textBatch{})
	}
	last := &k.batches[len(k.batches)-1]
	*last = textBatch{max(last.newest, p.time), append(fold(last.folded, p.text), '\n'), p.appendTo(last.originals)}
}

func (k *passageCollector) write(s *store, title string) error {
	c := k.conversation
	if k.stale {
		if err := removePassages(s, c); err != nil {
			return err
		}
	}
	for _, batch := range k.batches {
		if err := s.exec("INSERT INTO batches VALUES (NULL, ?, ?, ?)", c.number, batch.newest, batch.folded); err != nil {
			return err
		}
		if err := s.exec("INSERT INTO originals VALUES (last_insert_rowid(), ?)", batch.originals); err != nil {
			return err
		}
	}
	c.title, k.stale, k.batches = title, false, nil
	return nil
}

func removePassages(s *store, c *conversation) error {
	if err := s.exec("DELETE FROM originals WHERE number IN (SELECT number FROM batches WHERE conversation = ?)", c.number); err != nil {
		return err
	}
	return s.exec("DELETE FROM batches WHERE conversation = ?", c.number)
}

// forget removes from the search index what is excluded or no longer on disk.
func forget(s *store, c *catalog) error {
	for _, one := range c.all {
		if !one.saved || one.stored != nil && !one.hidden {
			continue
		}
		if err := removePassages(s, one); err != nil {
			return err
		}
		for _, removal := range []string{"DELETE FROM places WHERE conversation = ?", "DELETE FROM conversations WHERE number = ?"} {
			if err := s.exec(removal, one.number); err != nil {
				return err
			}
		}
		one.saved = false
	}
	return nil
}
