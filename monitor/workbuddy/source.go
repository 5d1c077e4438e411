// Package workbuddy observes Tencent's WorkBuddy. It follows what other projects report of
// its files on macOS and Windows, and has not been tried against the real program.
package workbuddy

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"agentik/monitor"
	"agentik/monitor/database"
)

// Driver makes WorkBuddy's source.
var Driver = monitor.Driver{
	Harness: monitor.WorkBuddy,
	Program: "workbuddy",
	Install: "it is a desktop app with no known Linux build",
	New: func(env monitor.Env) monitor.Source {
		if env.Home != "" {
			return source{{root: env.Home}}
		}
		return source{{root: filepath.Join(env.UserHome, ".workbuddy")}, {root: filepath.Join(env.UserHome, ".workbuddy-ai")}}
	},
}

// toolLag is how soon after a message's text the tool calls that belong to it are written.
const toolLag = 150 * time.Millisecond

// source holds the app's editions, which differ in their folder.
type source []*edition

type edition struct {
	root    string
	changes database.Changes
	asked   string
	rows    []database.Row
}

func (s source) Folders() []string {
	folders := make([]string, len(s))
	for i, e := range s {
		folders[i] = e.root
	}
	return folders
}

func (source) Transcript(ctx context.Context, session monitor.Session, request monitor.PageRequest) (monitor.Page, error) {
	return Format.Transcript(ctx, session, request)
}

func (s source) Scan(p *monitor.Probe) ([]monitor.Session, error) {
	var sessions []monitor.Session
	for _, e := range s {
		if p.Stat(e.root).IsDir {
			found := e.scan(p)
			e.consultDatabase(p, found)
			for _, top := range found {
				sessions = append(sessions, family(p, top.Session, top.owner)...)
			}
		}
	}
	return sessions, nil
}

// topLevel is a session that is no subagent, with its owner if it has one.
type topLevel struct {
	monitor.Session
	owner monitor.Owner
}

func newTopLevel(session monitor.Session, owner monitor.Owner) *topLevel {
	session.ID = strings.TrimSuffix(filepath.Base(session.Journal), ".jsonl")
	return &topLevel{session, owner}
}

func (e *edition) scan(p *monitor.Probe) []*topLevel {
	transcripts := monitor.Tree{Root: filepath.Join(e.root, "projects"), Depth: 1, Pattern: "*.jsonl"}
	var sessions []*topLevel
	owned := map[string]bool{}
	for _, name := range p.List(filepath.Join(e.root, "sessions")) {
		if filepath.Ext(name) != ".json" {
			continue
		}
		path := filepath.Join(e.root, "sessions", name)
		file := p.JSON(path)
		id := file.Get("sessionId").Str
		// Stale files stay, and a process that took the pid over began after the last heartbeat.
		process, alive := p.Process(int(file.Get("pid").Int()))
		if !alive || !process.AliveAt(cmp.Or(monitor.Timestamp(file.Get("lastHeartbeat")), p.Stat(path).Modified)) || id == "" {
			continue
		}
		p.Holds(process.PID, id)
		transcript := p.Find(transcripts, "/"+id+".jsonl")
		if transcript == "" || owned[transcript] {
			continue
		}
		if digest := p.Journal(transcript, Format); digest != nil && digest.LastTurn != "" {
			owned[transcript] = true
			owner := monitor.Owner{Process: process, Ownership: monitor.Hosted, Evidence: "pid file, not older than the process"}
			session := digest.Live(owner)
			if session.LastTurn == monitor.TurnCompleted && p.Within(digest.TurnMoved, toolLag) {
				session.Reopen()
			}
			sessions = append(sessions, newTopLevel(session, owner))
		}
	}
	for _, digest := range p.Past(transcripts, Format) {
		if !owned[digest.Journal] {
			sessions = append(sessions, newTopLevel(digest.Ended(), monitor.Owner{}))
		}
	}
	return sessions
}

func family(p *monitor.Probe, parent monitor.Session, owner monitor.Owner) []monitor.Session {
	stem := strings.TrimSuffix(parent.Journal, ".jsonl")
	var children []monitor.Session
	for _, file := range p.Newest(monitor.Tree{Root: filepath.Join(stem, "subagents"), Pattern: "*.jsonl"}) {
		// An interrupted subagent leaves no mark, so one counts as running only within its parent's open turn.
		mayRun := parent.State == monitor.Running && !file.Modified.Before(parent.TurnStarted.Truncate(time.Second))
		if !mayRun && !p.IsRecent(file.Modified) {
			break
		}
		if digest := p.Journal(file.Path, Format); digest != nil {
			child := digest.Subagent(owner, mayRun)
			child.ID = strings.TrimSuffix(filepath.Base(file.Path), ".jsonl")
			children = append(children, child)
		}
	}
	return monitor.WithSubagents(parent, children)
}
