package omp

import (
	"strings"

	"agentik/monitor"
)

// Archive implements monitor.Archivist.
func (s *source) Archive(p *monitor.Probe) ([]monitor.Stored, error) {
	return archive(p, layouts(p, s.env)), nil
}

func archive(p *monitor.Probe, layouts []layout) []monitor.Stored {
	var found []monitor.Stored
	for _, l := range layouts {
		for _, file := range p.Newest(l.tree()) {
			session := monitor.StoredIn(file, Format, monitor.Header{})
			if isSubagent(p, l, file.Path) || l.shared && !writtenByOMP(session) {
				continue
			}
			found = append(found, session)
			children := p.Newest(monitor.Tree{Root: strings.TrimSuffix(file.Path, ".jsonl"), Depth: 2, Pattern: "*.jsonl"})
			if len(children) == 0 {
				continue
			}
			parent, err := session.Identify()
			if err != nil {
				continue // reading the parent will report it
			}
			for _, child := range children {
				found = append(found, monitor.StoredIn(child, Format, monitor.Header{Parent: parent.ID}))
			}
		}
	}
	return found
}

// Archive implements monitor.Archivist.
func (s *piSource) Archive(p *monitor.Probe) ([]monitor.Stored, error) {
	var found []monitor.Stored
	for _, tree := range s.trees(p) {
		for _, file := range p.Newest(tree) {
			if session := monitor.StoredIn(file, Format, monitor.Header{}); !writtenByOMP(session) {
				found = append(found, session)
			}
		}
	}
	return found, nil
}

func writtenByOMP(session monitor.Stored) bool {
	header, _ := session.Identify() // a file that cannot be read is reported when it is indexed
	return header.Dialect == monitor.OMP
}
