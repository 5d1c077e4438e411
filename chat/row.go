package chat

import (
	"cmp"
	"path/filepath"
	"slices"

	"agentik/internal/plain"
	"agentik/monitor"
)

const lineLength = 300

func (c *conversation) rowKey() monitor.Key {
	return monitor.Key{Harness: c.harness, ID: cmp.Or(c.key.ID, string(c.id))}
}

func (c *conversation) snapshot() Chat {
	record := c.engine.store.known.Harnesses[c.harness]
	chat := Chat{
		ID: c.id, Harness: c.harness, Key: c.key, Cwd: c.cwd,
		Status: c.status, Failure: c.failure, Hint: c.hint,
		Mode:   picker(c.settings.Mode, "").Chosen(),
		Model:  picker(c.settings.Model, c.wishes.model),
		Effort: picker(c.settings.Effort, c.wishes.effort),
		Plan:   c.plan, Context: c.context, Queue: c.queue,
		Warm: c.warm, CanSteer: c.can.Steering, Version: c.transcript.version,
	}
	if c.ended.IsZero() && !c.warm || c.key.ID == "" {
		chat.Model = Picker{cmp.Or(c.wishes.model, c.wishes.usualModel), record.Models}
		chat.Effort = Picker{cmp.Or(c.wishes.effort, c.wishes.usualEffort), record.Efforts}
	}
	if len(c.requests) > 0 && c.turn != nil {
		chat.Status = Blocked
	}
	chat.Row = c.row(chat)
	return chat
}

func (c *conversation) row(chat Chat) monitor.Session {
	session := monitor.Session{
		ID: c.rowKey().ID, Harness: c.harness, ForkedFrom: c.start.Fork,
		State: monitor.Waiting, LastTurn: c.lastTurn, Failure: plain.Line(c.failure, lineLength),
		Cwd: c.cwd, Project: filepath.Base(c.cwd), Title: c.title, Prompt: c.prompt,
		Model: plain.Line(chat.Model.Chosen().Label(), lineLength), Context: c.context,
		Reply: c.transcript.reply(), Tools: c.transcript.latestTools(),
		Ownership: monitor.Hosted, Evidence: "a chat of Agentik's, as its agent reports over ACP",
		Started: c.started, TurnStarted: c.turnStarted, LastActivity: c.lastActivity,
	}
	if len(c.processes) > 0 {
		session.PID = c.processes[0]
	}
	for _, item := range c.plan {
		session.Todos.Total++
		if item.Status == PlanCompleted {
			session.Todos.Done++
		} else if item.Status == PlanInProgress && session.Task == "" {
			session.Task = item.Text
		}
	}
	switch {
	case len(c.requests) > 0:
		session.State, session.Question = monitor.Blocked, c.requests[0].question
	case c.turn != nil:
		session.State = monitor.Running
	case !c.warm:
		session.End("a chat of Agentik's whose agent has ended")
		session.Ended = c.ended
	}
	if session = session.Inferred(); chat.Status == Starting {
		session.Work = monitor.Connecting
	}
	return session
}

// row is a chat's entry in the session list, in this process or another.
type row struct {
	Session monitor.Session `json:"session"`
	Agent   []int           `json:"agent,omitempty"` // the processes of its agent
	guest   bool
}

// Merge returns the monitor's snapshot with each chat as exactly one row.
func (s State) Merge(snapshot monitor.Snapshot) monitor.Snapshot {
	if len(s.rows) == 0 {
		return snapshot
	}
	sessions := slices.Clone(snapshot.Sessions)
	managed, agents := map[monitor.Key]bool{}, map[int]bool{}
	for _, r := range s.rows {
		key := r.Session.Key()
		managed[key] = true
		for _, pid := range r.Agent {
			agents[pid] = true
		}
		if i := slices.IndexFunc(sessions, func(seen monitor.Session) bool { return seen.Key() == key }); i >= 0 {
			sessions[i] = r.over(sessions[i])
		} else {
			sessions = append(sessions, r.Session)
		}
	}
	// The monitor may see our agent before it has named its session, or pair it with a neighbour's journal.
	sessions = slices.DeleteFunc(sessions, func(seen monitor.Session) bool {
		return seen.Host == "" && seen.State.Live() && seen.Parent == "" && agents[seen.PID] && !managed[seen.Key()]
	})
	monitor.Sort(sessions)
	snapshot.Sessions = sessions
	return snapshot
}

// over adds what only the journal knows to what ACP says.
func (r row) over(seen monitor.Session) monitor.Session {
	own := r.Session
	if !own.State.Live() && (seen.State.Live() && !slices.Contains(r.Agent, seen.PID) || seen.LastActivity.After(own.Ended)) {
		return seen // a terminal has taken the session up since
	}
	own.Branch, own.Journal, own.Tokens, own.Limit = seen.Branch, seen.Journal, seen.Tokens, seen.Limit
	own.Title = cmp.Or(seen.Title, own.Title)
	own.Model = cmp.Or(seen.Model, own.Model)
	own.Prompt = cmp.Or(own.Prompt, seen.Prompt)
	own.LastTurn = cmp.Or(own.LastTurn, seen.LastTurn)
	own.ForkedFrom = cmp.Or(own.ForkedFrom, seen.ForkedFrom)
	own.Context = cmp.Or(own.Context, seen.Context)
	if own.LastTurn != monitor.TurnFailed {
		own.Limit = monitor.Limit{}
	}
	if own.Todos.Total == 0 {
		own.Task, own.Todos = seen.Task, seen.Todos
	}
	if len(own.Tools) == 0 {
		own.Tools = seen.Tools
	}
	return own
}
