// Package journal stores sessions as JSON lines in Pi's shape. A journal has one writer, is only ever
// appended to, and opens again wherever its writer was killed.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"agentik/chat/agent"
)

const (
	piVersion  = 3
	ownVersion = 1
)

// ErrInUse means that another process writes the session.
var ErrInUse = errors.New("the session is open in another process: close it there, or fork it")

// Header is a journal's first line.
type Header struct {
	Type       string    `json:"type"`
	PiVersion  int       `json:"version"`
	OwnVersion int       `json:"agentik"`
	ID         string    `json:"id"`
	Time       time.Time `json:"timestamp"`
	Cwd        string    `json:"cwd"`
	Parent     string    `json:"parentSession,omitempty"` // the path of the journal that it was forked from
	Title      string    `json:"title,omitempty"`
}

// Journal is an agent.Store in a file, which it holds locked until Close.
type Journal struct {
	Header
	Path    string
	Damaged int // lines that could not be read when it was opened
	// Redact, if set, takes keys out of each line.
	Redact func(string) string

	file     *os.File
	presence *presence
	loaded   []agent.Entry
	torn     bool // the last line lacks its end
	blank    bool // made by this process, and still without an entry
}

func lock(path string, flags int) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|flags, 0o600)
	if err != nil {
		return nil, err
	}
	if err := hold(file); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

func hold(file *os.File) error {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return ErrInUse
	}
	return err
}

func (j *Journal) read(file *os.File) error {
	var text bytes.Buffer
	if info, err := file.Stat(); err == nil {
		text.Grow(int(info.Size()) + bytes.MinRead)
	}
	if _, err := io.Copy(&text, file); err != nil {
		return err
	}
	if err := j.parse(text.Bytes()); err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	return nil
}

func (j *Journal) parse(text []byte) error {
	j.torn = !bytes.HasSuffix(text, []byte("\n"))
	first, rest, _ := bytes.Cut(bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF"))), []byte("\n"))
	if err := json.Unmarshal(first, &j.Header); err != nil || j.Type != "session" {
		return errors.New("its first line is not a session's header")
	}
	if j.OwnVersion > ownVersion {
		return fmt.Errorf("it has version %d of the format, and this release reads up to %d", j.OwnVersion, ownVersion)
	}
	for line := range bytes.Lines(rest) {
		var entry agent.Entry
		if json.Unmarshal(line, &entry) == nil && entry.ID != "" {
			j.loaded = append(j.loaded, entry)
		} else if len(bytes.TrimSpace(line)) > 0 {
			j.Damaged++
		}
	}
	return nil
}

// Load implements agent.Store. It returns what the journal held when it was opened.
func (j *Journal) Load() ([]agent.Entry, error) { return j.loaded, nil }

// Forget lets go of what Load returns.
func (j *Journal) Forget() { j.loaded = nil }

// Append implements agent.Store.
func (j *Journal) Append(entry agent.Entry) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	text := string(line) + "\n"
	if j.Redact != nil {
		text = j.Redact(text)
	}
	if j.torn {
		text = "\n" + text
	}
	_, err = j.file.WriteString(text)
	if j.torn, j.blank = err != nil, false; err != nil {
		return fmt.Errorf("record the session: %w", err)
	}
	return nil
}

// Close lets another process have the session. One in which nothing was said is removed.
func (j *Journal) Close() error {
	j.presence.withdraw()
	if j.blank {
		return errors.Join(os.Remove(j.Path), j.file.Close())
	}
	// A tool's command that is forked but not yet started holds a copy of the descriptor, and with it the lock.
	return errors.Join(j.file.Sync(), unix.Flock(int(j.file.Fd()), unix.LOCK_UN), j.file.Close())
}
