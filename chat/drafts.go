package chat

import (
	"maps"
	"slices"
	"strings"

	"agentik/internal/wake"
	"agentik/monitor"
)

// NewChatDraft is the key of the draft in the form for a new chat.
var NewChatDraft = monitor.Key{}

// Draft returns what is written but not sent, for a session or for NewChatDraft.
func (e *Engine) Draft(key monitor.Key) Message {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.load()
	return e.store.drafts[e.draftKey(key)]
}

// SetDraft keeps a draft. It is cheap enough for every keystroke.
func (e *Engine) SetDraft(key monitor.Key, draft Message) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.load()
	key = e.draftKey(key)
	if e.store.drafts[key] = draft; draft.Empty() {
		delete(e.store.drafts, key)
	}
	e.draftsChanged()
}

// draftKey follows a draft that has moved. A view learns of a session's name a frame or so after the engine.
func (e *Engine) draftKey(key monitor.Key) monitor.Key {
	if c := e.find(ChatID(key.ID)); c != nil {
		return c.rowKey()
	}
	return key
}

func (e *Engine) draftsChanged() {
	e.store.draftsUnsaved = true
	wake.Send(e.unsaved)
}

// clearDraft drops a draft only if all of it is in the message that was sent.
func (e *Engine) clearDraft(key monitor.Key, sent Message) {
	draft, written := e.store.drafts[key]
	left := func(a Attachment) bool { return !holds(sent.Attachments, a.Path) }
	if written && strings.Contains(sent.Text, strings.TrimSpace(draft.Text)) && !slices.ContainsFunc(draft.Attachments, left) {
		delete(e.store.drafts, key)
		e.store.draftVersion++
	}
	e.draftsChanged()
}

func (e *Engine) returnToDraft(key monitor.Key, unsent Message) {
	if !unsent.Empty() {
		e.store.drafts[key] = unsent.Join(e.store.drafts[key])
		e.store.draftVersion++
		e.draftsChanged()
	}
}

func (c *conversation) returnQueue() {
	if !c.removed { // keepDrafts has taken it
		c.engine.returnToDraft(c.rowKey(), joined(c.queue))
	}
	c.queue = nil
}

func joined(messages []Message) (all Message) {
	for _, message := range messages {
		all = all.Join(message)
	}
	return all
}

// keepDrafts puts into drafts what would be lost if the chat vanished now, and reports whether
// there is any. A session that may never be found again leaves it to the form for a new chat.
func (c *conversation) keepDrafts(drafts map[monitor.Key]Message) bool {
	var unsent Message
	if c.turn != nil && !c.turn.delivered && c.start.BeforePrompt == nil {
		unsent = c.turn.message
	}
	unsent = unsent.Join(joined(c.queue))
	key := c.rowKey()
	if !c.established || c.key.ID == "" {
		unsent = unsent.Join(drafts[key])
		delete(drafts, key)
		key = NewChatDraft
	}
	if unsent.Empty() {
		return false
	}
	drafts[key] = unsent.Join(drafts[key])
	return true
}

// lastingDrafts is what the drafts would be after a restart.
func (e *Engine) lastingDrafts() map[monitor.Key]Message {
	drafts := maps.Clone(e.store.drafts)
	for _, c := range e.chats {
		c.keepDrafts(drafts)
	}
	return drafts
}
