package chat

import (
	"cmp"
	"slices"

	"agentik/monitor"
)

// State is all that the engine knows at one moment. It is never changed once returned.
type State struct {
	Enabled bool
	Chats   []Chat // oldest first
	// Harnesses and RecentDirs are empty until the work of Engine.Prepare is done.
	Harnesses   []Harness
	RecentDirs  []string        // newest first
	LastHarness monitor.Harness // of the latest new chat
	// DraftVersion changes when the engine itself changes a draft: read it again with Engine.Draft.
	DraftVersion uint64
	Warning      string // why drafts and preferences are not being kept

	rows        []row
	ownSessions []ownSession
}

// row is a chat's entry in the session list, in this process or another.
type row struct {
	Session monitor.Session `json:"session"`
	Agent   []int           `json:"agent,omitempty"` // the processes of its agent
	guest   bool
}

// Chat returns the chat with an id.
func (s State) Chat(id ChatID) (Chat, bool) {
	return s.ChatOf(monitor.Key{ID: string(id)})
}

// ChatOf returns the chat behind a row. A key that was made from its ChatID stays valid.
func (s State) ChatOf(key monitor.Key) (Chat, bool) {
	for _, chat := range s.Chats {
		if key.ID == string(chat.ID) || key.ID != "" && key == chat.Key {
			return chat, true
		}
	}
	return Chat{}, false
}

// Harness returns a harness of the list.
func (s State) Harness(name monitor.Harness) (Harness, bool) {
	if i := slices.IndexFunc(s.Harnesses, func(h Harness) bool { return h.Name == name }); i >= 0 {
		return s.Harnesses[i], true
	}
	return Harness{}, false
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
	slices.SortStableFunc(sessions, listOrder)
	snapshot.Sessions = sessions
	return snapshot
}

func listOrder(a, b monitor.Session) int {
	switch liveA, liveB := a.State.Live(), b.State.Live(); {
	case liveA && liveB:
		return a.Started.Compare(b.Started)
	case liveA:
		return -1
	case liveB:
		return 1
	default:
		return b.Ended.Compare(a.Ended)
	}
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

// Access says what the user may do with a session.
type Access struct {
	Chat     ChatID // the chat that holds it, if one does
	Write    bool   // Engine.Send takes messages for Chat
	Continue bool   // Engine.Start may resume it; it checks again first
	Fork     bool   // Engine.Start may copy it
	Focus    bool   // a terminal is known to show it
	Why      string // a sentence on why neither Write nor Continue is offered
}

// Access judges a row of a merged snapshot, or a session from history.
func (s State) Access(session monitor.Session) Access {
	key := session.Key()
	chat, managed := s.ChatOf(key)
	harness, listed := s.Harness(session.Harness)
	access := Access{Focus: session.State.Live() && session.Host == "" && session.Ownership.Focusable()}
	if managed = managed && (chat.Row.State.Live() || !session.State.Live()); managed {
		access.Chat = chat.ID
	}
	name := session.Harness.Name()
	switch {
	case !s.Enabled:
		access.Why = "Chat is off in the settings."
	case managed:
		access.Write, access.Fork = true, harness.CanFork && chat.Key.ID != "" && !chat.Status.Busy()
	case session.Host != "":
		access.Why = "This session is on another machine."
	case session.Parent != "":
		access.Why = "A subagent takes messages only from its parent."
	case s.Harnesses == nil:
		access.Why = "Looking for " + name + "…"
	case !listed:
		access.Why = name + " has no chat over ACP."
	case !harness.Installed:
		access.Why = harness.Hint
	case session.Cwd == "":
		access.Why = "The session does not record its folder."
	case profileOf(session.Harness).ownSessionsOnly && !beganAsChat(s.ownSessions, key):
		access.Why = name + " continues a terminal's session only in a terminal."
	case session.State.Live():
		access.Fork, access.Why = harness.CanFork, s.owner(session)
	case !harness.CanResume:
		access.Fork, access.Why = harness.CanFork, name+" cannot resume a session."
	default:
		access.Continue, access.Fork = true, harness.CanFork
	}
	return access
}

func (s State) owner(session monitor.Session) string {
	switch {
	case slices.ContainsFunc(s.rows, func(r row) bool { return r.guest && r.Session.Key() == session.Key() }):
		return "`agentik chat` is writing to this session."
	case session.Ownership.Focusable():
		return "A terminal has this session open."
	default:
		return "Another program has, or may have, this session open."
	}
}
