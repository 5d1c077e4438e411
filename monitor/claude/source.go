// Package claude observes Claude Code. Its pid files say which session a process has open and
// whether it is busy, idle or blocked; its transcripts say the rest.
package claude

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentik/monitor"
)

// Driver makes Claude Code's source.
var Driver = monitor.Driver{
	Harness: monitor.Claude,
	Program: "claude",
	Install: "npm install -g @anthropic-ai/claude-code",
	New: func(env monitor.Env) monitor.Source {
		return source{env.Root("CLAUDE_CONFIG_DIR", ".claude"), &desktopApp{root: filepath.Join(env.ConfigHome(), "Claude")}}
	},
}

// flushLag is how long the transcript may trail the pid file.
const flushLag = 400 * time.Millisecond

type source struct {
	root    string
	desktop *desktopApp
}

func (s source) Folders() []string { return []string{s.root} }

func (source) Transcript(ctx context.Context, session monitor.Session, request monitor.PageRequest) (monitor.Page, error) {
	return Format.Transcript(ctx, session, request)
}

func (s source) Scan(p *monitor.Probe) ([]monitor.Session, error) {
	if !p.Stat(s.root).IsDir {
		return nil, nil
	}
	transcripts := monitor.Tree{Root: filepath.Join(s.root, "projects"), Depth: 1, Pattern: "*.jsonl"}
	var sessions []monitor.Session
	owned := map[string]bool{}
	opened := s.openSessions(p)
	if p.Target() != "" {
		suspectUnlisted(p, opened)
	}
	for _, open := range opened {
		p.Holds(open.owner.PID, open.id)
		if !owned[open.id] {
			owned[open.id] = true
			sessions = append(sessions, s.live(p, open, p.Find(transcripts, "/"+open.id+".jsonl"))...)
		}
	}
	if len(owned) > 1 {
		s.desktop.linkSideChats(p, sessions)
	}
	for _, file := range p.Recent(transcripts) {
		id := strings.TrimSuffix(filepath.Base(file.Path), ".jsonl")
		if owned[id] {
			continue
		}
		if digest := p.Journal(file.Path, Format); digest != nil {
			session := digest.Ended()
			s.describe(p, &session, id)
			sessions = append(sessions, monitor.WithSubagents(session, subagents(p, file.Path, nil))...)
		}
	}
	if p.Everything() {
		discountUnmarkedForks(p, sessions)
	}
	return sessions, nil
}

// live returns an open session and its subagents. A terminal in which nothing was typed has none yet.
func (s source) live(p *monitor.Probe, open openSession, path string) []monitor.Session {
	digest := new(monitor.Digest)
	var children []monitor.Session
	if path != "" {
		digest = cmp.Or(p.Journal(path, Format), digest)
		children = subagents(p, path, &open)
	}
	if digest.LastTurn == "" && !open.inTurn() {
		return nil
	}
	session := digest.Live(open.owner)
	session.Cwd, session.Title = cmp.Or(open.cwd, session.Cwd), cmp.Or(session.Title, open.name)
	s.describe(p, &session, open.id)
	judge(p, &session, digest, open, children)
	if session.State == monitor.Blocked && session.Question.Detail == "" && open.job != "" {
		needs := p.JSON(filepath.Join(s.root, "jobs", open.job, "state.json")).Get("needs").Str
		session.Question.Detail = monitor.OneLine(needs, maxNeeds)
	}
	return monitor.WithSubagents(session, children)
}

const maxNeeds = 600

// judge lets the pid file decide the state: the transcript cannot tell blocked from running,
// and shows nothing of an interrupt that came before the reply.
func judge(p *monitor.Probe, s *monitor.Session, digest *monitor.Digest, open openSession, children []monitor.Session) {
	if open.status == "" { // versions that record no status
		return
	}
	s.Because("its status is " + strings.TrimSuffix(open.status+": "+open.waitingFor, ": "))
	if !open.inTurn() {
		switch {
		case s.LastTurn != monitor.TurnOpen:
		case open.inDialog(): // a menu opened while the agent works
		case p.Within(open.statusSince, flushLag):
			s.State = monitor.Running
		case digest.Replied:
			s.State, s.LastTurn = monitor.Waiting, monitor.TurnCompleted
		default:
			s.State, s.LastTurn = monitor.Waiting, monitor.TurnCancelled
		}
		return
	}
	delegating := slices.ContainsFunc(children, func(child monitor.Session) bool { return child.State.Live() })
	if s.LastTurn != monitor.TurnOpen && !delegating && open.statusSince.After(digest.TurnMoved) {
		s.Reopen()
	}
	s.State = monitor.Running
	if open.status != statusWaiting {
		return
	}
	s.State, s.Question = monitor.Blocked, question(s, digest.Underway, open)
	if s.Question.Detail != "" || s.Question.Choices != nil {
		return
	}
	// Nothing says which subagent asks. Of those with an open call, the latest is the likeliest.
	for i := range children {
		if _, calling := children[i].OpenCall(); calling && children[i].State.Live() {
			children[i].Block(question(&children[i], "", open), "its parent's pid file says waiting")
			s.Question = children[i].Question
			return
		}
	}
}

// delegationTools stay open while a subagent works, and never ask for themselves.
var delegationTools = map[string]bool{"Agent": true, "Task": true}

func question(s *monitor.Session, underway string, open openSession) monitor.Question {
	switch {
	case s.Question.Text != "":
		return s.Question
	case open.waitingFor == "input needed":
		return monitor.Question{Kind: monitor.AsksAnswer, Text: "Has a question for you"}
	default:
		// Newer versions write the call that asks only afterwards. One seen early is past its approval.
		call, _ := s.OpenCall()
		if call.ID == underway || delegationTools[call.Name] {
			call = monitor.ToolOp{}
		}
		return monitor.Approval(call)
	}
}

// describe adds what lies outside the transcript.
func (s source) describe(p *monitor.Probe, session *monitor.Session, id string) {
	session.ID, session.Parent = id, ""
	dir := filepath.Join(s.root, "tasks", id)
	names := slices.DeleteFunc(slices.Clone(p.List(dir)), func(name string) bool { return taskNumber(name) == 0 })
	slices.SortFunc(names, func(a, b string) int { return taskNumber(a) - taskNumber(b) })
	var todos []monitor.Todo
	for _, name := range names {
		task := p.JSON(filepath.Join(dir, name))
		todos = append(todos, monitor.Todo{Text: task.Get("subject").Str, Status: monitor.TodoStatus(task.Get("status").Str)})
	}
	if len(todos) > 0 {
		session.Task, session.Todos, _ = monitor.SumTodos(todos)
	}
}

func taskNumber(name string) int {
	number, _ := strconv.Atoi(strings.TrimSuffix(name, ".json"))
	return number
}

// subagents returns the subagents of the session in a transcript, latest first. open is nil if it has ended.
func subagents(p *monitor.Probe, transcript string, open *openSession) []monitor.Session {
	tree := monitor.Tree{Root: strings.TrimSuffix(transcript, ".jsonl") + "/subagents", Depth: 2, Pattern: "agent-*.jsonl"}
	var found []monitor.Session
	for _, file := range p.Newest(tree) {
		var owner monitor.Owner
		mayRun := open != nil && (open.inTurn() || open.inDialog()) && open.owner.AliveAt(file.Modified)
		if !mayRun && !p.IsRecent(file.Modified) {
			break
		}
		if mayRun {
			owner = open.owner
		}
		stem := strings.TrimSuffix(file.Path, ".jsonl")
		meta := p.JSON(stem + ".meta.json")
		if mayRun = mayRun && !meta.Get("finished").Bool(); !mayRun && !p.IsRecent(file.Modified) {
			continue
		}
		if digest := p.Journal(file.Path, Format); digest != nil {
			child := digest.Subagent(owner, mayRun)
			child.ID = strings.TrimPrefix(filepath.Base(stem), "agent-")
			child.Title = cmp.Or(meta.Get("description").Str, child.Title)
			child.Model = cmp.Or(child.Model, meta.Get("model").Str)
			found = append(found, child)
		}
	}
	return found
}
