package state

import (
	"agentik/chat"
	"agentik/chat/inbox"
	"agentik/monitor"
)

// ChatAction is an action for the chat engine or the inbox.
type ChatAction interface {
	Action
	forChat()
}

type chatAction struct{}

func (chatAction) action()  {}
func (chatAction) forChat() {}

// The actions of chats and requests.
type (
	// PrepareChat looks for harnesses, which is put off until the user wants to chat.
	PrepareChat struct{ chatAction }
	// StartChat begins, continues or forks a session, and opens its page.
	StartChat struct {
		chatAction
		Start chat.Start
	}
	// Send prompts a chat's agent, or queues the message while a turn runs.
	Send struct {
		chatAction
		Chat    chat.ChatID
		Message chat.Message
	}
	// TakeBack moves the last queued message into the draft.
	TakeBack struct {
		chatAction
		Chat chat.ChatID
	}
	// CancelTurn stops a chat's turn.
	CancelTurn struct {
		chatAction
		Chat chat.ChatID
	}
	// EndChat ends a chat's agent. The session stays on disk.
	EndChat struct {
		chatAction
		Chat chat.ChatID
	}
	// SetModel chooses a chat's model.
	SetModel struct {
		chatAction
		Chat  chat.ChatID
		Model string
	}
	// SetEffort chooses a chat's reasoning effort.
	SetEffort struct {
		chatAction
		Chat   chat.ChatID
		Effort string
	}
	// SetChatPreferences keeps a harness's defaults and favourites.
	SetChatPreferences struct {
		chatAction
		Harness     monitor.Harness
		Preferences chat.Preferences
	}
	// AttachFiles lets the user choose files for a draft.
	AttachFiles struct {
		chatAction
		Draft monitor.Key
	}
	// AttachScreenshot adds a picture of the screen to a draft.
	AttachScreenshot struct {
		chatAction
		Draft monitor.Key
	}
	// Answer is the user's choice in the request view. Nothing else may produce it.
	Answer struct {
		chatAction
		Request inbox.ID
		Answer  inbox.Answer
	}
)
