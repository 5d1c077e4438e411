package acp

import (
	"cmp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"agentik/chat/inbox"
)

// ToolCall is all that has been said of one call so far. Its strings may be large.
type ToolCall struct {
	ID, Name, Title, Kind, Status string

	Text   string // its content: a description before it ran, its result after
	Output string // what it printed, where that is reported apart
	Diffs  []inbox.Diff

	input gjson.Result
}

// Ended reports whether the call has succeeded or failed.
func (t ToolCall) Ended() bool { return t.Status == "completed" || t.Failed() }

// Failed reports whether the agent says that the call failed.
func (t ToolCall) Failed() bool { return t.Status == "failed" }

// Subject is the command, path or pattern that the call is about.
func (t ToolCall) Subject() string {
	for _, key := range []string{"command", "cmd", "file_path", "filePath", "path", "pattern", "query", "url"} {
		if value := t.input.Get(key); value.Exists() {
			return value.String()
		}
	}
	if len(t.Diffs) > 0 {
		return t.Diffs[0].Path
	}
	return ""
}

// Intent is what the call is for, in the agent's words.
func (t ToolCall) Intent() string { return cmp.Or(t.input.Get("description").Str, t.Title) }

// StartsSubagent reports whether the call hands its work to another agent.
func (t ToolCall) StartsSubagent() bool { return t.input.Get("subagent_type").Exists() }

// toolCalls merges the parts in which calls arrive: a stub, updates and a permission request, in any order.
type toolCalls struct {
	mu   sync.Mutex // guards open
	open map[string]ToolCall
}

const (
	maxOpenCalls = 256
	maxOutput    = 64 << 10
)

func (c *toolCalls) merge(part gjson.Result) ToolCall {
	c.mu.Lock()
	defer c.mu.Unlock()
	id := part.Get("toolCallId").Str
	call := c.open[id]
	call.ID = id
	call.Name = cmp.Or(part.Get("name").Str, part.Get("_meta.claudeCode.toolName").Str, call.Name)
	call.Title = cmp.Or(part.Get("title").Str, call.Title)
	call.Kind = cmp.Or(part.Get("kind").Str, call.Kind)
	call.Status = cmp.Or(part.Get("status").Str, call.Status)
	if input := part.Get("rawInput"); input.Type != gjson.Null && input.Raw != "{}" {
		call.input = input
	}
	if content := part.Get("content"); content.IsArray() {
		call.Text, call.Diffs = parseToolContent(content)
	}
	if clean := part.Get("rawOutput.content.0.text"); clean.Exists() { // omp repeats text in content
		call.Output = clean.Str
	} else if len(call.Output) < maxOutput { // codex-acp
		call.Output += part.Get("_meta.terminal_output_delta.data").Str
	}
	if c.open == nil || len(c.open) >= maxOpenCalls {
		c.open = map[string]ToolCall{}
	}
	if c.open[id] = call; call.Ended() {
		delete(c.open, id)
	}
	return call
}

func (c *toolCalls) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open = nil
}

func parseToolContent(content gjson.Result) (string, []inbox.Diff) {
	var texts []string
	var diffs []inbox.Diff
	for _, item := range content.Array() {
		if item.Get("type").Str == "diff" {
			diffs = append(diffs, inbox.Diff{Path: item.Get("path").Str, Old: item.Get("oldText").Str, New: item.Get("newText").Str})
		} else if text := contentText(item.Get("content")); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n"), diffs
}
