// Package chat runs conversations with agents over ACP. It keeps one writer for each session,
// approves nothing by itself, and loses no message that the user wrote.
package chat

import (
	"cmp"
	"slices"
	"strings"

	"agentik/monitor"
)

// ChatID names a chat from its first moment, before the agent has named its session.
type ChatID string

// Status says where a chat stands. A message may be sent in any of them.
type Status string

// The first three are a turn under way; the others say how the last one ended.
const (
	Starting  Status = "starting" // the agent is being launched
	Running   Status = "running"
	Blocked   Status = "blocked" // a request awaits the user
	Idle      Status = "idle"
	Failed    Status = "failed" // Chat.Failure says why
	Cancelled Status = "cancelled"
)

// Busy reports whether a message sent now would be queued.
func (s Status) Busy() bool { return s == Starting || s == Running || s == Blocked }

// Chat is one managed conversation at one moment. Its slices must not be changed.
type Chat struct {
	ID      ChatID
	Harness monitor.Harness
	Key     monitor.Key // zero until the agent has named the session
	Cwd     string
	Status  Status
	Failure string
	Hint    string // a sentence on a turn that may be stuck
	// Row is the chat as the session list shows it. Until Key is known, its ID is the ChatID.
	Row monitor.Session

	Mode    Choice // zero if the harness has no modes
	Model   Picker
	Effort  Picker
	Plan    []PlanItem
	Context monitor.Context
	Queue   []Message // what is sent after this turn, oldest first

	Warm     bool   // its agent runs; a cold chat starts it again at the next Send
	CanSteer bool   // the agent says that it takes a message in mid-turn
	Version  uint64 // changes whenever the transcript does
}

// DraftKey is where this chat's draft is kept. The draft moves along when the session is named,
// and to NewChatDraft if the chat goes before that.
func (c Chat) DraftKey() monitor.Key { return c.Row.Key() }

// Choice is one value of a picker.
type Choice struct {
	ID          string `json:"id"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
}

// Label is what the choice is called on screen.
func (c Choice) Label() string { return cmp.Or(c.Name, c.ID) }

// Picker is a setting with a closed list of values. Without Choices the harness does not offer it.
type Picker struct {
	Current string
	Choices []Choice
}

// Chosen returns the current choice.
func (p Picker) Chosen() Choice {
	if i := slices.IndexFunc(p.Choices, func(c Choice) bool { return c.ID == p.Current }); i >= 0 {
		return p.Choices[i]
	}
	return Choice{ID: p.Current}
}

// PlanStatus says how far an item of a plan is.
type PlanStatus string

// The states of a plan's item.
const (
	PlanPending    PlanStatus = "pending"
	PlanInProgress PlanStatus = "in_progress"
	PlanCompleted  PlanStatus = "completed"
)

// PlanItem is one step of the agent's plan.
type PlanItem struct {
	Text   string
	Status PlanStatus
}

// Message is what the user writes: a draft, or a prompt.
type Message struct {
	Text        string       `json:"text,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	// Steers lets an agent that can take the message from the queue before its turn ends.
	Steers bool `json:"-"`
}

// Empty reports whether there is nothing to send.
func (m Message) Empty() bool { return strings.TrimSpace(m.Text) == "" && len(m.Attachments) == 0 }

// Join returns one message that holds all of m, then all of next.
func (m Message) Join(next Message) Message {
	if m.Text != "" && next.Text != "" {
		m.Text += "\n\n"
	}
	m.Text += next.Text
	for _, attachment := range next.Attachments {
		if !holds(m.Attachments, attachment.Path) {
			m.Attachments = append(slices.Clip(m.Attachments), attachment)
		}
	}
	return m
}

// Start says how a chat begins. With neither Resume nor Fork, the session is new.
type Start struct {
	Harness monitor.Harness
	Cwd     string // for Resume and Fork, the session's own
	Resume  string // the id of a session to continue
	Fork    string // the id of a session to copy
	// Model and Effort are a choice's id or name. Empty means the user's default for a new
	// session, and no change for another.
	Model, Effort string
	Mode          string  // empty, or a mode that asks or plans
	Message       Message // may be empty: the session opens, and its choices become known
	// BeforePrompt, if set, is called once, when the session has its id. If it fails, nothing is sent.
	// Until it has succeeded the message is the caller's, and never becomes a draft.
	BeforePrompt func(monitor.Key) error
}
