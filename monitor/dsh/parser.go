package dsh

import (
	"cmp"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/journal"
)

// The session log, as it is by default and with compression switched off.
var (
	Format      = monitor.Format{Framing: frames{}, Head: 1, NewParser: newParser}
	PlainFormat = monitor.Format{Framing: journal.Lines{}, Head: 1, NewParser: newParser}
)

func newParser() monitor.Parser { return new(parser) }

type parser struct {
	SeedLength int64 // how many leading events were inherited, in formats 0 and 1
}

// Parse implements monitor.Parser.
func (p *parser) Parse(record string, out *monitor.Emitter) {
	event := gjson.Parse(record)
	kind, data := event.Get("type").Str, event.Get("data")
	if kind == "session" {
		p.parseHeader(event, out)
		return
	}
	// Chunks are packed several to a row, so the sequence number counts events where rows do not.
	inherited := event.Get("seq").Exists() && event.Get("seq").Int() < p.SeedLength
	out.Time = monitor.Timestamp(event.Get("time"))
	switch kind {
	case "session/end-seed":
		if data.Get("inherited").Bool() {
			out.Emit(monitor.Event{Kind: monitor.KindSeedEnd})
		}
	case "session/title":
		out.Header(monitor.Header{Title: data.Get("title").Str})
	case "turn/start":
		out.Turn(monitor.TurnOpen)
	case "turn/end":
		endTurn(data.Get("reason"), out)
	case "user/message":
		if data.Get("source.kind").Str == "user" {
			out.Say(monitor.KindPrompt, monitor.ContentText(data.Get("content")))
		}
	case "assistant/message":
		parseReply(data, inherited, out)
	case "tool/call":
		out.Call(monitor.KindToolCall, data.Get("callId").Str, data.Get("name").Str, gjson.Parse(data.Get("arguments").Str))
	case "tool/result":
		for _, result := range monitor.Items(data.Get("message.content")) {
			out.Result(result.Get("toolCallId").Str, monitor.StatusOf(result.Get("isError").Bool()), monitor.ContentText(result.Get("content")))
		}
	case "approval/asked":
		question := monitor.Approval(monitor.ToolOp{Name: data.Get("toolName").Str, Input: data.Get("reason").Str})
		out.Emit(monitor.Event{Kind: monitor.KindAsk, ID: data.Get("id").String(), Question: question})
	case "approval/decided":
		out.Emit(monitor.Event{Kind: monitor.KindAnswer, ID: data.Get("id").String()})
	case "todo/write":
		out.Todos(data.Get("todos"), "content")
	}
}

func (p *parser) parseHeader(header gjson.Result, out *monitor.Emitter) {
	p.SeedLength = monitor.Count(header.Get("seedLength"))
	facts := monitor.Header{ID: header.Get("id").Str, Cwd: header.Get("cwd").Str, Started: monitor.Timestamp(header.Get("createdAt"))}
	if header.Get("origin").Str == "subagent" {
		facts.Parent = header.Get("parentSession").Str
	} else {
		facts.ForkedFrom = header.Get("parentSession").Str
	}
	out.Header(facts)
}

func parseReply(data gjson.Result, inherited bool, out *monitor.Emitter) {
	usage := data.Get("usage")
	out.Usage(monitor.Usage{
		CallID: data.Get("message.id").Str, Model: data.Get("message.source.model").Str, Inherited: inherited,
		Tokens: monitor.Tokens{
			Input:      monitor.Count(usage.Get("inputTokens")),
			Output:     monitor.Count(usage.Get("outputTokens")),
			CacheRead:  monitor.Count(usage.Get("cacheReadTokens")),
			CacheWrite: monitor.Count(usage.Get("cacheWriteTokens")),
		},
	})
	for _, block := range monitor.Items(data.Get("message.content")) {
		switch block.Get("type").Str {
		case "text":
			out.Say(monitor.KindReply, block.Get("text").Str)
		case "reasoning":
			out.Say(monitor.KindThinking, block.Get("text").Str)
		}
	}
}

// endTurn counts "blocked" and "max-tokens" as finished turns: neither awaits an answer.
func endTurn(reason gjson.Result, out *monitor.Emitter) {
	switch reason.Get("kind").Str {
	case "aborted":
		out.Turn(monitor.TurnCancelled)
	case "error", "interrupted":
		out.Fail(cmp.Or(reason.Get("error.message").Str, reason.Get("error.code").String()), monitor.Limit{})
	default:
		out.Turn(monitor.TurnCompleted)
	}
}
