package codex

import (
	"path/filepath"

	"agentik/monitor"
)

// Archive implements monitor.Source.
func (s *source) Archive(p *monitor.Probe) ([]*monitor.Stored, error) {
	var found []*monitor.Stored
	for _, folder := range []string{"sessions", archiveFolder} {
		p.EachJournal(s.tree(folder), func(file monitor.File) { found = append(found, monitor.StoredIn(file, Format, monitor.Header{})) })
	}
	s.titles.names = make(map[string]string, len(found))
	for _, rollout := range found {
		s.titles.names[threadID(rollout.Path)] = ""
	}
	err := s.titles.read(filepath.Join(s.root, "session_index.jsonl"))
	for _, rollout := range found {
		rollout.Known.Title = s.titles.names[threadID(rollout.Path)]
	}
	return found, err
}
