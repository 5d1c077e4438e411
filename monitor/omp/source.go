// Package omp observes Oh My Pi, and Pi, from which it descends and whose journal format it keeps.
package omp

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"agentik/internal/proc"
	"agentik/monitor"
)

// Driver makes Oh My Pi's source.
var Driver = monitor.Driver{
	Harness: monitor.OMP,
	Program: "omp",
	Install: "bun install -g @oh-my-pi/pi-coding-agent",
	New:     func(env monitor.Env) monitor.Source { return &source{env: env} },
}

// carryOn is how soon the agent goes on by itself after a stop with open todos, or after a subagent's end.
const carryOn = 250 * time.Millisecond

type source struct {
	env        monitor.Env
	pairing    monitor.Pairing
	identities map[int]identity
	unwritten  map[string]*firstPrompt // by the journal that is still to come
}

func (s *source) Folders() []string {
	r := rootsOf(s.env)
	folders := []string{r.own, r.data, r.state}
	for _, l := range append(sharedLayouts(s.env), layout{journals: s.env.Path("AGENTIK_SESSIONS_DIR")}) {
		if l.journals != "" {
			folders = append(folders, l.journals)
		}
	}
	return folders
}

func (*source) Transcript(ctx context.Context, session monitor.Session, request monitor.PageRequest) (monitor.Page, error) {
	return Format.Transcript(ctx, session, request)
}

func (s *source) Scan(p *monitor.Probe) ([]monitor.Session, error) {
	layouts := layouts(p, s.env)
	if len(layouts) == 0 {
		return nil, nil
	}
	var recent []*monitor.Digest
	for _, l := range layouts {
		if l.breadcrumbs != "" {
			p.Newest(monitor.Tree{Root: l.breadcrumbs, Pattern: "*"}) // a new agent's first trace
		}
		recent = append(recent, slices.DeleteFunc(p.Past(l.tree(), Format), func(d *monitor.Digest) bool {
			return !l.holdsOMP(d) || isSubagent(p, l, d.Journal)
		})...)
	}
	var sessions []monitor.Session
	owned := map[string]bool{}
	unwritten := map[string]*firstPrompt{}
	for _, c := range s.claims(p, layouts) {
		if !p.Stat(c.journal).Exists() {
			unwritten[c.journal] = cmp.Or(s.unwritten[c.journal], new(firstPrompt))
		}
		family := live(p, c, unwritten[c.journal])
		if id := family[0].ID; !owned[id] {
			owned[id] = true
			sessions = append(sessions, family...)
		}
	}
	s.unwritten = unwritten
	for _, digest := range recent {
		if !owned[digest.ID] {
			sessions = append(sessions, family(p, digest.Ended(), monitor.Owner{})...)
		}
	}
	return sessions, nil
}

// isSubagent matters in a folder without buckets, where a subagent lies as deep as a session does in the default one.
func isSubagent(p *monitor.Probe, l layout, path string) bool {
	dir := filepath.Dir(path)
	return dir != l.journals && strings.Contains(filepath.Base(dir), "Z_") && p.Stat(dir+".jsonl").Exists()
}

func live(p *monitor.Probe, c claim, unwritten *firstPrompt) []monitor.Session {
	digest := cmp.Or(p.Journal(c.journal, Format), new(monitor.Digest))
	session := digest.Live(c.owner)
	session.ID, session.Cwd = cmp.Or(session.ID, idFromPath(c.journal)), cmp.Or(session.Cwd, c.cwd)
	session.Journal = c.journal
	if unwritten != nil && session.LastTurn == "" {
		unwritten.consult(p, &session, c.owner)
	}
	consultTitle(p, &session, c.owner)

	sessions := family(p, session, c.owner)
	if parent := &sessions[0]; parent.State == monitor.Waiting && parent.LastTurn == monitor.TurnCompleted {
		judgeRest(p, parent, digest, c.owner, sessions[1:])
	}
	return sessions
}

// judgeRest looks for reasons why a turn that has ended is not yet the user's move.
func judgeRest(p *monitor.Probe, s *monitor.Session, digest *monitor.Digest, owner monitor.Owner, children []monitor.Session) {
	for job, began := range digest.Jobs {
		// A subagent's job is named after its journal, which says better whether it still runs.
		child := p.Stat(filepath.Join(strings.TrimSuffix(s.Journal, ".jsonl"), filepath.Base(job)+".jsonl"))
		if owner.AliveAt(began) && !child.Exists() {
			s.State = monitor.Running
			s.Because("a background job will wake it")
			return
		}
	}
	justFinished := func(child monitor.Session) bool {
		return child.LastActivity.After(digest.TurnMoved) && p.Within(child.LastActivity, carryOn)
	}
	switch {
	case slices.ContainsFunc(children, justFinished), s.Todos.Done < s.Todos.Total && p.Within(digest.TurnMoved, carryOn):
		s.State = monitor.Running
	case digest.BlockedTodo != "":
		s.Block(monitor.Question{Kind: monitor.TaskBlocked, Text: digest.BlockedTodo}, "a todo is blocked and none is in progress")
	}
}

// readTitle reads "π > title": the sign is ">" at rest, "!" when asking, and a braille spinner at work.
func readTitle(title string) monitor.Sign {
	rest, isOurs := strings.CutPrefix(title, "π ")
	switch sign, _ := utf8.DecodeRuneInString(rest); {
	case !isOurs:
		return monitor.NoSign
	case sign == '!':
		return monitor.SignAsking
	case sign >= '⠀' && sign <= '⣿':
		return monitor.SignBusy
	default:
		return monitor.SignIdle
	}
}

// consultTitle settles what the journal cannot: a first reply, a retry, and a pending approval.
func consultTitle(p *monitor.Probe, s *monitor.Session, owner monitor.Owner) {
	call, calling := s.OpenCall()
	switch p.Title(s.PID, readTitle) {
	case monitor.SignBusy:
		if s.LastTurn == "" || s.LastTurn == monitor.TurnFailed {
			s.Reopen()
			s.Because("its title shows work")
		}
	case monitor.SignAsking:
		// The title keeps its sign after the user approves, so a command that has started outranks it.
		worker := func(child proc.Process) bool { return isWorker(p.Table, child) }
		if s.State == monitor.Running && calling && p.AwaitsApproval(owner.Process, call.ID, call.Started, worker) {
			s.Block(monitor.Approval(call), "its title asks for the user, and no command has started")
		}
	}
}

// family returns a session and its subagents, whose journals lie in a folder named after its own.
func family(p *monitor.Probe, parent monitor.Session, owner monitor.Owner) []monitor.Session {
	tree := monitor.Tree{Root: strings.TrimSuffix(parent.Journal, ".jsonl"), Depth: subagentDepth, Pattern: "*.jsonl"}
	var children []monitor.Session
	for _, file := range p.Newest(tree) {
		mayRun := parent.State.Live() && owner.AliveAt(file.Modified)
		if !mayRun && !p.IsRecent(file.Modified) {
			break
		}
		if digest := p.Journal(file.Path, Format); digest != nil {
			child := digest.Subagent(owner, mayRun)
			child.Title = cmp.Or(child.Title, strings.TrimSuffix(filepath.Base(file.Path), ".jsonl"))
			children = append(children, child)
		}
	}
	return monitor.WithSubagents(parent, children)
}
