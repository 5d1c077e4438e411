package workbuddy

import (
	"path/filepath"
	"strings"

	"agentik/monitor"
)

// Archive implements monitor.Source.
func (s source) Archive(p *monitor.Probe) ([]*monitor.Stored, error) {
	var found []*monitor.Stored
	for _, e := range s {
		root := filepath.Join(e.root, "projects")
		p.EachJournal(monitor.Tree{Root: root, Depth: 3, Pattern: "*.jsonl"}, func(file monitor.File) {
			below := strings.TrimSuffix(file.Path[len(root):], ".jsonl")
			known := monitor.Header{ID: filepath.Base(below)}
			if session, _, nested := strings.Cut(below, "/subagents/"); nested {
				known.Parent = filepath.Base(session)
			}
			found = append(found, monitor.StoredIn(file, Format, known))
		})
	}
	return found, nil
}
