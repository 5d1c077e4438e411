package claude

import (
	"path/filepath"
	"strings"

	"agentik/monitor"
)

// Archive implements monitor.Source. A subagent's transcript is listed even if its parent's is gone.
func (s source) Archive(p *monitor.Probe) ([]*monitor.Stored, error) {
	root := filepath.Join(s.root, "projects")
	var found []*monitor.Stored
	p.EachJournal(monitor.Tree{Root: root, Depth: 5, Pattern: "*.jsonl"}, func(file monitor.File) {
		below := strings.TrimSuffix(file.Path[len(root):], ".jsonl")
		id, isAgent := strings.CutPrefix(filepath.Base(below), "agent-")
		if session, _, nested := strings.Cut(below, "/subagents/"); nested && isAgent {
			found = append(found, monitor.StoredIn(file, Format, monitor.Header{ID: id, Parent: filepath.Base(session)}))
		} else if strings.Count(below, "/") <= 2 {
			found = append(found, monitor.StoredIn(file, Format, monitor.Header{ID: id}))
		}
	})
	return found, nil
}
