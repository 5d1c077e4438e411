package dsh

import (
	"path/filepath"

	"agentik/monitor"
)

// Archive implements monitor.Source.
func (s source) Archive(p *monitor.Probe) ([]*monitor.Stored, error) {
	var found []*monitor.Stored
	p.EachJournal(s.tree(), func(file monitor.File) {
		if filepath.Base(file.Path) == newestName(p, filepath.Dir(file.Path)) {
			found = append(found, monitor.StoredIn(file, formatOf(file.Path), monitor.Header{}))
		}
	})
	return found, nil
}
