package desk

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"agentik/chat/inbox"
	"agentik/internal/plain"
)

const (
	logVersion = 1
	// MaxLogFile is the size at which the log starts a new file. The one before is kept.
	MaxLogFile = 512 << 10
	maxExcerpt = 500 // characters of each text
)

// Entry is one line of the log. Its texts are excerpts. What was typed into a form is never kept.
type Entry struct {
	Version int          `json:"version"`
	ID      inbox.ID     `json:"id"`
	From    inbox.Origin `json:"from"`
	Asked   time.Time    `json:"asked"`
	Ended   time.Time    `json:"ended"`
	Title   string       `json:"title"`
	Body    string       `json:"body,omitempty"`
	Command string       `json:"command,omitempty"`

	Ending Ending           `json:"ending"`
	Action inbox.Action     `json:"action,omitempty"`
	Choice string           `json:"choice,omitempty"` // the label of the chosen option
	Kind   inbox.OptionKind `json:"kind,omitempty"`
}

func entryOf(ended inbox.Request, answer inbox.Answer, ending Ending, now time.Time) Entry {
	excerpt := func(text string) string { return plain.Line(text, maxExcerpt) }
	entry := Entry{
		Version: logVersion, ID: ended.ID, From: ended.From, Asked: ended.Time, Ended: now,
		Title: excerpt(ended.Title), Body: excerpt(ended.Body), Command: excerpt(cmp.Or(ended.CommandLine(), ended.Command)),
		Ending: ending, Action: answer.Action,
	}
	entry.From.Name, entry.From.Cwd = excerpt(entry.From.Name), entry.From.Cwd[:min(len(entry.From.Cwd), MaxText)]
	for _, option := range ended.Options {
		if answer.Action == inbox.Choose && option.ID == answer.Option {
			entry.Choice, entry.Kind = excerpt(option.Label), option.Kind
		}
	}
	return entry
}

// log is two files of JSON lines. Nothing is held in memory, and nothing is ever rewritten.
type log struct {
	dir   string
	added atomic.Uint64
	mu    sync.Mutex // guards the files
}

func (l *log) current() string  { return filepath.Join(l.dir, "log.jsonl") }
func (l *log) previous() string { return filepath.Join(l.dir, "log.1.jsonl") }

func (l *log) add(entry Entry) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.added.Add(1)
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(l.current(), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	last := []byte{'\n'}
	if _, _ = file.ReadAt(last, max(0, info.Size()-1)); last[0] != '\n' {
		line = slices.Insert(line, 0, '\n') // a crash or a full disk cut the last line short
	}
	if _, err := file.Write(append(line, '\n')); err != nil || info.Size()+int64(len(line)) < MaxLogFile {
		return err
	}
	return os.Rename(l.current(), l.previous())
}

func (l *log) read() ([]Entry, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var entries []Entry
	for _, path := range []string{l.previous(), l.current()} {
		text, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range bytes.Lines(text) {
			var entry Entry
			if json.Unmarshal(line, &entry) == nil && entry.Version == logVersion {
				entries = append(entries, entry)
			}
		}
	}
	slices.Reverse(entries)
	return entries, nil
}
