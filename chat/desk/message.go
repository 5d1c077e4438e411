package desk

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"agentik/chat/inbox"
	"agentik/internal/control"
)

// What goes beyond these limits is refused.
const (
	// MaxRequests leaves room in the inbox for chats, so that a flood cannot stop them.
	MaxRequests = 1000
	MaxRows     = 256  // live rows made by statuses
	MaxText     = 4096 // bytes in each text of a status or a sender
)

// No method answers a request, so no other process can.
var (
	statusMethod  = control.Method[Status, statusReply]{Name: "status"}
	requestMethod = control.Method[Asking, progress]{Name: "request"}
	abandonMethod = control.Method[inbox.ID, inbox.Request]{Name: "abandon"}
)

// ErrExcluded is why nothing from an excluded project is shown.
var ErrExcluded = errors.New("this project is in Agentik's excluded_projects, so nothing from it is shown")

// Sender is what a script or an agent says of itself.
type Sender struct {
	Session string `json:"session,omitempty"` // an id, with or without a prefix such as "codex_"
	Title   string `json:"title,omitempty"`
	Client  string `json:"client,omitempty"`
	Thread  string `json:"thread,omitempty"` // with Client, it names the row when Session is empty
	Cwd     string `json:"cwd"`
}

func (s Sender) check() error {
	if !filepath.IsAbs(s.Cwd) {
		return errors.New("the sender's working folder is unknown")
	}
	if max(len(s.Session), len(s.Title), len(s.Client), len(s.Thread), len(s.Cwd)) > MaxText {
		return fmt.Errorf("a session id, session title, client name or thread is longer than the limit of %d bytes", MaxText)
	}
	return nil
}

// Phase is where a sender says that its work stands. Any other word is a label, and means Working.
type Phase string

// The phases.
const (
	Working Phase = "working"
	Waiting Phase = "waiting"
	Blocked Phase = "blocked"
	Done    Phase = "done"
	Failed  Phase = "failed"
)

// Phases lists them.
var Phases = []Phase{Working, Waiting, Blocked, Done, Failed}

// Status says what a sender is doing.
type Status struct {
	Sender  Sender `json:"sender"`
	Phase   Phase  `json:"phase"`
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`
	Notify  bool   `json:"notify,omitempty"` // call for attention whatever the phase
}

type statusReply struct {
	Excluded bool `json:"excluded,omitempty"`
}

// Asking is a request on its way to the inbox.
type Asking struct {
	Sender  Sender        `json:"sender"`
	Request inbox.Request `json:"request"`
	Timeout time.Duration `json:"timeout"`
	// Mirror marks a copy of a prompt on the session's terminal. It is withdrawn when that prompt closes.
	Mirror bool `json:"mirror,omitempty"`
	Call   Call `json:"call,omitzero"` // what a mirror's prompt is about
}

// Ending is how a request ended.
type Ending string

// The endings. Only Answered comes from the user.
const (
	Answered  Ending = "answered"
	Expired   Ending = "expired"
	Abandoned Ending = "abandoned"
	Elsewhere Ending = "elsewhere" // its terminal prompt closed
	Withdrawn Ending = "withdrawn" // its sender, or Agentik, went away
)

// Error lets an Ending be the cause that withdraws a request.
func (e Ending) Error() string { return string(e) }

func endingOf(err error) Ending {
	if ending, known := errors.AsType[Ending](err); known {
		return ending
	}
	if err != nil {
		return Withdrawn
	}
	return Answered
}

// Outcome is the end of a request. Answer is set only if it was Answered.
type Outcome struct {
	Ending Ending       `json:"ending,omitempty"`
	Answer inbox.Answer `json:"answer,omitzero"`
}

// progress is first the request's id, then its outcome. An empty one says that Agentik is still there.
type progress struct {
	ID inbox.ID `json:"id,omitempty"`
	Outcome
}
