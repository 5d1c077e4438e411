package monitor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Exclusions is a set of projects that appear nowhere.
type Exclusions struct {
	names []string
	paths []string
	home  string
}

// Exclude reads a list of project names and full paths. Each covers a folder and everything
// below it, and a name matches in any letter case.
func Exclude(projects []string, home string) Exclusions {
	e := Exclusions{home: filepath.Clean(home)}
	for _, project := range projects {
		project = strings.TrimSpace(project)
		if path := expand(project, home); path != "" {
			e.paths = append(e.paths, path)
			if real, err := filepath.EvalSymlinks(path); err == nil {
				e.paths = append(e.paths, real)
			}
		} else if name := strings.Trim(project, "/"); name != "" {
			e.names = append(e.names, "/"+strings.ToLower(name)+"/")
		}
	}
	return e
}

// Covers reports whether the project at cwd is excluded.
func (e Exclusions) Covers(cwd string) bool {
	return slices.ContainsFunc(e.paths, func(path string) bool { return within(cwd, path) }) || e.named(cwd)
}

func (e Exclusions) named(cwd string) bool {
	if len(e.names) == 0 {
		return false
	}
	folders := strings.ToLower(cwd) + "/"
	// A project that shares the user's name must not hide all that is in their home.
	below := folders
	if cwd != e.home && within(cwd, e.home) {
		below = strings.ToLower(cwd[len(strings.TrimSuffix(e.home, "/")):]) + "/"
	}
	return slices.ContainsFunc(e.names, func(name string) bool {
		return strings.HasSuffix(folders, name) || strings.Contains(below, name)
	})
}

// Hide returns a snapshot without the sessions of excluded projects, and without their subagents.
func (e Exclusions) Hide(snapshot Snapshot) Snapshot {
	snapshot.Sessions = assemble([]report{{sessions: snapshot.Sessions}}, e, All).Sessions
	return snapshot
}

// maxNesting bounds the chain from a subagent to its top-level session, which bad data could make a loop.
const maxNesting = 16

// assemble makes one snapshot of the sources' reports.
func assemble(reports []report, excluded Exclusions, scope Scope) Snapshot {
	var snapshot Snapshot
	var all []*Session
	byKey := map[Key]*Session{}
	for _, r := range reports {
		if r.warning.Message != "" {
			snapshot.Warnings = append(snapshot.Warnings, r.warning)
		}
		for i := range r.sessions {
			all = append(all, &r.sessions[i])
			byKey[r.sessions[i].Key()] = &r.sessions[i]
		}
	}
	slices.SortFunc(all, listOrder)

	// top returns the outermost known ancestor, or nil if the session or an ancestor is excluded.
	top := func(s *Session) *Session {
		for range maxNesting {
			if excluded.Covers(s.Cwd) {
				return nil
			}
			parent := byKey[Key{s.Host, s.Harness, s.Parent}]
			if parent == nil {
				break
			}
			s = parent
		}
		return s
	}
	recent := map[*Session]bool{}
	for _, s := range all {
		if !s.State.Live() && s.Parent == "" && len(recent) < MaxRecent && top(s) != nil {
			recent[s] = true
		}
	}
	for _, s := range all {
		if root := top(s); root != nil && (scope == All || s.State.Live() || root.State.Live() || recent[root]) {
			snapshot.Sessions = append(slices.Grow(snapshot.Sessions, len(all)-len(snapshot.Sessions)), *s)
		}
	}
	return snapshot
}

func listOrder(a, b *Session) int {
	var byTime int
	switch {
	case a.State.Live() && b.State.Live():
		byTime = a.Started.Compare(b.Started)
	case a.State.Live():
		return -1
	case b.State.Live():
		return 1
	default:
		byTime = b.Ended.Compare(a.Ended)
	}
	return cmp.Or(byTime, cmp.Compare(a.Harness, b.Harness), cmp.Compare(a.ID, b.ID))
}
