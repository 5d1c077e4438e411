package chat

import (
	"context"
	"errors"

	"agentik/chat/inbox"
	"agentik/internal/control"
	"agentik/internal/settings"
	"agentik/monitor"
)

var (
	// ErrDisabled means that the settings switch chat off.
	ErrDisabled = errors.New("chat is off in the settings")
	// ErrNoChat means that the chat was closed, or never was.
	ErrNoChat  = errors.New("no such chat")
	errUnbuilt = errors.New("the chat engine is not built yet")
)

// NewChatDraft is the key of the draft in the form for a new chat.
var NewChatDraft = monitor.Key{}

// Options is what stays the same for an engine's life.
type Options struct {
	Dir string      // private folder for drafts, locks and logs: "chat" under the state folder
	Ask inbox.Asker // puts an agent's request to the user: Inbox.Ask
}

// Engine owns the chats. Its methods are safe for concurrent use and never wait for an agent.
// It reads nothing and starts nothing until it is used.
type Engine struct{ changed chan struct{} }

// New returns an engine. Configure it before use.
func New(Options) *Engine { return &Engine{} }

// Run waits for ctx to end, then ends every agent and saves the drafts.
func (e *Engine) Run(ctx context.Context) error { <-ctx.Done(); return nil }

// Configure applies the settings, at the start and at every change. watching is what the monitor is given.
func (e *Engine) Configure(config settings.Settings, watching monitor.Options) {}

// Register lets `agentik chat` show its turn among this engine's rows.
func (e *Engine) Register(server *control.Server) {}

// Changed has one receiver, and yields a value after State or a transcript has changed once or more.
func (e *Engine) Changed() <-chan struct{} { return e.changed }

// State returns the present state. It is cheap.
func (e *Engine) State() State { return State{} }

// Prepare looks for harnesses and recent folders in the background. Call it when the panel opens.
func (e *Engine) Prepare() {}

// Start begins a chat. An error means that nothing began; later faults show as the chat's Failure,
// with the message back in its draft. Resuming a session that a chat holds returns that chat.
// Like Send, it clears the draft that the message came from.
func (e *Engine) Start(start Start) (ChatID, error) { return "", errUnbuilt }

// Send prompts the agent, or queues the message while a turn runs. It clears the chat's draft.
func (e *Engine) Send(id ChatID, message Message) error { return errUnbuilt }

// TakeBack removes the last queued message and returns it.
func (e *Engine) TakeBack(id ChatID) (Message, bool) { return Message{}, false }

// Cancel stops the turn, withdraws its requests and moves the queue back into the draft.
func (e *Engine) Cancel(id ChatID) {}

// SetModel chooses the model, from the next turn on if one runs.
func (e *Engine) SetModel(id ChatID, model string) error { return errUnbuilt }

// SetEffort chooses the reasoning effort, as SetModel does the model.
func (e *Engine) SetEffort(id ChatID, effort string) error { return errUnbuilt }

// Close cancels a chat, ends its agent and forgets it. Its session and draft stay.
func (e *Engine) Close(id ChatID) {}

// Transcript reads a page of a chat as Monitor.Transcript does. Only pages of the history from
// before the chat began touch the disk. Page.Next lies before a message that is still streaming.
func (e *Engine) Transcript(ctx context.Context, id ChatID, request monitor.PageRequest) (monitor.Page, error) {
	return monitor.Page{}, errUnbuilt
}

// Draft returns what is written but not sent, for a session or for NewChatDraft.
func (e *Engine) Draft(key monitor.Key) Message { return Message{} }

// SetDraft keeps a draft. It is cheap enough for every keystroke.
func (e *Engine) SetDraft(key monitor.Key, draft Message) {}

// SetPreferences keeps the defaults and favourites of a harness.
func (e *Engine) SetPreferences(harness monitor.Harness, preferences Preferences) {}

// NewScreenshotPath returns an unused path for a PNG file in a private folder that exists.
func (e *Engine) NewScreenshotPath() (string, error) { return "", errUnbuilt }
