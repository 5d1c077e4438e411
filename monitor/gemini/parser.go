package gemini

import (
	"cmp"
	"hash/crc32"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/journal"
)

// Format is Gemini CLI's chat file.
var Format = monitor.Format{Framing: journal.Lines{}, Head: 1, NewParser: newParser}

// OldFormat is the single JSON object that earlier versions wrote.
var OldFormat = monitor.Format{Framing: wholeDocument{}, Head: 1, NewParser: newParser}

func newParser() monitor.Parser { return new(parser) }

// parser remembers the latest message, since Gemini writes a message again each time it grows.
type parser struct {
	Subagent    bool
	LastID      string
	Said, Mused uint32 // checksums of its text and its thoughts
}

// Parse implements monitor.Parser. It goes by file order: edits of earlier messages would erase how a turn ended.
func (p *parser) Parse(record string, out *monitor.Emitter) {
	entry := gjson.Parse(record)
	out.Time = monitor.Timestamp(entry.Get("timestamp"))
	switch entry.Get("type").Str {
	case "user":
		parseUser(entry.Get("content"), out)
	case "gemini":
		p.parseReply(entry, out)
	case "error":
		reason := monitor.ContentText(entry.Get("content"))
		if strings.HasPrefix(reason, "[API Error") {
			limited := strings.Contains(reason, "RESOURCE_EXHAUSTED") || strings.Contains(reason, `"code":429`)
			out.Fail(reason, monitor.Limit{Reached: limited})
		}
	case "info":
		if strings.HasPrefix(monitor.ContentText(entry.Get("content")), "Request cancelled") {
			out.Turn(monitor.TurnCancelled)
		}
	case "":
		p.parseMetadata(entry, out)
	}
}

func (p *parser) parseMetadata(entry gjson.Result, out *monitor.Emitter) {
	if id := entry.Get("sessionId").Str; id != "" {
		p.Subagent = entry.Get("kind").Str == "subagent"
		out.Header(monitor.Header{ID: id, Started: monitor.Timestamp(entry.Get("startTime"))})
	}
	if summary := cmp.Or(entry.Get("summary").Str, entry.Get("$set.summary").Str); summary != "" && !p.Subagent {
		out.Header(monitor.Header{Title: summary})
	}
	// Over ACP this is all that a cancelled or a failed turn leaves. In the terminal an error follows.
	if entry.Get("$rewindTo").Exists() {
		out.Emit(monitor.Event{Kind: monitor.KindExit, Turn: monitor.TurnCancelled})
	}
}

func parseUser(content gjson.Result, out *monitor.Emitter) {
	text := monitor.ContentText(content)
	isResponse := content.Get("#(functionResponse)").Exists()
	if content.Exists() && !isResponse && !strings.HasPrefix(text, "<session_context>") {
		out.Say(monitor.KindPrompt, text)
	}
}

func (p *parser) parseReply(message gjson.Result, out *monitor.Emitter) {
	id := message.Get("id").Str
	if tokens := message.Get("tokens"); tokens.IsObject() {
		cached := monitor.Count(tokens.Get("cached"))
		out.Usage(monitor.Usage{CallID: id, Model: message.Get("model").Str, Tokens: monitor.Tokens{
			Input:     max(monitor.Count(tokens.Get("input"))-cached, 0) + monitor.Count(tokens.Get("tool")),
			Output:    monitor.Count(tokens.Get("output")) + monitor.Count(tokens.Get("thoughts")),
			CacheRead: cached,
		}})
	}
	if !out.WantsConversation() {
		return
	}
	calls := monitor.Items(message.Get("toolCalls"))
	// A cancelled call is written again after the notice that ended the turn.
	if id != p.LastID || len(calls) > 0 && calls[len(calls)-1].Get("status").Str != "cancelled" {
		out.Turn(monitor.TurnOpen)
	}
	if id != p.LastID {
		p.LastID, p.Said, p.Mused = strings.Clone(id), 0, 0
		// A call that the user rejected stays "scheduled" for ever; the next message shows that it is over.
		out.Emit(monitor.Event{Kind: monitor.KindStep})
	}
	text := monitor.ContentText(message.Get("content"))
	sayOnce(&p.Mused, monitor.KindThinking, monitor.ContentText(message.Get("thoughts.#.description")), out)
	sayOnce(&p.Said, monitor.KindReply, text, out)
	for _, call := range calls {
		parseCall(call, out)
	}
	if len(calls) == 0 && text != "" {
		out.Turn(monitor.TurnCompleted)
	}
}

func sayOnce(last *uint32, kind monitor.Kind, text string, out *monitor.Emitter) {
	if sum := crc32.ChecksumIEEE([]byte(text)); sum != *last {
		*last = sum
		out.Say(kind, text)
	}
}

func parseCall(call gjson.Result, out *monitor.Emitter) {
	id, name, arguments := call.Get("id").Str, call.Get("name").Str, call.Get("args")
	out.Call(monitor.KindToolCall, id, name, arguments)
	status := call.Get("status").Str
	if status != "success" && status != "error" && status != "cancelled" {
		switch name {
		case "ask_user":
			out.Ask(id, arguments)
		case "run_shell_command":
			out.Emit(monitor.Event{Kind: monitor.KindAsk, ID: id, Unsure: true})
		}
		return
	}
	out.Time = cmp.Or(monitor.Timestamp(call.Get("timestamp")), out.Time)
	response := call.Get("result.0.functionResponse.response")
	out.Result(id, monitor.StatusOf(status != "success"), cmp.Or(response.Get("output").Str, response.Get("error").Str))
	switch {
	case status != "success":
	case name == "write_todos":
		out.Todos(arguments.Get("todos"), "description")
	case name == "complete_task": // how a subagent ends
		out.Turn(monitor.TurnCompleted)
	}
}
