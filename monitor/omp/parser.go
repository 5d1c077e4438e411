package omp

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/journal"
)

// Format is the journal of Oh My Pi and of Pi.
var Format = monitor.Format{Framing: journal.Lines{}, Head: 2, NewParser: func() monitor.Parser { return new(parser) }}

type parser struct {
	ForkedAt  time.Time // entries up to here were copied, with their usage
	HasSlot   bool      // the first line holds the current title, and the header's is stale
	lastError string    // the id of the entry that failed the turn
}

// Parse implements monitor.Parser.
func (p *parser) Parse(record string, out *monitor.Emitter) {
	if !out.WantsWork() && (strings.HasPrefix(record, `{"type":"custom`) || monitor.Opens(record, 256, `"message":{"role":"toolResult"`)) {
		return
	}
	entry := gjson.Parse(record)
	var kind, id string
	var message gjson.Result
	for key, value := range entry.ForEach {
		switch key.Str {
		case "type":
			kind = value.Str
		case "id":
			id = value.Str
		case "timestamp":
			out.Time = monitor.Timestamp(value)
		case "message":
			if !out.Time.Before(p.ForkedAt) {
				p.ForkedAt = time.Time{} // all that follows is its own, even if the clock is set back
			}
			message = value
		}
	}
	switch kind {
	case "message":
		p.parseMessage(id, message, out)
	case "session":
		p.parseHeader(id, entry, out)
	case "title":
		p.HasSlot = true
		out.Header(monitor.Header{Title: entry.Get("title").Str, Dialect: monitor.OMP})
	case "title_change":
		out.Header(monitor.Header{Title: entry.Get("title").Str})
	case "session_info":
		out.Header(monitor.Header{Title: entry.Get("name").Str})
	case "model_change":
		if role := entry.Get("role").Str; role == "" || role == "default" {
			_, model, _ := strings.Cut(entry.Get("model").Str, "/")
			window := cmp.Or(monitor.Count(entry.Get("contextWindow")), monitor.NoContextSize) // only the built-in agent records it
			out.Header(monitor.Header{Model: cmp.Or(entry.Get("modelId").Str, model), ContextSize: window})
		}
	case "compaction":
		out.Compacted(monitor.Count(entry.Get("tokensAfter")))
	case "context_edit": // Pi strikes an error out before it tries again
		if target := entry.Get("targetId").Str; target != "" && target == p.lastError {
			out.Turn(monitor.TurnOpen)
		}
	case "custom", "custom_message":
		parseCustom(entry, out)
	}
}

func (p *parser) parseHeader(id string, entry gjson.Result, out *monitor.Emitter) {
	header := monitor.Header{ID: id, Cwd: entry.Get("cwd").Str}
	if !p.HasSlot {
		header.Title = entry.Get("title").Str
	}
	// For a subagent this names its parent; the source knows those by where they lie.
	if source := entry.Get("parentSession").Str; source != "" {
		header.ForkedFrom, p.ForkedAt = idFromPath(source), out.Time
	}
	out.Header(header)
}

// idFromPath returns the id in a journal's name, "<time>_<id>.jsonl". An id is returned as it is.
func idFromPath(path string) string {
	name, isJournal := strings.CutSuffix(filepath.Base(path), ".jsonl")
	if _, id, found := strings.Cut(name, "_"); found && isJournal {
		return id
	}
	return name
}

func parseCustom(entry gjson.Result, out *monitor.Emitter) {
	switch entry.Get("customType").Str {
	case "session_exit":
		turn := monitor.TurnFailed
		if kind := entry.Get("data.kind").Str; kind == "normal" || kind == "signal" {
			turn = monitor.TurnCancelled
		}
		out.Emit(monitor.Event{Kind: monitor.KindExit, Turn: turn})
	case "user_todo_edit":
		emitTodos(entry.Get("data"), out)
	case "async-result":
		for _, job := range monitor.Items(entry.Get("details.jobs")) {
			out.Emit(monitor.Event{Kind: monitor.KindJobEnd, ID: job.Get("jobId").Str})
		}
		out.Turn(monitor.TurnOpen)
	}
}

func emitTodos(plan gjson.Result, out *monitor.Emitter) {
	if plan.Get("phases").IsArray() {
		out.Todos(plan.Get("phases.#.tasks|@flatten"), "content")
	}
}

func (p *parser) parseMessage(id string, message gjson.Result, out *monitor.Emitter) {
	switch role := message.Get("role").Str; {
	case role == "assistant":
		p.parseAssistant(id, message, out)
	case !out.WantsConversation():
	case role == "user":
		out.Say(monitor.KindPrompt, monitor.ContentText(message.Get("content")))
	case role == "developer": // a reminder, after which the agent goes on
		out.Turn(monitor.TurnOpen)
	case role == "toolResult":
		parseResult(message, out)
	}
}

func (p *parser) parseAssistant(id string, message gjson.Result, out *monitor.Emitter) {
	var model string
	var usage gjson.Result
	for key, value := range message.ForEach {
		switch key.Str {
		case "model":
			model = value.Str
		case "usage":
			usage = value
		}
	}
	if usage.IsObject() {
		out.Usage(monitor.Usage{
			CallID: id,
			Model:  model,
			Tokens: monitor.Tokens{
				Input:      monitor.Count(usage.Get("input")),
				Output:     monitor.Count(usage.Get("output")),
				CacheRead:  monitor.Count(usage.Get("cacheRead")),
				CacheWrite: monitor.Count(usage.Get("cacheWrite")),
			},
			CostUSD:   usage.Get("cost.total").Num,
			Inherited: out.Time.Before(p.ForkedAt),
		})
	}
	if !out.WantsConversation() {
		return
	}
	out.Turn(monitor.TurnOpen)
	for _, block := range monitor.Items(message.Get("content")) {
		switch block.Get("type").Str {
		case "text":
			out.Say(monitor.KindReply, block.Get("text").Str)
		case "thinking":
			out.Say(monitor.KindThinking, block.Get("thinking").Str)
		case "toolCall":
			callID, name, arguments := block.Get("id").Str, block.Get("name").Str, block.Get("arguments")
			out.IntendedCall(callID, name, block.Get("intent").Str, arguments)
			if name == "ask" {
				out.Ask(callID, arguments)
			}
		}
	}
	switch message.Get("stopReason").Str {
	case "stop", "length":
		out.Turn(monitor.TurnCompleted)
	case "aborted":
		out.Turn(monitor.TurnCancelled)
	case "error":
		p.lastError = strings.Clone(id)
		const tooManyRequests = 429
		reason := message.Get("errorMessage").Str
		limited := message.Get("errorStatus").Int() == tooManyRequests || strings.HasPrefix(reason, "429")
		out.Fail(reason, monitor.Limit{Reached: limited})
	}
}

func parseResult(message gjson.Result, out *monitor.Emitter) {
	var callID, name string
	var content, details gjson.Result
	status := monitor.ToolUnknown
	for key, value := range message.ForEach {
		switch key.Str {
		case "toolCallId":
			callID = value.Str
		case "toolName":
			name = value.Str
		case "content":
			content = value
		case "details":
			details = value
		case "isError":
			status = monitor.StatusOf(value.Bool())
		}
	}
	if out.Wants(monitor.KindToolResult) {
		out.Result(callID, status, monitor.ContentText(content))
	}
	emitJobs(details, out)
	switch {
	case status == monitor.ToolFailed:
	case name == "todo" || name == "todo_write":
		emitTodos(details, out)
	case name == "yield": // how a subagent ends
		out.Turn(monitor.TurnCompleted)
	}
}

// emitJobs follows background jobs. One that the agent waits for or kills delivers no later result.
func emitJobs(details gjson.Result, out *monitor.Emitter) {
	if async := details.Get("async"); async.Get("state").Str == "running" {
		out.Emit(monitor.Event{Kind: monitor.KindJobStart, ID: async.Get("jobId").Str})
	}
	for _, list := range []string{"jobs", "proc.jobs", "proc.cancelled"} {
		for _, job := range monitor.Items(details.Get(list)) {
			if job.Get("status").Str != "running" {
				out.Emit(monitor.Event{Kind: monitor.KindJobEnd, ID: job.Get("id").Str})
			}
		}
	}
}
