package omp

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"agentik/monitor"
)

// BuiltinDriver makes the source of Agentik's own agent, which writes Pi's format.
var BuiltinDriver = monitor.Driver{
	Harness: monitor.Agentik,
	Program: "agentik-agent",
	Install: "put agentik-agent beside agentik",
	New: func(env monitor.Env) monitor.Source {
		return builtinSource{cmp.Or(env.Home, filepath.Join(env.DataHome(), "agentik"))}
	},
}

type builtinSource struct{ root string }

func (s builtinSource) layout() layout { return layout{journals: filepath.Join(s.root, "sessions")} }

func (s builtinSource) Folders() []string { return []string{s.layout().journals} }

func (builtinSource) Transcript(ctx context.Context, session monitor.Session, request monitor.PageRequest) (monitor.Page, error) {
	return Format.Transcript(ctx, session, request)
}

// Archive implements monitor.Source.
func (s builtinSource) Archive(p *monitor.Probe) ([]*monitor.Stored, error) {
	return archive(p, []layout{s.layout()}), nil
}

func (s builtinSource) Scan(p *monitor.Probe) ([]monitor.Session, error) {
	if !p.Stat(s.layout().journals).IsDir {
		return nil, nil
	}
	var sessions []monitor.Session
	for _, name := range p.List(filepath.Join(s.root, "live")) {
		if filepath.Ext(name) == ".json" {
			sessions = append(sessions, announced(p, filepath.Join(s.root, "live", name))...)
		}
	}
	live := sessions
	for _, digest := range p.Past(s.layout().tree(), Format) {
		if !slices.ContainsFunc(live, func(session monitor.Session) bool { return session.ID == digest.ID }) {
			sessions = append(sessions, family(p, digest.Ended(), monitor.Owner{})...)
		}
	}
	return sessions, nil
}

// announced reads a presence file, which a journal's writer holds open, and which outlives one that was killed.
func announced(p *monitor.Probe, path string) []monitor.Session {
	presence := p.JSON(path)
	process, alive := p.Process(int(presence.Get("pid").Int()))
	isPresence := func(open string) bool { return strings.HasSuffix(open, "/"+filepath.Base(path)) }
	if !alive || !slices.ContainsFunc(p.OpenFiles(process.PID), isPresence) {
		return nil
	}
	digest := p.Journal(presence.Get("journal").Str, Format)
	if digest == nil {
		return nil
	}
	owner := monitor.Owner{Process: process, Ownership: monitor.Proven, Evidence: "the process holds the presence file that names it"}
	session := digest.Live(owner)
	if tool := presence.Get("asks_tool").Str; tool != "" {
		session.Block(monitor.Approval(monitor.ToolOp{Name: tool, Input: presence.Get("asks_about").Str}), "that file says that it asks")
	}
	return family(p, session, owner)
}
