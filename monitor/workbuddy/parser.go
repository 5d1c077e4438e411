package workbuddy

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/journal"
)

// Format is WorkBuddy's transcript. It has no mark for an approval or an interrupt.
var Format = monitor.Format{Framing: journal.Lines{}, NewParser: func() monitor.Parser { return new(parser) }}

type parser struct{}

// Parse implements monitor.Parser.
func (parser) Parse(record string, out *monitor.Emitter) {
	row := gjson.Parse(record)
	out.Time = monitor.Timestamp(row.Get("timestamp"))
	out.Header(monitor.Header{ID: row.Get("sessionId").Str, Cwd: row.Get("cwd").Str})
	emitUsage(row.Get("providerData"), out)
	switch row.Get("type").Str {
	case "ai-title":
		out.Header(monitor.Header{Title: row.Get("aiTitle").Str})
	case "message":
		parseMessage(row.Get("role").Str, monitor.ContentText(row.Get("content")), out)
	case "function_call":
		out.Turn(monitor.TurnOpen)
		out.Call(monitor.KindToolCall, row.Get("callId").Str, row.Get("name").Str, gjson.Parse(row.Get("arguments").Str))
	case "function_call_result":
		out.Result(row.Get("callId").Str, resultStatus(row.Get("status").Str), row.Get("output.text").Str)
	}
}

func parseMessage(role, text string, out *monitor.Emitter) {
	switch role {
	case "user":
		if prompt := typedText(text); prompt != "" {
			out.Say(monitor.KindPrompt, prompt)
		}
	case "assistant":
		out.Turn(monitor.TurnOpen)
		out.Say(monitor.KindReply, text)
		out.Turn(monitor.TurnCompleted)
	}
}

// typedText takes the user's words out of the context that the app wraps them in.
func typedText(text string) string {
	if _, query, wrapped := strings.Cut(text, "<user_query>"); wrapped {
		query, _, _ = strings.Cut(query, "</user_query>")
		return strings.TrimSpace(query)
	}
	var typed strings.Builder
	for text != "" {
		var before string
		before, text, _ = strings.Cut(text, "<system-reminder")
		_, text, _ = strings.Cut(text, "</system-reminder>")
		typed.WriteString(before)
	}
	return strings.TrimSpace(typed.String())
}

func resultStatus(status string) monitor.ToolStatus {
	switch status {
	case "completed":
		return monitor.ToolSucceeded
	case "failed", "error":
		return monitor.ToolFailed
	default:
		return monitor.ToolUnknown
	}
}

func emitUsage(provider gjson.Result, out *monitor.Emitter) {
	usage := provider.Get("usage")
	if !usage.IsObject() {
		return
	}
	var cached int64
	for _, detail := range monitor.Items(usage.Get("inputTokensDetails")) {
		cached += monitor.Count(detail.Get("cached_tokens"))
	}
	out.Usage(monitor.Usage{
		CallID: provider.Get("messageId").Str,
		Model:  cmp.Or(provider.Get("requestModelName").Str, provider.Get("requestModelId").Str, provider.Get("model").Str),
		Tokens: monitor.Tokens{
			Input:     max(monitor.Count(usage.Get("inputTokens"))-cached, 0),
			Output:    monitor.Count(usage.Get("outputTokens")),
			CacheRead: cached,
		},
	})
}
