package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/monitor"
)

// parseItem reads the model's own view of the conversation, whose user messages are mostly injected context.
func (p *parser) parseItem(item gjson.Result, out *monitor.Emitter) {
	switch item.Get("type").Str {
	case "message":
		if item.Get("role").Str == "assistant" {
			out.Say(monitor.KindReply, monitor.ContentText(item.Get("content")))
		}
	case "reasoning":
		out.Say(monitor.KindThinking, monitor.ContentText(item.Get("summary")))
	case "function_call":
		p.emitCall(item.Get("call_id").Str, item.Get("name").Str, gjson.Parse(item.Get("arguments").Str), out)
	case "custom_tool_call":
		id, name, source := item.Get("call_id").Str, item.Get("name").Str, item.Get("input").Str
		if tool, arguments, found := scriptCall(source); found && name == "exec" {
			p.emitCall(id, tool, arguments, out)
		} else {
			out.Emit(monitor.Event{Kind: monitor.KindToolCall, Tool: monitor.ToolOp{ID: id, Name: name, Input: source}})
		}
	case "function_call_output", "custom_tool_call_output":
		if out.Wants(monitor.KindToolResult) {
			status, output := readOutput(item.Get("output"))
			out.Result(item.Get("call_id").Str, status, output)
		}
	}
}

func (p *parser) emitCall(id, name string, arguments gjson.Result, out *monitor.Emitter) {
	out.Call(monitor.KindToolCall, id, name, arguments)
	switch {
	case name == "update_plan":
		out.Todos(arguments.Get("plan"), "step")
	case name == "request_user_input":
		out.Ask(id, arguments)
	case arguments.Get("sandbox_permissions").Str == "require_escalated" && !p.reviewed:
		out.Emit(monitor.Event{Kind: monitor.KindAsk, ID: id, Unsure: true})
	}
}

// scriptCall finds the last tool call in a code-mode script, such as `await tools.exec_command({"cmd": "ls"})`.
// Arguments that are not plain JSON cannot be known without running the script.
func scriptCall(source string) (name string, arguments gjson.Result, found bool) {
	const prefix = "await tools."
	start := strings.LastIndex(source, prefix)
	if start < 0 {
		return "", gjson.Result{}, false
	}
	name, rest, _ := strings.Cut(source[start+len(prefix):], "(")
	arguments = gjson.Get("["+rest, "0")
	return name, arguments, arguments.IsObject() && gjson.Valid(arguments.Raw)
}

// readOutput separates a result from Codex's own heading, which holds the exit code.
func readOutput(output gjson.Result) (monitor.ToolStatus, string) {
	text := monitor.ContentText(output)
	heading, body, hasHeading := strings.Cut(text, "Output:\n")
	if !hasHeading {
		heading, body = "", text
	}
	status := monitor.ToolUnknown
	for line := range strings.Lines(heading) {
		for _, prefix := range []string{"Process exited with code ", "Exit code: "} {
			if code, found := strings.CutPrefix(line, prefix); found {
				status = monitor.StatusOf(strings.TrimSpace(code) != "0")
			}
		}
	}
	if strings.HasPrefix(heading, "Script failed") {
		return monitor.ToolFailed, body
	}
	// A script prints its command's result as JSON, and so did old versions.
	if result := gjson.Parse(body); status == monitor.ToolUnknown && result.IsObject() {
		if code := cmp.Or(result.Get("exit_code").Raw, result.Get("metadata.exit_code").Raw); code != "" && code != "null" {
			return monitor.StatusOf(code != "0"), result.Get("output").Str
		}
	}
	return status, body
}
