package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// presence is the file by which the monitor knows a journal's writer, who holds it open and locked.
type presence struct {
	Version int    `json:"version"`
	PID     int    `json:"pid"`
	Journal string `json:"journal"`
	Tool    string `json:"asks_tool,omitempty"`
	Subject string `json:"asks_about,omitempty"`

	file *os.File
	path string
	size int
}

func (j *Journal) announce(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	left, _ := fs.Glob(os.DirFS(dir), "*.json") // the pattern is well formed
	for _, name := range left {
		path := filepath.Join(dir, name)
		if abandoned, err := lock(path, 0); err == nil {
			os.Remove(path)
			abandoned.Close()
		}
	}
	// It gets its name once it is locked, or another agent would take it for abandoned.
	path := filepath.Join(dir, fmt.Sprintf("%d_%s.json", os.Getpid(), newID()))
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	j.presence = &presence{Version: 1, PID: os.Getpid(), Journal: j.Path, file: file, path: path}
	if err := hold(file); err != nil {
		return err
	}
	if err := j.presence.write(); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// write pads with spaces, so that one write replaces all and the file is always whole.
func (p *presence) write() error {
	text, err := json.Marshal(p)
	if err != nil {
		return err
	}
	p.size = max(p.size, len(text))
	_, err = p.file.WriteAt(append(text, bytes.Repeat([]byte(" "), p.size-len(text))...), 0)
	return err
}

// Asking shows the monitor what the user is being asked to approve, until done is called.
func (j *Journal) Asking(tool, subject string) (done func()) {
	show := func(tool, subject string) {
		j.presence.Tool, j.presence.Subject = tool, subject
		_ = j.presence.write() // the question is put to the user all the same
	}
	show(tool, subject)
	return func() { show("", "") }
}

func (p *presence) withdraw() {
	if p != nil {
		os.Remove(p.path)
		p.file.Close()
	}
}
