package codex

import (
	"path/filepath"
	"strings"

	"agentik/monitor"
)

// Archive implements monitor.Archivist.
func (s *source) Archive(p *monitor.Probe) ([]monitor.Stored, error) {
	const idLength = 36
	files := append(p.Newest(s.tree("sessions")), p.Newest(s.tree(archiveFolder))...)
	stem := func(file monitor.File) string {
		name := strings.TrimSuffix(filepath.Base(file.Path), ".jsonl")
		return name[max(len(name)-idLength, 0):]
	}
	s.titles.names = make(map[string]string, len(files))
	for _, file := range files {
		s.titles.names[stem(file)] = ""
	}
	err := s.titles.read(filepath.Join(s.root, "session_index.jsonl"))
	found := make([]monitor.Stored, len(files))
	for i, file := range files {
		found[i] = monitor.StoredIn(file, Format, monitor.Header{Title: s.titles.names[stem(file)]})
	}
	return found, err
}
