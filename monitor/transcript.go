package monitor

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Records is a conversation that can be read from any position.
type Records interface {
	// Read emits the events of the records from a position on. Before each record it calls
	// next, and stops if that returns false. It returns the position of the first record
	// that it did not read, or that may still change.
	Read(from Cursor, out *Emitter, next func(at Cursor) bool) (Cursor, error)
	// Back returns the position of a record before a position, twice as far for each further
	// step, and whether it is the first. EndCursor stands for the end.
	Back(before Cursor, step int) (at Cursor, first bool, err error)
}

// EndCursor lies after every record.
const EndCursor Cursor = math.MaxInt64

const (
	maxPageSize = 1000
	// resultReach is how many records past its page the result of a tool call is looked for.
	resultReach = 200
	// margin is how many messages are read before a page, so that a record that repeats one of them is known.
	margin = 4
)

const transcriptKinds = KindPrompt | KindReply | KindThinking | KindNotice | KindToolCall | KindToolResult | KindStep | KindTurn

// ReadPage reads a page of a session from its records. It costs what the page holds, not what the session does.
func ReadPage(ctx context.Context, records Records, s Session, request PageRequest) (Page, error) {
	limit := min(cmp.Or(max(request.Limit, 0), DefaultPageSize), maxPageSize)
	if request.Direction == From {
		start := max(request.Cursor, 0)
		from, _, err := records.Back(start, 0)
		if err != nil {
			return Page{}, err
		}
		r := pageReader{start: start, end: EndCursor, limit: limit}
		err = r.read(ctx, records, min(from, start))
		return r.page(s, start > from), err
	}
	end := EndCursor
	if request.Direction == Before {
		end = request.Cursor
	}
	for step := 0; ; step++ {
		from, first, err := records.Back(end, step)
		if err != nil {
			return Page{}, err
		}
		r := pageReader{start: from, end: end, limit: math.MaxInt}
		if err := r.read(ctx, records, from); err != nil {
			return Page{}, err
		}
		if first || len(r.messages) >= limit+margin {
			hasOlder := r.keepLast(limit) || !first
			return r.page(s, hasOlder), nil
		}
	}
}

// pageReader folds events into the messages of the records from start up to end.
type pageReader struct {
	start, end Cursor
	limit      int

	messages []Message
	at       Cursor
	part     int
	calls    map[string]int // where each call is in messages, or -1 if it is outside the page
	open     int            // calls of the page that have no result yet
	beyond   int            // records read past the end
	next     Cursor
}

func (r *pageReader) read(ctx context.Context, records Records, from Cursor) (err error) {
	r.calls, r.at = map[string]int{}, -1
	r.next, err = records.Read(from, &Emitter{Want: transcriptKinds, Handle: r.apply}, func(at Cursor) bool {
		if at != r.at {
			r.at, r.part = at, 0
			if len(r.messages) >= r.limit {
				r.end = min(r.end, at)
			}
		}
		if at >= r.end {
			r.beyond++
		}
		return ctx.Err() == nil && (r.beyond == 0 || r.open > 0 && r.beyond < resultReach)
	})
	return cmp.Or(err, ctx.Err())
}

func (r *pageReader) apply(e *Event) {
	switch e.Kind {
	case KindPrompt:
		r.abandonCalls()
		r.say(RoleUser, e.Text, e)
	case KindReply:
		r.say(RoleAssistant, e.Text, e)
	case KindThinking:
		r.say(RoleThinking, e.Text, e)
	case KindNotice:
		r.say(RoleNotice, e.Text, e)
	case KindToolCall:
		r.call(e)
	case KindToolResult:
		if i, known := r.calls[e.Tool.ID]; known && i >= 0 {
			if r.messages[i].Tool.Status == ToolRunning {
				r.open--
			}
			r.messages[i].Tool.finish(e, maxOutput)
		}
	case KindStep:
		r.abandonCalls()
	case KindTurn:
		r.endTurn(e)
	}
}

func (r *pageReader) endTurn(e *Event) {
	switch e.Turn {
	case TurnOpen:
		return
	case TurnFailed:
		r.say(RoleNotice, cmp.Or(e.Text, "The turn failed"), e)
	case TurnCancelled:
		r.say(RoleNotice, "Interrupted", e)
	}
	r.abandonCalls()
}

func (r *pageReader) inPage() bool { return r.at >= r.start && r.at < r.end }

func (r *pageReader) say(role Role, text string, e *Event) {
	if r.inPage() {
		r.add(Message{Role: role, Text: block(text, maxMessage), Time: e.Time})
	}
}

func (r *pageReader) call(e *Event) {
	op := startedOp(e, maxOutput)
	if _, repeated := r.calls[op.ID]; repeated {
		return
	}
	r.calls[op.ID] = -1
	if r.inPage() {
		r.calls[op.ID] = len(r.messages)
		r.open++
		r.add(Message{Role: RoleTool, Time: e.Time, Tool: op})
	}
}

func (r *pageReader) add(message Message) {
	message.ID = MessageID{r.at, r.part}
	r.part++
	r.messages = append(r.messages, message)
}

// abandonCalls gives up on open calls at the end of a turn. Ids may be used again after it.
func (r *pageReader) abandonCalls() {
	for id, i := range r.calls {
		if i >= 0 && r.messages[i].Tool.Status == ToolRunning {
			r.messages[i].Tool.Status = ToolUnknown
		}
		if i < 0 || !r.messages[i].Tool.Ended.IsZero() {
			delete(r.calls, id)
		}
	}
	r.open = 0
}

// keepLast drops all but about the last n messages, never part of a record, and reports whether it dropped any.
func (r *pageReader) keepLast(n int) bool {
	first := max(len(r.messages)-n, 0)
	for first > 0 && r.messages[first].ID.Part > 0 {
		first--
	}
	if first > 0 {
		r.start, r.messages = r.messages[first].ID.At, slices.Clone(r.messages[first:])
	}
	return first > 0
}

func (r *pageReader) page(s Session, hasOlder bool) Page {
	page := Page{Messages: r.messages, Start: r.start, Next: max(r.next, r.start), HasOlder: hasOlder, HasNewer: r.beyond > 0}
	if page.HasNewer {
		page.Next = r.end
	}
	inTurn := s.State.Live() && s.LastTurn == TurnOpen && r.beyond < resultReach
	for i := range page.Messages {
		message := &page.Messages[i]
		switch {
		case message.Tool.Status != ToolRunning:
		case !inTurn:
			message.Tool.Status = ToolUnknown
		case !page.HasNewer:
			page.Next = min(page.Next, message.ID.At)
		}
	}
	return page
}
