package chat

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentik/chat/acp"
	"agentik/internal/plain"
	"agentik/monitor"
)

// Began is the cursor of a chat's first own message. The session's earlier history lies before it.
const Began monitor.Cursor = 1 << 40

const (
	messageOverhead = 256 // bytes that a message costs beside its text
	maxToolText     = 8 << 10
)

// transcript is a chat's messages, each at a cursor of its own.
type transcript struct {
	earlier []monitor.Message // newest first
	history *history          // where the messages before those are, if anywhere
	own     []monitor.Message

	streaming *stream        // the last message, while it may grow
	calls     map[string]int // this turn's tool calls, by id
	running   []int          // those without a result, in order
	tools     []int          // the latest calls of any turn
	lastReply string

	turnSize          int
	version, revision uint64
}

func (t *transcript) add(message monitor.Message) {
	message.ID.At = Began + monitor.Cursor(len(t.own))
	t.own, t.streaming = append(t.own, message), nil
	t.turnSize += messageOverhead + len(message.Text)
	t.version++
}

func (t *transcript) prompt(message Message, now time.Time) {
	t.settle()
	text := message.Text
	for _, attachment := range message.Attachments {
		text += "\n[" + attachment.Name() + "]"
	}
	t.add(monitor.Message{Role: monitor.RoleUser, Text: strings.TrimSpace(plain.Text(text)), Time: now})
	t.turnSize, t.lastReply = 0, ""
}

func (t *transcript) notice(text string, now time.Time) {
	t.add(monitor.Message{Role: monitor.RoleNotice, Text: plain.Text(text), Time: now})
}

func (t *transcript) stream(role monitor.Role, chunk acp.Update, now time.Time) {
	if t.streaming == nil || t.own[len(t.own)-1].Role != role || chunk.MessageID != "" && chunk.MessageID != t.streaming.id {
		if role == monitor.RoleUser {
			t.settle()
		}
		t.add(monitor.Message{Role: role, Time: now})
		t.streaming = &stream{id: strings.Clone(chunk.MessageID)}
	}
	text := plain.Text(chunk.Text)
	t.turnSize += len(text)
	t.version++
	for {
		open := t.streaming
		text = open.take(text)
		t.own[len(t.own)-1].Text = open.text.String()
		if text == "" {
			break
		}
		t.add(monitor.Message{Role: role, Time: now, Continues: true})
		t.streaming = &stream{id: open.id}
	}
	if role == monitor.RoleAssistant {
		t.lastReply = t.streaming.text.String()
	}
}

func (t *transcript) tool(call acp.ToolCall, now time.Time) {
	i, known := t.calls[call.ID]
	if !known {
		if i = len(t.own); t.calls == nil {
			t.calls = map[string]int{}
		}
		t.calls[strings.Clone(call.ID)] = i
		t.running, t.tools = append(t.running, i), append(t.tools[max(0, len(t.tools)+1-monitor.MaxTools):], i)
		op := monitor.ToolOp{ID: line(call.ID), Name: "tool", Status: monitor.ToolRunning, Started: now}
		t.add(monitor.Message{Role: monitor.RoleTool, Time: now, Tool: op})
		t.turnSize += len(call.ID)
	}
	op := &t.own[i].Tool
	t.turnSize -= len(op.Input) + len(op.Result)
	op.Name = cmp.Or(line(call.Name), line(call.Kind), op.Name)
	op.Intent = cmp.Or(line(call.Intent()), op.Intent)
	op.Input = cmp.Or(excerpt(call.Subject()), op.Input)
	if op.Result = cmp.Or(excerpt(call.Output), op.Result); call.Ended() {
		op.Result = cmp.Or(op.Result, excerpt(call.Text))
		op.Status, op.Ended = monitor.StatusOf(call.Failed()), now
		if at, running := slices.BinarySearch(t.running, i); running {
			t.running = slices.Delete(t.running, at, at+1)
		}
	}
	t.turnSize += len(op.Input) + len(op.Result)
	t.version++
}

// settle closes what a turn has left open. Ids of calls may be used again after it.
func (t *transcript) settle() {
	for _, i := range t.running {
		t.own[i].Tool.Status = monitor.ToolUnknown
	}
	t.streaming, t.calls, t.running = nil, nil, nil
	t.version++
}

// reply is the end of the agent's latest text in this turn.
func (t *transcript) reply() string {
	const size = 600
	if len(t.lastReply) <= size {
		return strings.TrimSpace(t.lastReply)
	}
	return "…" + strings.TrimSpace(strings.ToValidUTF8(t.lastReply[len(t.lastReply)-size:], ""))
}

func (t *transcript) latestTools() []monitor.ToolOp {
	const size = 600
	var ops []monitor.ToolOp
	for _, i := range t.tools {
		op := t.own[i].Tool
		op.Input, op.Result = cut(op.Input, size), cut(op.Result, size)
		ops = append(ops, op)
	}
	return ops
}

func line(text string) string { return strings.Clone(plain.Line(text, lineLength)) }

func excerpt(text string) string { return strings.Clone(plain.Text(cut(text, maxToolText))) }

func cut(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
