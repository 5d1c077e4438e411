package monitor

import (
	"time"

	"agentik/monitor/journal"
)

// Kind is what an event says. Kinds are bits, so one value can name several.
type Kind uint32

// The kinds of event, each with the fields of Event that it fills.
const (
	KindHeader     Kind = 1 << iota // Header: facts about the session; empty fields say nothing
	KindPrompt                      // Text: the user's words, which open a turn
	KindReply                       // Text
	KindThinking                    // Text
	KindNotice                      // Text: something the harness did, such as compacting
	KindToolStart                   // Tool: an early sign of a call that is recorded again later
	KindToolCall                    // Tool: a call; the same ID may come again
	KindToolResult                  // Tool: ID, Status and Result
	KindAsk                         // ID, Question, Unsure: the turn stops until that call has a result
	KindAnswer                      // ID: the question was answered, and the call goes on
	KindStep                        // the model is called again, so no earlier call is still open
	KindTodos                       // Todos: the whole list
	KindTurn                        // Turn; for a failure also Text and Limit
	KindExit                        // Turn: the process is leaving, which ends an open turn so
	KindJobStart                    // ID: background work that will wake the agent
	KindJobEnd                      // ID
	KindUsage                       // Usage
	KindFill                        // Fill: the tokens in the window after a compaction, or zero if that is not recorded
	KindSeedEnd                     // all usage so far was inherited, which could not be told earlier

	AllKinds = 1<<iota - 1

	KindQuota Kind = AllKinds + 1 // Quota; only for those who name it
)

// Event is one fact from a journal, in terms that all harnesses share. Its strings are raw,
// and valid only while it is being handled: copy what you keep.
type Event struct {
	Kind     Kind
	Time     time.Time
	ID       string
	Text     string
	Header   Header
	Tool     ToolOp
	Question Question
	Unsure   bool // the call may have been allowed: only another witness can tell
	Todos    []Todo
	Turn     Turn
	Limit    Limit
	Usage    Usage
	Fill     int64
	Quota    Quota
}

// Header holds facts about a whole session. The first ID, Cwd and Started hold; for the others, the last.
type Header struct {
	ID, Cwd, Parent, ForkedFrom string
	Title, Model, Branch        string
	Dialect                     Harness // for a format that two harnesses write
	ContextSize                 int64   // or NoContextSize
	Started                     time.Time
}

// NoContextSize withdraws the size of an earlier model's window.
const NoContextSize = -1

// Usage is one model call. A later event with the same CallID replaces an earlier one.
type Usage struct {
	CallID    string
	Model     string
	Tokens    Tokens
	CostUSD   float64 // where the journal records it
	Calls     int64   // how many calls it sums, where a harness keeps only totals
	Inherited bool    // copied from the session that this one was forked from, which paid for it
}

// Quota is how much of one window of a subscription's limit was used.
type Quota struct {
	Limit, Plan string
	Window      time.Duration
	UsedPercent float64
	Resets      time.Time
}

// TodoStatus is the state of a todo item, in the words that all harnesses use.
type TodoStatus string

// The states that matter. Any other counts as still to do.
const (
	TodoActive    TodoStatus = "in_progress"
	TodoDone      TodoStatus = "completed"
	TodoBlocked   TodoStatus = "blocked"
	TodoAbandoned TodoStatus = "abandoned"
	TodoCancelled TodoStatus = "cancelled"
)

// Todo is one item of an agent's plan.
type Todo struct {
	Text   string
	Status TodoStatus
}

// Parser turns one journal's records into events. It gets the format's head records first,
// and after them may be started at any record. Its exported fields are all that it needs to go on
// where it stopped: the history saves them as JSON.
type Parser interface {
	Parse(record string, out *Emitter)
}

// Format is how one harness writes a journal.
type Format struct {
	Framing   journal.Framing
	Head      int // how many leading records describe the file
	NewParser func() Parser
}

// Feed passes a record to a parser, unless it cannot be a JSON object.
func Feed(parser Parser, record string, out *Emitter) {
	if len(record) >= 2 && record[0] == '{' && record[len(record)-1] == '}' {
		out.Time = time.Time{}
		parser.Parse(record, out)
	}
}

// readHead feeds a parser the records that describe the file, and returns the boundary after them.
func (f Format) readHead(file journal.File, parser Parser, out *Emitter) (int64, error) {
	left := f.Head
	if left == 0 {
		return 0, nil
	}
	return f.Framing.Read(file, 0, file.Size, func(_ int64, record string) bool {
		Feed(parser, record, out)
		left--
		return left > 0
	})
}
