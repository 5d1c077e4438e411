package monitor

import (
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

// Any reports whether any project is excluded.
func (e Exclusions) Any() bool { return len(e.names)+len(e.paths) > 0 }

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
