package monitor

import (
	"cmp"
	"time"
)

// Key identifies a session across harnesses and machines.
type Key struct {
	Host    string // empty on this machine
	Harness Harness
	ID      string
}

// Session is one agent conversation at one moment. Its slices are shared between
// snapshots and must not be changed. Every string is bounded, valid UTF-8 and untrusted.
type Session struct {
	ID       string  `json:"id"`
	Harness  Harness `json:"harness"`
	Host     string  `json:"host,omitempty"`
	State    State   `json:"state"`
	LastTurn Turn    `json:"last_turn,omitempty"`
	Work     Work    `json:"work,omitempty"`   // set while alive
	Intent   string  `json:"intent,omitempty"` // what the latest tool call is for, in the agent's words
	Stale    bool    `json:"stale,omitempty"`  // its source has been failing for StaleAfter

	Archived bool `json:"archived,omitempty"` // the user has put it away in the harness

	Cwd     string `json:"cwd,omitempty"`     // absolute and normalised
	Project string `json:"project,omitempty"` // the last element of Cwd
	Branch  string `json:"branch,omitempty"`
	Title   string `json:"title,omitempty"`
	Model   string `json:"model,omitempty"`

	Task     string   `json:"task,omitempty"` // the todo item in progress
	Todos    Progress `json:"todos,omitzero"`
	Prompt   string   `json:"prompt,omitempty"` // the user's latest prompt
	Question Question `json:"question,omitzero"`
	Reply    string   `json:"reply,omitempty"`   // the end of the agent's latest text in this turn
	Failure  string   `json:"failure,omitempty"` // why the last turn failed
	Limit    Limit    `json:"usage_limit,omitzero"`
	Tools    []ToolOp `json:"tools,omitempty"` // the latest MaxTools, oldest first

	PID       int       `json:"pid,omitempty"`
	Ownership Ownership `json:"ownership,omitempty"`
	Evidence  string    `json:"evidence,omitempty"` // why the session has its state; never conversation text
	Journal   string    `json:"journal,omitempty"`  // the file or database that holds it

	Parent     string `json:"parent,omitempty"`      // for a subagent or side chat, the session it belongs to
	ForkedFrom string `json:"forked_from,omitempty"` // for a fork, the session it was copied from

	Tokens  Tokens  `json:"tokens,omitzero"`
	Context Context `json:"context,omitzero"`

	Started      time.Time `json:"started,omitzero"`
	TurnStarted  time.Time `json:"turn_started,omitzero"`
	LastActivity time.Time `json:"last_activity,omitzero"`
	Ended        time.Time `json:"ended,omitzero"` // when it was seen to end, else its last activity
}

// Key returns the session's identity.
func (s *Session) Key() Key { return Key{s.Host, s.Harness, s.ID} }

// ParentKey returns the identity of the session that a subagent belongs to.
func (s *Session) ParentKey() (Key, bool) { return Key{s.Host, s.Harness, s.Parent}, s.Parent != "" }

// Summary is the one line that best says what the session is about now.
func (s *Session) Summary() string {
	switch {
	case s.State == Blocked && s.Question.Text != "":
		return s.Question.Text
	case s.LastTurn == TurnFailed && s.Failure != "":
		return s.Failure
	default:
		return cmp.Or(s.Task, s.Prompt, s.Title)
	}
}

// Progress counts the items of a todo list.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// QuestionKind says what a blocked session is stopped on.
type QuestionKind string

// The things a session can be stopped on.
const (
	AsksApproval QuestionKind = "approval"
	AsksAnswer   QuestionKind = "question"
	TaskBlocked  QuestionKind = "blocked_task"
)

// Question is what a blocked session wants. Choices are the harness's own, never guessed from prose.
type Question struct {
	Kind    QuestionKind `json:"kind,omitempty"`
	Text    string       `json:"text,omitempty"`
	Detail  string       `json:"detail,omitempty"` // the command or path to approve, where recorded
	Choices []Choice     `json:"choices,omitempty"`
}

// Choice is one answer that a question offers.
type Choice struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Limit says that the last turn ended on a usage or rate limit.
type Limit struct {
	Reached bool      `json:"reached"`
	Resets  time.Time `json:"resets,omitzero"`
}

// Tokens counts what model calls were served. Input excludes cached tokens.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Plus returns the sum of two counts.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite}
}

// Minus returns t without u.
func (t Tokens) Minus(u Tokens) Tokens {
	return Tokens{t.Input - u.Input, t.Output - u.Output, t.CacheRead - u.CacheRead, t.CacheWrite - u.CacheWrite}
}

// Total is every token, cached or not.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Context is how full the model's window was at the latest call or compaction. Size is zero where the harness does not record it.
type Context struct {
	Used int64 `json:"used"`
	Size int64 `json:"size,omitempty"`
}

// MaxTools is how many tool operations a Session keeps.
const MaxTools = 12

// ToolStatus is what the harness itself said of a tool call.
type ToolStatus string

// What can be known of a tool call.
const (
	ToolRunning   ToolStatus = "running"
	ToolSucceeded ToolStatus = "succeeded"
	ToolFailed    ToolStatus = "failed"
	ToolUnknown   ToolStatus = "unknown"
)

// ToolOp is one tool call and the start of its result.
type ToolOp struct {
	ID      string     `json:"id,omitempty"`
	Name    string     `json:"name"`
	Intent  string     `json:"intent,omitempty"`
	Input   string     `json:"input,omitempty"` // the command, path or pattern
	Result  string     `json:"result,omitempty"`
	Status  ToolStatus `json:"status"`
	Started time.Time  `json:"started,omitzero"`
	Ended   time.Time  `json:"ended,omitzero"`
}
