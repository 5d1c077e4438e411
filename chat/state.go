package chat

import (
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
