package chat

import (
	"slices"

	"agentik/monitor"
)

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
	writes := func(r row) bool { return r.guest && r.Session.State.Live() && r.Session.Key() == session.Key() }
	switch {
	case slices.ContainsFunc(s.rows, writes):
		return "`agentik chat` is writing to this session."
	case session.Ownership.Focusable():
		return "A terminal has this session open."
	default:
		return "Another program has, or may have, this session open."
	}
}
