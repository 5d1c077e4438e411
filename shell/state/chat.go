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

// SetRequests records the pending requests, oldest first.
func (m *Model) SetRequests(pending []inbox.Request) {
	m.requests = map[monitor.Key][]inbox.Request{}
	for _, request := range pending {
		m.requests[request.Session] = append(m.requests[request.Session], request)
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

// The actions of chats and requests.
type (
	// PrepareChat looks for harnesses, which is put off until the user wants to chat.
	PrepareChat struct{}
	// StartChat begins, continues or forks a session, and opens its page.
	StartChat struct{ Start chat.Start }
	// Send prompts a chat's agent, or queues the message while a turn runs.
	Send struct {
		Chat    chat.ChatID
		Message chat.Message
	}
	// TakeBack moves the last queued message into the draft.
	TakeBack struct{ Chat chat.ChatID }
	// CancelTurn stops a chat's turn.
	CancelTurn struct{ Chat chat.ChatID }
	// EndChat ends a chat's agent. The session stays on disk.
	EndChat struct{ Chat chat.ChatID }
	// SetModel chooses a chat's model.
	SetModel struct {
		Chat  chat.ChatID
		Model string
	}
	// SetEffort chooses a chat's reasoning effort.
	SetEffort struct {
		Chat   chat.ChatID
		Effort string
	}
	// SetChatPreferences keeps a harness's defaults and favourites.
	SetChatPreferences struct {
		Harness     monitor.Harness
		Preferences chat.Preferences
	}
	// AttachFiles lets the user choose files for a draft.
	AttachFiles struct{ Draft monitor.Key }
	// AttachScreenshot adds a picture of the screen to a draft.
	AttachScreenshot struct{ Draft monitor.Key }
	// Answer is the user's choice in the request view. Nothing else may produce it.
	Answer struct {
		Request inbox.ID
		Answer  inbox.Answer
	}
)

func (PrepareChat) action()        {}
func (StartChat) action()          {}
func (Send) action()               {}
func (TakeBack) action()           {}
func (CancelTurn) action()         {}
func (EndChat) action()            {}
func (SetModel) action()           {}
func (SetEffort) action()          {}
func (SetChatPreferences) action() {}
func (AttachFiles) action()        {}
func (AttachScreenshot) action()   {}
func (Answer) action()             {}
