// Package opencode observes OpenCode, which keeps every session in one SQLite file.
// Its log is the only thing that ties a session to a process.
package opencode

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"agentik/monitor"
	"agentik/monitor/database"
)

// Driver makes OpenCode's source.
var Driver = monitor.Driver{
	Harness: monitor.OpenCode,
	Program: "opencode",
	Install: "npm install -g opencode-ai",
	New: func(env monitor.Env) monitor.Source {
		root := cmp.Or(env.Home, filepath.Join(env.DataHome(), "opencode"))
		name := cmp.Or(env.Getenv("OPENCODE_DB"), "opencode.db")
		return &source{root: root, database: cmp.Or(env.Expand(name), filepath.Join(root, name))}
	},
}

// commandLag is how long an allowed command may take to show that it runs.
const commandLag = 2 * time.Second

type source struct {
	root, database string
	store          store
	log            runLog
}

func (s *source) Folders() []string { return []string{s.root, s.database} }

func (*source) Transcript(ctx context.Context, session monitor.Session, request monitor.PageRequest) (monitor.Page, error) {
	return database.Transcript(ctx, session, request, func(db *database.DB) database.Messages {
		return messagesOf(db, session.ID, session.Started)
	})
}

func (s *source) Scan(p *monitor.Probe) ([]monitor.Session, error) {
	if !p.Stat(s.root).IsDir && !p.Stat(s.database).Exists() {
		return nil, nil
	}
	logPath := filepath.Join(s.root, "log", "opencode.log")
	p.Stat(logPath) // a starting process writes here first
	running := instances(p)
	since := p.Since()
	if len(running) > 0 {
		oldest := running[len(running)-1].Started
		s.log.refresh(p, logPath, oldest)
		matchRuns(running, s.log.runs)
		if oldest.Before(since) {
			since = oldest.Add(-time.Second).Truncate(time.Second)
		}
	}
	if err := s.store.refresh(p, s.database, database.Selection{Since: since, Named: namedSessions(p, running)}); err != nil {
		return nil, err
	}
	for _, in := range running {
		p.MayOwn(in.PID, "") // its list of sessions spans folders, and picking one writes nothing
	}
	return monitor.KeepParentsRunning(s.judge(p, running)), nil
}

// namedSessions returns the sessions to read however long ago they were active.
func namedSessions(p *monitor.Probe, running []*instance) []string {
	named := []string{p.Target()}
	for _, in := range running {
		named = append(named, in.resumed)
		if in.run != nil {
			named = slices.AppendSeq(named, maps.Keys(in.run.sessions))
		}
	}
	return slices.DeleteFunc(named, func(id string) bool { return id == "" })
}

func (s *source) judge(p *monitor.Probe, running []*instance) []monitor.Session {
	var sessions []monitor.Session
	shown := map[*instance]bool{}
	for _, stored := range s.store.Latest {
		t, tied := tieOf(stored, running, &s.log)
		if !tied || stored.archived {
			ended := stored.Ended()
			ended.Archived = stored.archived
			sessions = append(sessions, ended)
			continue
		}
		session := stored.Live(t.owner)
		isTop := session.Parent == ""
		if session.State == monitor.Waiting && (!isTop || shown[t.instance] && !t.server) {
			session.End("its process has moved on")
		}
		shown[t.instance] = shown[t.instance] || isTop
		if session.State == monitor.Running {
			consultLog(p, &session, &stored.Digest, t.run)
		}
		sessions = append(sessions, session)
	}
	return sessions
}

// consultLog finds a pending approval. The log has no line for the answer: the call's next change is that.
func consultLog(p *monitor.Probe, s *monitor.Session, digest *monitor.Digest, r *run) {
	const sameMoment = 20 * time.Millisecond
	id, changed, found := digest.MayBeAsking()
	i := slices.IndexFunc(s.Tools, func(op monitor.ToolOp) bool { return op.ID == id })
	if !found || i < 0 {
		return
	}
	call := s.Tools[i]
	switch {
	case r != nil && !r.asked.Before(changed.Add(-sameMoment)):
		s.Block(monitor.Approval(call), "the log shows a request for approval, and the call has not changed since")
	case call.Name == "bash" && !p.Within(changed, commandLag):
		s.Block(monitor.Approval(call), "a command is recorded, and has not started")
	}
}
