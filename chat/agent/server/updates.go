package server

import (
	"cmp"
	"strconv"
	"strings"

	"agentik/chat/agent"
	"agentik/internal/plain"
)

var toolKinds = map[string]string{
	"read": "read", "list": "read", "write": "edit", "edit": "edit", "update": "edit",
	"glob": "search", "find": "search", "grep": "search", "bash": "execute", "webfetch": "fetch",
}

func (s *session) update(kind string, fields object) {
	fields["sessionUpdate"] = kind
	s.server.send(object{"method": "session/update", "params": object{"sessionId": s.id, "update": fields}})
}

func (s *session) chunk(kind string, block object) {
	s.update(kind+"_chunk", object{"content": block, "messageId": kind + "-" + strconv.Itoa(s.messages)})
}

func text(words string) object { return object{"type": "text", "text": words} }

// notice goes as a thought, which clients keep apart from the reply.
func (s *session) notice(words string) {
	s.messages++
	s.chunk("agent_thought", text(words))
	s.messages++
}

func (s *session) report(event agent.Event) {
	switch event := event.(type) {
	case agent.TextDelta:
		s.chunk("agent_message", text(event.Text))
	case agent.ThinkingDelta:
		s.chunk("agent_thought", text(event.Text))
	case agent.Replied:
		s.messages++
		if used := event.Message.Usage.Total(); used > 0 {
			s.update("usage_update", object{"used": used, "size": s.Model().Context})
		}
	case agent.Retrying:
		s.notice(event.Notice())
	case agent.Compacted:
		s.notice(event.Notice())
	default:
		s.reportTool(event)
	}
}

// reportTool also shows the calls of subagents, to which their requests refer.
func (s *session) reportTool(event agent.Event) {
	switch event := event.(type) {
	case agent.ToolStarted:
		call := describe(event.Call)
		call["status"] = "in_progress"
		s.update("tool_call", call)
	case agent.ToolEnded:
		status := "completed"
		if event.Result.Failed {
			status = "failed"
		}
		output := []object{{"type": "content", "content": text(event.Result.Output)}}
		s.update("tool_call_update", object{"toolCallId": event.Call.ID, "status": status, "content": output})
	case agent.Delegated:
		s.reportTool(event.Event)
	}
}

func describe(call agent.Block) object {
	return object{
		"toolCallId": call.ID, "name": call.Name, "kind": cmp.Or(toolKinds[call.Name], "other"),
		"title": plain.Line(cmp.Or(call.Subject(), call.Name), 200), "rawInput": call.Arguments,
	}
}

// diffOf sends only the changed part of a large file, since clients limit the size of a request.
func diffOf(change agent.Change) object {
	const large, around = 256 << 10, 3
	old, fresh := change.Old, change.New
	if len(old) > large {
		before, after := strings.SplitAfter(old, "\n"), strings.SplitAfter(fresh, "\n")
		shortest, head, tail := min(len(before), len(after)), 0, 0
		for head < shortest && before[head] == after[head] {
			head++
		}
		for head+tail < shortest && before[len(before)-1-tail] == after[len(after)-1-tail] {
			tail++
		}
		head, tail = max(0, head-around), max(0, tail-around)
		old, fresh = strings.Join(before[head:len(before)-tail], ""), strings.Join(after[head:len(after)-tail], "")
	}
	diff := object{"type": "diff", "path": change.Path, "newText": fresh}
	if old != "" {
		diff["oldText"] = old
	}
	return diff
}

func (s *session) replay(message agent.Message) {
	defer func() { s.messages++ }()
	if message.Role == agent.ToolResult {
		s.report(agent.ToolEnded{Call: agent.Block{ID: message.ToolCallID}, Result: message.Result()})
		return
	}
	for _, block := range message.Content {
		switch {
		case block.Type == agent.ImageBlock:
			s.chunk("user_message", object{"type": "image", "data": block.Data, "mimeType": block.MimeType})
		case block.Type == agent.CallBlock:
			s.report(agent.ToolStarted{Call: block})
		case block.Type == agent.ThinkingBlock:
			s.report(agent.ThinkingDelta{Text: block.Thinking})
		case message.Role == agent.User:
			s.chunk("user_message", text(block.Text))
		default:
			s.report(agent.TextDelta{Text: block.Text})
		}
	}
}
