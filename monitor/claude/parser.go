package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/journal"
)

// Format is Claude Code's transcript.
var Format = monitor.Format{Framing: journal.Lines{}, NewParser: func() monitor.Parser { return new(parser) }}

type parser struct {
	SawRequest bool // a fork's copied rows come before its first request
	SawCwd     bool
	Named      bool // the user's own title outranks later automatic ones
}

// row holds a record's top-level fields, found in one pass.
type row struct {
	kind, sessionID, writtenBy, agentID, cwd, branch string
	message, origin, forkedFrom, quota, apiError     gjson.Result
	hasRequestRef, isInjected, isAPIError            bool
}

func readRow(record string, out *monitor.Emitter) row {
	var r row
	for key, value := range gjson.Parse(record).ForEach {
		switch key.Str {
		case "type":
			r.kind = value.Str
		case "timestamp":
			out.Time = monitor.Timestamp(value)
		case "sessionId":
			r.sessionID = value.Str
		case "session_id":
			r.writtenBy = value.Str
		case "agentId":
			r.agentID = value.Str
		case "cwd":
			r.cwd = value.Str
		case "gitBranch":
			r.branch = value.Str
		case "message":
			r.message = value
		case "origin":
			r.origin = value
		case "forkedFrom":
			r.forkedFrom = value
		case "quotaLimits":
			r.quota = value
		case "error":
			r.apiError = value
		case "requestRef":
			r.hasRequestRef = true
		case "isMeta", "isCompactSummary":
			r.isInjected = r.isInjected || value.Bool()
		case "isApiErrorMessage":
			r.isAPIError = value.Bool()
		}
	}
	return r
}

// bookkeeping rows are most of a transcript's bytes, and can be told from how they begin.
func isBookkeeping(record string) bool {
	return strings.HasPrefix(record, `{"type":"api-request-`) || strings.HasPrefix(record, `{"type":"file-history-`)
}

func isUnwanted(record string, out *monitor.Emitter) bool {
	switch {
	case out.WantsWork():
		return false
	case !out.WantsConversation():
		return monitor.Opens(record, 256, `"type":"user"`)
	default:
		return monitor.Opens(record, 256, `"type":"user"`) && monitor.Opens(record, 768, `"type":"tool_result"`)
	}
}

// Parse implements monitor.Parser.
func (p *parser) Parse(record string, out *monitor.Emitter) {
	if isBookkeeping(record) || p.SawCwd && isUnwanted(record, out) {
		return
	}
	r := readRow(record, out)
	if r.cwd != "" {
		p.SawCwd = true
		header := monitor.Header{ID: cmp.Or(r.agentID, r.sessionID), Cwd: r.cwd, Branch: r.branch}
		if r.agentID != "" {
			header.Parent = r.sessionID
		}
		if header.Branch == "HEAD" { // detached, or no repository
			header.Branch = ""
		}
		out.Header(header)
	}
	switch r.kind {
	case "user":
		parseUser(&r, out)
	case "assistant":
		p.parseAssistant(&r, out)
	case "api-request":
		p.SawRequest = true
		if source := gjson.Get(record, "querySource").Str; !isSideCall(source) {
			out.Header(monitor.Header{Model: gjson.Get(record, "params.model").Str})
		}
	case "call-started":
		call := gjson.Parse(record)
		emitCall(monitor.KindToolStart, call.Get("toolUseId").Str, call, out)
	case "system":
		parseSystem(gjson.Parse(record), out)
	case "custom-title":
		p.Named = true
		out.Header(monitor.Header{Title: gjson.Get(record, "customTitle").Str})
	case "ai-title":
		if !p.Named {
			out.Header(monitor.Header{Title: gjson.Get(record, "aiTitle").Str})
		}
	case "cost-state":
		out.Emit(monitor.Event{Kind: monitor.KindExit, Turn: monitor.TurnCancelled})
	}
}

func isSideCall(source string) bool {
	return !strings.HasPrefix(source, "repl_main_thread") && !strings.HasPrefix(source, "agent:") && source != "sdk"
}

func parseSystem(record gjson.Result, out *monitor.Emitter) {
	switch record.Get("subtype").Str {
	case "turn_duration":
		out.Turn(monitor.TurnCompleted)
	case "compact_boundary":
		out.Compacted(monitor.Count(record.Get("compactMetadata.postTokens")))
	}
}

func parseUser(r *row, out *monitor.Emitter) {
	if r.isInjected || !out.WantsConversation() {
		return
	}
	content := r.message.Get("content")
	answersCall := false
	for _, block := range monitor.Items(content) {
		if block.Get("type").Str == "tool_result" {
			answersCall = true
			if out.Wants(monitor.KindToolResult) {
				status := monitor.StatusOf(block.Get("is_error").Bool())
				out.Result(block.Get("tool_use_id").Str, status, monitor.ContentText(block.Get("content")))
			}
		}
	}
	if !content.Exists() {
		return
	}
	text := monitor.ContentText(content)
	switch {
	case strings.HasPrefix(text, "[Request interrupted by user"):
		out.Turn(monitor.TurnCancelled)
	case answersCall:
	case r.origin.Get("kind").Str == "task-notification" || strings.HasPrefix(text, "<task-notification>"):
		out.Turn(monitor.TurnOpen)
	case strings.HasPrefix(text, "<command-message>"): // a skill or custom command, which the model answers
		out.Say(monitor.KindPrompt, strings.TrimSpace(tagged(text, "command-name")+" "+tagged(text, "command-args")))
	case strings.HasPrefix(text, "<command-name>"), strings.HasPrefix(text, "<local-command-"), strings.HasPrefix(text, "<bash-"):
	default:
		out.Say(monitor.KindPrompt, text)
	}
}

func tagged(text, tag string) string {
	_, after, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(after, "</"+tag+">")
	return inside
}

func (p *parser) parseAssistant(r *row, out *monitor.Emitter) {
	var id, model, stop string
	var content, usage gjson.Result
	for key, value := range r.message.ForEach {
		switch key.Str {
		case "id":
			id = value.Str
		case "model":
			model = value.Str
		case "stop_reason":
			stop = value.Str
		case "content":
			content = value
		case "usage":
			usage = value
		}
	}
	if r.isAPIError {
		limit := monitor.Limit{Reached: r.apiError.Str == "rate_limit", Resets: monitor.Timestamp(r.quota.Get("resetsAt"))}
		if !limit.Reached {
			limit = monitor.Limit{}
		}
		out.Fail(monitor.ContentText(content), limit)
		return
	}
	if model == "<synthetic>" || !content.Exists() {
		return
	}
	source := p.copiedFrom(r)
	if source != "" {
		out.Header(monitor.Header{ForkedFrom: source})
	}
	if usage.IsObject() {
		out.Usage(monitor.Usage{CallID: id, Model: model, Tokens: readTokens(usage), Inherited: source != ""})
	}
	if !out.WantsConversation() {
		return
	}
	out.Turn(monitor.TurnOpen)
	for _, block := range monitor.Items(content) {
		switch block.Get("type").Str {
		case "text":
			out.Say(monitor.KindReply, block.Get("text").Str)
		case "thinking":
			out.Say(monitor.KindThinking, block.Get("thinking").Str)
		case "tool_use":
			emitCall(monitor.KindToolCall, block.Get("id").Str, block, out)
		}
	}
	if stop != "" && stop != "tool_use" && stop != "pause_turn" {
		out.Turn(monitor.TurnCompleted)
	}
}

// copiedFrom returns the session that a fork copied a row from. After /clear the snake-case
// id is stale too, but there the row follows a request of this file's own.
func (p *parser) copiedFrom(r *row) string {
	if source := r.forkedFrom.Get("sessionId").Str; source != "" {
		return source
	}
	if r.hasRequestRef && !p.SawRequest && r.writtenBy != r.sessionID {
		return r.writtenBy
	}
	return ""
}

func readTokens(usage gjson.Result) monitor.Tokens {
	var tokens monitor.Tokens
	for key, value := range usage.ForEach {
		switch key.Str {
		case "input_tokens":
			tokens.Input = monitor.Count(value)
		case "output_tokens":
			tokens.Output = monitor.Count(value)
		case "cache_read_input_tokens":
			tokens.CacheRead = monitor.Count(value)
		case "cache_creation_input_tokens":
			tokens.CacheWrite = monitor.Count(value)
		}
	}
	return tokens
}

func emitCall(kind monitor.Kind, id string, call gjson.Result, out *monitor.Emitter) {
	name, input := call.Get("name").Str, call.Get("input")
	out.Call(kind, id, name, input)
	switch name {
	case "TodoWrite":
		out.Todos(input.Get("todos"), "content")
	case "AskUserQuestion":
		out.Ask(id, input)
	}
}
