package monitor

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Emitter carries a parser's events to one consumer, and drops the kinds that it does not want.
type Emitter struct {
	Want   Kind
	Handle func(*Event)
	Time   time.Time // of the record being parsed; the parser sets it
	event  Event     // reused, so that an event costs no allocation
}

// Wants reports whether any of kinds is wanted. Parsers ask before costly work.
func (e *Emitter) Wants(kinds Kind) bool { return e.Want&kinds != 0 }

// WantsConversation reports whether anything but headers and usage is wanted.
func (e *Emitter) WantsConversation() bool {
	return e.Wants(AllKinds &^ (KindHeader | KindUsage | KindSeedEnd))
}

// WantsWork reports whether anything is wanted of tool calls, their results or reasoning, which are most of a journal.
func (e *Emitter) WantsWork() bool {
	return e.Wants(AllKinds &^ (KindHeader | KindUsage | KindSeedEnd | KindPrompt | KindReply))
}

// Emit passes an event on.
func (e *Emitter) Emit(event Event) {
	if e.Wants(event.Kind) {
		e.event = event
		e.event.Time = e.Time
		e.Handle(&e.event)
	}
}

// Header emits facts about the session.
func (e *Emitter) Header(header Header) { e.Emit(Event{Kind: KindHeader, Header: header}) }

// Usage emits one model call.
func (e *Emitter) Usage(usage Usage) { e.Emit(Event{Kind: KindUsage, Usage: usage}) }

// Compacted emits a compaction, and the tokens that it left in the window if those are recorded.
func (e *Emitter) Compacted(left int64) {
	e.Say(KindNotice, "Conversation compacted")
	e.Fill(left)
}

// Fill emits how many tokens are in the window, where that is not what the latest call was served.
func (e *Emitter) Fill(tokens int64) { e.Emit(Event{Kind: KindFill, Fill: tokens}) }

// Turn emits how the turn now stands.
func (e *Emitter) Turn(turn Turn) { e.Emit(Event{Kind: KindTurn, Turn: turn}) }

// Fail emits the failure of the turn. Providers' errors are often JSON around one sentence, which is kept.
func (e *Emitter) Fail(reason string, limit Limit) {
	if brace := strings.IndexByte(reason, '{'); brace >= 0 {
		if sentence := gjson.Get(reason[brace:], "error.message").Str; sentence != "" {
			reason = strings.TrimPrefix(reason[:brace], "[") + sentence
		}
	}
	e.Emit(Event{Kind: KindTurn, Turn: TurnFailed, Text: reason, Limit: limit})
}

// Say emits a prompt, a reply, thinking or a notice. Only a prompt may be empty: it may be an image.
func (e *Emitter) Say(kind Kind, text string) {
	if kind == KindPrompt || strings.TrimSpace(text) != "" {
		e.Emit(Event{Kind: kind, Text: text})
	}
}

// Call emits a KindToolCall or a KindToolStart, described by its JSON arguments.
func (e *Emitter) Call(kind Kind, id, name string, arguments gjson.Result) {
	if e.Wants(kind) {
		intent, input := describeCall(arguments)
		e.Emit(Event{Kind: kind, Tool: ToolOp{ID: id, Name: name, Intent: intent, Input: input}})
	}
}

// IntendedCall emits a KindToolCall whose purpose the harness records beside its arguments.
func (e *Emitter) IntendedCall(id, name, intent string, arguments gjson.Result) {
	if e.Wants(KindToolCall) {
		described, input := describeCall(arguments)
		e.Emit(Event{Kind: KindToolCall, Tool: ToolOp{ID: id, Name: name, Intent: cmp.Or(intent, described), Input: input}})
	}
}

// Result emits the end of a tool call.
func (e *Emitter) Result(id string, status ToolStatus, output string) {
	e.Emit(Event{Kind: KindToolResult, Tool: ToolOp{ID: id, Status: status, Result: output}})
}

// Ask emits a question from the arguments of a harness's question tool. They all have one shape,
// or a list of it, of which the user sees the first.
func (e *Emitter) Ask(callID string, arguments gjson.Result) {
	if !e.Wants(KindAsk) {
		return
	}
	if first := arguments.Get("questions.0"); first.Exists() {
		arguments = first
	}
	question := Question{Kind: AsksAnswer, Text: arguments.Get("question").Str}
	for _, option := range append(Items(arguments.Get("options")), Items(arguments.Get("choices"))...) {
		label := cmp.Or(option.Str, option.Get("label").Str)
		question.Choices = append(question.Choices, Choice{label, option.Get("description").Str})
	}
	e.Emit(Event{Kind: KindAsk, ID: callID, Question: question})
}

// Todos emits a whole todo list, whose items have a status and their text in textField.
func (e *Emitter) Todos(list gjson.Result, textField string) {
	if !e.Wants(KindTodos) || !list.IsArray() {
		return
	}
	var todos []Todo
	for _, item := range list.Array() {
		todos = append(todos, Todo{item.Get(textField).Str, TodoStatus(item.Get("status").Str)})
	}
	e.Emit(Event{Kind: KindTodos, Todos: todos})
}

// inputFields are the arguments that best name what a call acts on, best first.
var inputFields = []string{
	"command", "cmd", "pattern", "query", "url", "file_path", "filePath", "path", "dir_path",
	"subject", "question", "task", "prompt", "message",
}

func describeCall(arguments gjson.Result) (intent, input string) {
	best := len(inputFields)
	for key, value := range arguments.ForEach {
		switch key.Str {
		case "i", "description", "justification":
			intent = cmp.Or(intent, value.Str)
		}
		for rank, field := range inputFields[:best] {
			if key.Str == field {
				best, input = rank, joined(value, " ")
			}
		}
	}
	return intent, input
}

// StatusOf is the status of a call whose result says whether it is an error.
func StatusOf(isError bool) ToolStatus {
	if isError {
		return ToolFailed
	}
	return ToolSucceeded
}
