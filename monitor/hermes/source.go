// Package hermes observes Hermes Agent, which keeps each profile's sessions in one SQLite file.
// It follows Hermes's documentation and source, and has not been tried against the real program.
package hermes

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentik/internal/proc"
	"agentik/monitor"
	"agentik/monitor/database"
)

// Driver makes Hermes Agent's source.
var Driver = monitor.Driver{
	Harness: monitor.Hermes,
	Program: "hermes",
	Install: "see github.com/NousResearch/hermes-agent",
	New:     func(env monitor.Env) monitor.Source { return &source{root: env.Root("HERMES_HOME", ".hermes")} },
}

// startTimeSlack covers the two ways of working out a start time, of which Hermes's rounds to seconds.
const startTimeSlack = 3 * time.Second

type source struct {
	root   string
	stores map[string]*store // by home
}

func (s *source) Folders() []string { return []string{s.root} }

func (*source) Transcript(ctx context.Context, session monitor.Session, request monitor.PageRequest) (monitor.Page, error) {
	if session.Journal == "" {
		return monitor.Page{}, nil
	}
	return database.Transcript(ctx, session, request, func(db *database.DB) database.Messages { return messagesOf(db, session.ID) })
}

func (s *source) homes(p *monitor.Probe) []string {
	homes := []string{s.root}
	for _, profile := range p.List(filepath.Join(s.root, "profiles")) {
		homes = append(homes, filepath.Join(s.root, "profiles", profile))
	}
	return homes
}

func (s *source) Scan(p *monitor.Probe) ([]monitor.Session, error) {
	if !p.Stat(s.root).IsDir {
		return nil, nil
	}
	homes := s.homes(p)
	untied := slices.DeleteFunc(p.Running("hermes", "hermes_cli.main"), func(process proc.Process) bool {
		args := p.Table.Args(process.PID)
		return slices.Contains(args, "gateway") || slices.Contains(args, "serve")
	})
	owners := make([]map[string]monitor.Owner, len(homes))
	for _, claim := range []func(*monitor.Probe, string, []proc.Process) map[string]monitor.Owner{activeSessions, breadcrumbs} {
		for i, home := range homes {
			claimed := claim(p, home, untied)
			for _, owner := range claimed {
				untied = slices.DeleteFunc(untied, func(process proc.Process) bool { return process.PID == owner.PID })
			}
			maps.Copy(claimed, owners[i])
			owners[i] = claimed
		}
	}
	for _, process := range untied {
		p.MayOwn(process.PID, "")
	}

	var sessions []monitor.Session
	var faults []error
	stores := make(map[string]*store, len(homes))
	for i, home := range homes {
		stores[home] = cmp.Or(s.stores[home], new(store))
		found, err := scanHome(p, home, stores[home], owners[i], untied)
		sessions, faults = append(sessions, found...), append(faults, err)
	}
	s.stores = stores
	return monitor.KeepParentsRunning(sessions), errors.Join(faults...)
}

// activeSessions reads Hermes's own list of open sessions, in which dead entries linger.
func activeSessions(p *monitor.Probe, home string, _ []proc.Process) map[string]monitor.Owner {
	owners := map[string]monitor.Owner{}
	for _, entry := range monitor.Items(p.JSON(filepath.Join(home, "runtime", "active_sessions.json")).Get("entries")) {
		process, alive := p.Process(int(entry.Get("pid").Int()))
		// A process that took the pid over began later than the one in the entry.
		if alive && process.AliveAt(monitor.Timestamp(entry.Get("process_start_time")).Add(startTimeSlack)) {
			owners[entry.Get("session_id").Str] = monitor.Owner{
				Process: process, Ownership: monitor.Proven, Evidence: "active_sessions.json, start time matches",
			}
		}
	}
	return owners
}

// breadcrumbs reads the file in which Hermes notes each terminal's session.
func breadcrumbs(p *monitor.Probe, home string, processes []proc.Process) map[string]monitor.Owner {
	owners := map[string]monitor.Owner{}
	for _, process := range processes {
		terminal := p.Table.Stdin(process.PID)
		crumb := p.JSON(filepath.Join(home, "terminal-sessions", "tty"+strings.ReplaceAll(terminal, "/", "-")))
		if id := crumb.Get("session_id").Str; id != "" && process.AliveAt(monitor.Timestamp(crumb.Get("ts"))) {
			owners[id] = monitor.Owner{Process: process, Ownership: monitor.Proven, Evidence: "the breadcrumb of " + terminal + " names it"}
		}
	}
	return owners
}

func scanHome(p *monitor.Probe, home string, s *store, owners map[string]monitor.Owner, untied []proc.Process) ([]monitor.Session, error) {
	named, since := slices.Sorted(maps.Keys(owners)), p.Since()
	for id, owner := range owners {
		p.Holds(owner.PID, id)
	}
	if p.Target() != "" {
		named = append(named, p.Target())
	}
	if n := len(untied); n > 0 && untied[n-1].Started.Before(since) {
		since = untied[n-1].Started.Truncate(time.Second)
	}
	if err := s.refresh(p, filepath.Join(home, "state.db"), database.Selection{Since: since, Named: named}); err != nil {
		return nil, err
	}
	inheritOwners(s.Latest, owners)
	inferOwners(p, s.Latest, owners, untied)

	var sessions []monitor.Session
	for _, stored := range s.Latest {
		owner, owned := owners[stored.ID]
		parentOwner, parentLives := owners[stored.Parent]
		switch {
		case stored.superseded:
		case stored.Parent != "":
			sessions = append(sessions, stored.Subagent(parentOwner, parentLives))
		case !owned || stored.archived:
			ended := stored.Ended()
			ended.Archived = stored.archived
			sessions = append(sessions, ended)
		default:
			session := stored.Live(owner)
			session.Cwd = cmp.Or(session.Cwd, p.Table.Cwd(owner.PID))
			if stored.leasePID == owner.PID && session.State == monitor.Waiting {
				session.Reopen()
				session.Because("it holds the turn's lease")
			}
			sessions = append(sessions, session)
		}
	}
	return sessions, nil
}

// inheritOwners follows compression, which goes on with a conversation in a new row.
func inheritOwners(sessions []*stored, owners map[string]monitor.Owner) {
	for _, next := range slices.Backward(sessions) {
		owner, owned := owners[next.ForkedFrom]
		if owned && slices.ContainsFunc(sessions, func(s *stored) bool { return s.ID == next.ForkedFrom && s.superseded }) {
			owners[next.ID] = owner
		}
	}
}

// inferOwners gives each process that left no record the newest open session that it can have written.
func inferOwners(p *monitor.Probe, sessions []*stored, owners map[string]monitor.Owner, untied []proc.Process) {
	for _, process := range untied {
		cwd := p.Table.Cwd(process.PID)
		i := slices.IndexFunc(sessions, func(s *stored) bool {
			_, owned := owners[s.ID]
			return !owned && !s.closed && s.Parent == "" && (s.Cwd == "" || s.Cwd == cwd) && process.AliveAt(s.LastActivity)
		})
		if i >= 0 {
			owners[sessions[i].ID] = monitor.InferredOwner(process, len(untied))
		}
	}
}
