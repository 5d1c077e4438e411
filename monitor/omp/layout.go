package omp

import (
	"cmp"
	"path/filepath"
	"slices"

	"agentik/monitor"
)

// subagentDepth is how many levels of folders may lie between a session's own folder and a subagent's journal.
const subagentDepth = 2

// layout is where one profile keeps its journals, and the breadcrumbs that say which terminal shows which.
type layout struct {
	journals, breadcrumbs string
	shared                bool // named by a variable that Pi reads too
}

func agentLayout(dir string) layout {
	return layout{journals: filepath.Join(dir, "sessions"), breadcrumbs: filepath.Join(dir, "terminal-sessions")}
}

func (l layout) tree() monitor.Tree { return journalTree(l.journals) }

func journalTree(root string) monitor.Tree {
	return monitor.Tree{Root: root, Depth: 1, Pattern: "*_*.jsonl"}
}

// sharedLayouts are the folders that the variables of both harnesses name.
func sharedLayouts(env monitor.Env) []layout {
	var found []layout
	if dir := env.Path("PI_CODING_AGENT_DIR"); dir != "" {
		found = append(found, agentLayout(dir))
	}
	if dir := env.Path("PI_CODING_AGENT_SESSION_DIR"); dir != "" {
		found = append(found, layout{journals: dir})
	}
	for i := range found {
		found[i].shared = true
	}
	return found
}

// roots are Oh My Pi's own folder and its two XDG ones, which it uses when they exist.
type roots struct{ own, data, state string }

func rootsOf(env monitor.Env) roots {
	return roots{
		own:   cmp.Or(env.Home, filepath.Join(env.UserHome, cmp.Or(env.Getenv("PI_CONFIG_DIR"), ".omp"))),
		data:  filepath.Join(env.DataHome(), "omp"),
		state: filepath.Join(env.StateHome(), "omp"),
	}
}

// layouts returns every profile's layout: any of them may be in use, whatever our own environment says.
func layouts(p *monitor.Probe, env monitor.Env) []layout {
	r := rootsOf(env)
	found := sharedLayouts(env)
	if dir := env.Path("AGENTIK_SESSIONS_DIR"); dir != "" {
		found = append(found, layout{journals: dir, breadcrumbs: filepath.Join(filepath.Dir(dir), "terminal-sessions")})
	}
	add := func(root, below string) {
		if !p.Stat(root).IsDir {
			return
		}
		found = append(found, agentLayout(filepath.Join(root, below)))
		for _, profile := range p.List(filepath.Join(root, "profiles")) {
			found = append(found, agentLayout(filepath.Join(root, "profiles", profile, below)))
		}
	}
	add(r.own, "agent")
	add(r.data, "")
	add(r.state, "")
	return slices.Compact(found)
}
