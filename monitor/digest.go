package monitor

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"time"
)

// Digest folds one journal's events into what a row needs, in constant memory.
// A source adds what only processes can tell. Its zero value is an empty journal.
type Digest struct {
	// Session holds all that the journal says. State, ownership and Tools are not set: see Live and Ended.
	Session
	Dialect     Harness
	FirstPrompt string
	FirstCall   string               // the first model call that counted as the session's own
	BlockedTodo string               // a blocked item, when none is in progress
	Jobs        map[string]time.Time // background work that will wake the agent, and when it began
	TurnMoved   time.Time            // when the turn last opened, went on or ended
	Replied     bool                 // the agent's latest act was to say something
	Underway    string               // the latest call that the harness recorded as started
	Exited      bool                 // a process recorded its leaving, and no turn has begun since

	tools     []ToolOp
	published bool // tools is shared with a snapshot, and must be copied before a change
	asks      []ask
	calls     [16]countedCall // the latest calls; a harness repeats a call's row only close by
	callCount int
}

type ask struct {
	callID   string
	question Question
	unsure   bool
	at       time.Time
}

type countedCall struct {
	id     uint64
	tokens Tokens
}

const (
	maxAsks = 16
	maxJobs = 64
)

var callSeed = maphash.MakeSeed()

// Emitter returns an emitter that feeds the digest.
func (d *Digest) Emitter() *Emitter { return &Emitter{Want: AllKinds, Handle: d.Apply} }

// Apply takes one event in.
func (d *Digest) Apply(e *Event) {
	// Rows are not in time order, but a prompt that is much earlier than what precedes it follows a clock that was set back.
	setBack := e.Kind == KindPrompt && !e.Time.IsZero() && d.LastActivity.Sub(e.Time) > time.Minute
	if e.Kind != KindHeader && e.Time.After(d.LastActivity) || setBack {
		d.LastActivity = e.Time
	}
	if d.Started.IsZero() {
		d.Started = cmp.Or(e.Header.Started, e.Time)
	}
	switch e.Kind {
	case KindHeader:
		d.applyHeader(&e.Header)
	case KindPrompt:
		d.applyPrompt(e)
	case KindReply:
		d.Reply, d.Replied = ending(e.Text, maxExcerpt), true
	case KindToolStart, KindToolCall:
		d.applyCall(e)
	case KindToolResult:
		d.applyResult(e)
	case KindAsk:
		d.answer(e.ID)
		if len(d.asks) < maxAsks {
			d.asks = append(d.asks, ask{OneLine(e.ID, maxName), e.Question.bounded(), e.Unsure, e.Time})
		}
	case KindAnswer:
		d.answer(e.ID)
	case KindStep:
		d.asks = nil
		d.abandonTools(time.Time{})
	case KindSeedEnd:
		d.Tokens, d.calls = Tokens{}, [len(d.calls)]countedCall{}
	case KindTodos:
		d.SetTodos(e.Todos)
	case KindTurn:
		d.applyTurn(e)
	case KindExit:
		d.Jobs, d.Exited = nil, true
		if d.LastTurn == TurnOpen {
			d.applyTurn(e)
		}
	case KindJobStart:
		d.startJob(e)
	case KindJobEnd:
		delete(d.Jobs, e.ID)
	case KindUsage:
		d.applyUsage(&e.Usage)
	case KindFill:
		d.Context.Used = e.Fill
	}
}

func (d *Digest) applyHeader(h *Header) {
	if d.ID == "" {
		d.ID = OneLine(h.ID, maxName)
	}
	if d.Cwd == "" {
		d.Cwd = projectPath(h.Cwd)
	}
	replace(&d.Parent, h.Parent, maxName)
	replace(&d.ForkedFrom, h.ForkedFrom, maxName)
	replace(&d.Title, h.Title, maxLine)
	replace(&d.Model, h.Model, maxName)
	replace(&d.Branch, h.Branch, maxName)
	d.Dialect = cmp.Or(d.Dialect, h.Dialect)
	d.Context.Size = max(cmp.Or(h.ContextSize, d.Context.Size), 0)
}

func replace(field *string, value string, limit int) {
	if value != "" && value != *field {
		*field = OneLine(value, limit)
	}
}

func (d *Digest) applyPrompt(e *Event) {
	d.Prompt = OneLine(e.Text, maxLine)
	d.FirstPrompt = cmp.Or(d.FirstPrompt, d.Prompt)
	d.Reply, d.Replied, d.asks = "", false, nil
	d.TurnStarted, d.Exited = e.Time, false
	d.abandonTools(e.Time)
	d.applyTurn(&Event{Turn: TurnOpen, Time: e.Time})
}

func (d *Digest) applyTurn(e *Event) {
	if e.Turn == TurnCompleted && d.LastTurn != TurnOpen && d.LastTurn != "" {
		return // harnesses also write their end-of-turn mark after a failure or an interrupt
	}
	d.LastTurn, d.Failure, d.Limit = e.Turn, OneLine(e.Text, maxLine), e.Limit
	d.TurnMoved = cmp.Or(e.Time, d.TurnMoved)
	if e.Turn != TurnOpen {
		d.asks = nil
		d.abandonTools(time.Time{})
	}
}

func (d *Digest) applyCall(e *Event) {
	d.Replied = false
	if e.Kind == KindToolStart {
		d.Underway = OneLine(e.Tool.ID, maxName)
	}
	if i := d.toolIndex(e.Tool.ID); i >= 0 && d.tools[i].Ended.IsZero() {
		d.ownTools()
		d.tools[i].Status = ToolRunning
		return
	} else if i >= 0 && !e.Time.After(d.tools[i].Ended) {
		return
	}
	d.ownTools()
	if len(d.tools) == MaxTools {
		d.tools = slices.Delete(d.tools, 0, 1)
	}
	d.tools = append(d.tools, startedOp(e, maxLine))
}

func (d *Digest) applyResult(e *Event) {
	d.answer(e.Tool.ID)
	if i := d.toolIndex(e.Tool.ID); i >= 0 {
		d.ownTools()
		d.tools[i].finish(e, maxExcerpt)
	}
}

func (d *Digest) toolIndex(id string) int {
	for i, op := range slices.Backward(d.tools) {
		if op.ID == id {
			return i
		}
	}
	return -1
}

// abandonTools gives up on running calls, but not on those that began after t: rows are not in time order.
func (d *Digest) abandonTools(t time.Time) {
	for i, op := range d.tools {
		if op.Status == ToolRunning && (t.IsZero() || !op.Started.After(t)) {
			d.ownTools()
			d.tools[i].Status = ToolUnknown
		}
	}
}

func (d *Digest) forgetFinishedTools() {
	if d.LastTurn != TurnOpen {
		d.tools = nil
	}
}

func (d *Digest) ownTools() {
	if d.published {
		d.tools, d.published = slices.Clone(d.tools), false
	}
}

func (d *Digest) answer(callID string) {
	d.asks = slices.DeleteFunc(d.asks, func(a ask) bool { return a.callID == callID })
}

func (d *Digest) startJob(e *Event) {
	if d.Jobs == nil {
		d.Jobs = map[string]time.Time{}
	}
	if len(d.Jobs) == maxJobs {
		oldest := slices.MinFunc(slices.Collect(maps.Values(d.Jobs)), time.Time.Compare)
		maps.DeleteFunc(d.Jobs, func(_ string, began time.Time) bool { return began.Equal(oldest) })
	}
	d.Jobs[OneLine(e.ID, maxName)] = e.Time
}

func (d *Digest) applyUsage(u *Usage) {
	replace(&d.Model, u.Model, maxName)
	if used := u.Tokens.Total(); used > 0 {
		d.Context.Used = used
	}
	if u.Inherited {
		return
	}
	d.Tokens = d.Tokens.Plus(u.Tokens)
	if u.CallID == "" {
		return
	}
	if d.FirstCall == "" {
		d.FirstCall = OneLine(u.CallID, maxName)
	}
	call := countedCall{maphash.String(callSeed, u.CallID), u.Tokens}
	for i, earlier := range d.calls {
		if earlier.id == call.id {
			d.Tokens, d.calls[i] = d.Tokens.Minus(earlier.tokens), call
			return
		}
	}
	d.calls[d.callCount%len(d.calls)] = call
	d.callCount++
}

// SetTodos replaces the todo list.
func (d *Digest) SetTodos(todos []Todo) {
	d.Task, d.Todos, d.BlockedTodo = SumTodos(todos)
}

// SumTodos returns a list's item in progress, its progress, and a blocked item if none is in progress.
func SumTodos(todos []Todo) (task string, progress Progress, blocked string) {
	for _, todo := range todos {
		switch todo.Status {
		case TodoAbandoned, TodoCancelled:
			continue
		case TodoDone:
			progress.Done++
		case TodoActive:
			task = cmp.Or(task, todo.Text)
		case TodoBlocked:
			blocked = cmp.Or(blocked, todo.Text)
		}
		progress.Total++
	}
	if task != "" {
		blocked = ""
	}
	return OneLine(task, maxLine), progress, OneLine(blocked, maxLine)
}
