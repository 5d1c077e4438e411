package omp

import (
	"path/filepath"
	"slices"
	"strings"

	"agentik/monitor"
)

// Archive implements monitor.Source.
func (s *source) Archive(p *monitor.Probe) ([]*monitor.Stored, error) {
	return archive(p, layouts(p, s.env)), nil
}

func archive(p *monitor.Probe, layouts []layout) []*monitor.Stored {
	var found []*monitor.Stored
	for _, l := range layouts {
		sessions, children := journalsOf(p, l)
		for _, session := range sessions {
			if l.shared && !writtenByOMP(session) {
				continue
			}
			found = append(found, session)
			own := children[strings.TrimSuffix(session.Path, ".jsonl")]
			if len(own) == 0 {
				continue
			}
			if parent, err := session.Identify(); err == nil { // else reading the parent will report it
				for _, child := range own {
					found = append(found, monitor.StoredIn(child, Format, monitor.Header{Parent: parent.ID}))
				}
			}
		}
	}
	return found
}

// journalsOf finds in one walk a layout's sessions, and their subagents by the folder that is named after the session.
func journalsOf(p *monitor.Probe, l layout) (sessions []*monitor.Stored, children map[string][]monitor.File) {
	top := l.tree()
	var files []monitor.File
	isSession := map[string]bool{}
	p.EachJournal(monitor.Tree{Root: top.Root, Depth: top.Depth + 1 + subagentDepth, Pattern: "*.jsonl"}, func(file monitor.File) {
		files = append(files, file)
		if top.Holds(file.Path) {
			isSession[strings.TrimSuffix(file.Path, ".jsonl")] = true
		}
	})
	children = map[string][]monitor.File{}
	for _, file := range files {
		own, outermost := strings.TrimSuffix(file.Path, ".jsonl"), ""
		for stem := own; len(stem) > len(top.Root); stem = stem[:strings.LastIndexByte(stem, '/')] {
			if isSession[stem] {
				outermost = stem
			}
		}
		if outermost == own {
			sessions = append(sessions, monitor.StoredIn(file, Format, monitor.Header{}))
		} else if outermost != "" {
			children[outermost] = append(children[outermost], file)
		}
	}
	return sessions, children
}

// Archive implements monitor.Source.
func (s *piSource) Archive(p *monitor.Probe) ([]*monitor.Stored, error) {
	var found []*monitor.Stored
	for _, tree := range s.trees(p) {
		// Telling the two harnesses apart means opening every journal, which Pi's own folder can be spared.
		isShared := func(l layout) bool { return l.journals == tree.Root }
		mixed := tree.Root != filepath.Join(s.agentDir(), "sessions") || slices.ContainsFunc(sharedLayouts(s.env), isShared)
		p.EachJournal(tree, func(file monitor.File) {
			if session := monitor.StoredIn(file, Format, monitor.Header{}); !mixed || !writtenByOMP(session) {
				found = append(found, session)
			}
		})
	}
	return found, nil
}

func writtenByOMP(session *monitor.Stored) bool {
	header, _ := session.Identify() // a file that cannot be read is reported when it is indexed
	return header.Dialect == monitor.OMP
}
