package state

import (
	"slices"

	"agentik/chat"
	"agentik/chat/inbox"
	"agentik/monitor"
)

// Drafts keeps what is written but not sent. Its methods are quick enough for every keystroke.
type Drafts interface {
	Draft(session monitor.Key) chat.Message
	SetDraft(session monitor.Key, draft chat.Message)
}

// memoryDrafts serves a model that has no chat engine.
type memoryDrafts map[monitor.Key]chat.Message

func (d memoryDrafts) Draft(session monitor.Key) chat.Message           { return d[session] }
func (d memoryDrafts) SetDraft(session monitor.Key, draft chat.Message) { d[session] = draft }

// conversations is the part of the model that the user can write to.
type conversations struct {
	Drafts Drafts
	// NewChat is what the form for a new chat is set to. Empty fields mean the defaults.
	NewChat chat.Start

	chats    chat.State
	requests map[monitor.Key][]inbox.Request
}

// Chats is the chat engine's latest state.
func (m *Model) Chats() *chat.State { return &m.chats }

// SetChats records the chat engine's state.
func (m *Model) SetChats(next chat.State) {
	m.chats = next
	m.revision++
}

// rowKey brings a key up to date: a chat's changes once the agent has named its session.
func (m *Model) rowKey(key monitor.Key) monitor.Key {
	if held, isChat := m.chats.ChatOf(key); isChat {
		return held.Row.Key()
	}
	return key
}

// SetRequests records the pending requests, oldest first.
func (m *Model) SetRequests(pending []inbox.Request) {
	if len(pending) == 0 || m.requests == nil {
		m.requests = map[monitor.Key][]inbox.Request{} // gives back the room that a flood took
	}
	clear(m.requests)
	for i := range pending {
		if earlier := m.requests[pending[i].Session]; earlier != nil {
			m.requests[pending[i].Session] = append(earlier, pending[i])
		} else {
			m.requests[pending[i].Session] = pending[i : i+1 : i+1] // most rows have one, which needs no copy
		}
	}
	m.revision++
}

// RequestsOf lists what a session is waiting for the user to answer, oldest first.
func (m *Model) RequestsOf(session monitor.Key) []inbox.Request { return m.requests[session] }

// ChatList is the open chats, newest first.
func (m *Model) ChatList() []Item {
	var items []Item
	for _, held := range slices.Backward(m.chats.Chats) {
		if session := m.sessions[held.Row.Key()]; session != nil {
			items = m.appendSession(items, session, false)
		}
	}
	return items
}

// Folders lists where a chat might start: those of recent chats, then those of the sessions on show.
func (m *Model) Folders() []string {
	folders := slices.Clone(m.chats.RecentDirs)
	for _, session := range slices.Concat(m.live, m.outcomes) {
		if session.Host == "" && session.Cwd != "" && !slices.Contains(folders, session.Cwd) {
			folders = append(folders, session.Cwd)
		}
	}
	return folders
}

// NewChatOrDefaults is the form for a new chat, with a harness and a folder filled in where there are any.
func (m *Model) NewChatOrDefaults() chat.Start {
	start := m.NewChat
	if last, _ := m.chats.Harness(m.chats.LastHarness); start.Harness == "" && last.Installed {
		start.Harness = last.Name
	}
	if first := slices.IndexFunc(m.chats.Harnesses, func(h chat.Harness) bool { return h.Installed }); start.Harness == "" && first >= 0 {
		start.Harness = m.chats.Harnesses[first].Name
	}
	if folders := m.Folders(); start.Cwd == "" && len(folders) > 0 {
		start.Cwd = folders[0]
	}
	return start
}
