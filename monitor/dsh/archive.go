package dsh

import (
	"path/filepath"

	"agentik/monitor"
)

// Archive implements monitor.Archivist.
func (s source) Archive(p *monitor.Probe) ([]monitor.Stored, error) {
	var found []monitor.Stored
	for _, file := range p.Newest(monitor.Tree{Root: filepath.Join(s.root, "sessions"), Depth: 2, Pattern: logPattern}) {
		if filepath.Base(file.Path) == newestName(p, filepath.Dir(file.Path)) {
			found = append(found, monitor.StoredIn(file, formatOf(file.Path), monitor.Header{}))
		}
	}
	return found, nil
}
