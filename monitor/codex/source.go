// Package codex observes the Codex CLI. Its rollouts say how a turn stands. By default a session
// runs in a shared daemon, whose socket says whether it awaits approval and which terminal shows it.
package codex

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"agentik/internal/proc"
	"agentik/monitor"
)

// Driver makes Codex's source.
var Driver = monitor.Driver{
	Harness: monitor.Codex,
	Program: "codex",
	Install: "npm install -g @openai/codex",
	New: func(env monitor.Env) monitor.Source {
		return &source{root: env.Root("CODEX_HOME", ".codex"), noSocket: env.NoSocket, listeners: map[int]int{}}
	},
}

const archiveFolder = "archived_sessions"

type source struct {
	root     string
	noSocket bool

	titles    titleIndex
	daemon    *daemon
	failedAt  time.Time
	listeners map[int]int          // terminals' pids by port
	loaded    map[string]time.Time // when the daemon was seen to load each thread
}

func (s *source) Folders() []string { return []string{s.root} }

func (*source) Transcript(ctx context.Context, session monitor.Session, request monitor.PageRequest) (monitor.Page, error) {
	return Format.Transcript(ctx, session, request)
}

// Close ends the connection to the daemon.
func (s *source) Close() error {
	s.hangUp()
	return nil
}

func (s *source) tree(folder string) monitor.Tree {
	return monitor.Tree{Root: filepath.Join(s.root, folder), Depth: 3, Pattern: "rollout-*.jsonl"}
}

func (s *source) Scan(p *monitor.Probe) ([]monitor.Session, error) {
	if !p.Stat(s.root).IsDir {
		s.hangUp()
		return nil, nil
	}
	rollouts := s.tree("sessions")
	past := p.Past(rollouts, Format)
	if p.Everything() {
		for _, archived := range p.Past(s.tree(archiveFolder), Format) {
			archived.Archived = true
			past = append(past, archived)
		}
	}
	s.watchForStarts(p)

	processes := p.Running("codex")
	held := s.heldThreads(p, processes)
	for _, t := range held {
		if path := p.Find(rollouts, "-"+t.id+".jsonl"); path != "" && !s.archived(p, t.id, path) {
			t.digest = p.Journal(path, Format)
		}
	}
	s.consultDaemon(p, processes, held)

	var sessions []monitor.Session
	holders := map[string]*thread{}
	for _, t := range held {
		if t.digest != nil && holders[t.id] == nil {
			holders[t.id] = t
			// A rollout is created a moment before its first turn is written to it.
			if session := judge(p, t); session.LastTurn != "" || session.ForkedFrom != "" {
				sessions = append(sessions, session)
			}
		}
	}
	for _, digest := range past {
		if parent := holders[digest.Parent]; holders[digest.ID] == nil && parent != nil {
			sessions = append(sessions, digest.Subagent(parent.owner(), true))
		} else if holders[digest.ID] == nil {
			sessions = append(sessions, digest.Ended())
		}
	}
	s.titles.name(p, filepath.Join(s.root, "session_index.jsonl"), sessions)
	return monitor.KeepParentsRunning(sessions), nil
}

// archived reports whether a rollout has been moved to the archive, which ends a session whoever holds it.
func (s *source) archived(p *monitor.Probe, id, rollout string) bool {
	return !p.Stat(rollout).Exists() && p.Find(s.tree(archiveFolder), "-"+id+".jsonl") != ""
}

// watchForStarts depends on what a starting Codex touches: a lock, or a scratch folder when its lock was left by a crash.
func (s *source) watchForStarts(p *monitor.Probe) {
	p.List(filepath.Join(s.root, lockFolder))
	for _, scratch := range p.List(filepath.Join(s.root, "tmp")) {
		p.List(filepath.Join(s.root, "tmp", scratch))
	}
}

func (t *thread) owner() monitor.Owner {
	return monitor.Owner{Process: t.holder, Ownership: monitor.Proven, Evidence: "the process holds the thread's lock"}
}

func judge(p *monitor.Probe, t *thread) monitor.Session {
	session := t.digest.Live(t.owner())
	switch {
	case t.terminal.PID != 0 && t.port != 0:
		session.PID, session.Evidence = t.terminal.PID, "the daemon holds it, and names the port on which this terminal listens"
	case t.terminal.PID != 0:
		session.PID, session.Ownership = t.terminal.PID, monitor.Sole
		session.Evidence = "the daemon holds it, and this is the only terminal"
	case t.inDaemon:
		session.Ownership, session.Evidence = monitor.Hosted, "the daemon holds it, and no terminal is known to show it"
	}
	if t.status.kind != "" {
		applyStatus(&session, t.status)
	} else if session.State == monitor.Running {
		inferApproval(p, &session, t)
	}
	if session.State == monitor.Waiting && (t.left || session.Parent != "") {
		session.End("it is still loaded, but no terminal shows it")
	}
	return session
}

func applyStatus(s *monitor.Session, status threadStatus) {
	if status.active() && s.State == monitor.Waiting {
		s.Reopen()
	}
	switch call, _ := s.OpenCall(); {
	case status.has("waitingOnApproval"):
		s.Block(monitor.Approval(call), "the daemon says it awaits approval")
	case status.has("waitingOnUserInput") && s.State != monitor.Blocked:
		s.Block(monitor.Question{Kind: monitor.AsksAnswer, Text: "Has a question for you"}, "the daemon says it awaits an answer")
	}
}

func readTitle(title string) monitor.Sign {
	if first, _, _ := strings.Cut(title, "|"); strings.HasPrefix(first, "[") && strings.Contains(first, "] Action Required") {
		return monitor.SignAsking
	}
	return monitor.NoSign
}

// inferApproval does without the daemon: by the terminal's title, or by a call that asks
// to leave the sandbox and has started no command.
func inferApproval(p *monitor.Probe, s *monitor.Session, t *thread) {
	call, _ := s.OpenCall()
	if s.Ownership.Focusable() && p.Title(s.PID, readTitle) == monitor.SignAsking {
		s.Block(monitor.Approval(call), "its title asks for the user")
		return
	}
	scriptHost := func(child proc.Process) bool { return strings.HasPrefix(child.Comm, "codex-code-mode") }
	if id, since, found := t.digest.MayBeAsking(); found && p.AwaitsApproval(t.holder, id, since, scriptHost) {
		s.Block(monitor.Approval(call), "a call asks to leave the sandbox, and no command has started")
	}
}
