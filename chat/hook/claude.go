// Package hook mirrors a terminal session's prompts in the panel. It gives a decision only when the
// user made one there: in every other case it is silent, and the terminal's prompt decides.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentik/chat/desk"
	"agentik/chat/inbox"
	"agentik/internal/plain"
	"agentik/monitor"
)

// ClaudeName is the subcommand of `agentik hook` that Claude Code runs.
const ClaudeName = "claude-permission-request"

const (
	permissionEvent = "PermissionRequest"
	maxInput        = 4 << 20
	maxTitle        = 200
)

type behavior string

const (
	allow behavior = "allow"
	deny  behavior = "deny"
)

type decision struct {
	Behavior behavior                   `json:"behavior"`
	Message  string                     `json:"message,omitempty"`
	Input    map[string]json.RawMessage `json:"updatedInput,omitempty"`
}

var refusal = decision{Behavior: deny, Message: "The user refused this in Agentik."}

// prompt is a request, and what each answer to it means.
type prompt struct {
	request inbox.Request
	decide  func(inbox.Answer) decision
}

// Claude serves one PermissionRequest of Claude Code.
func Claude(ctx context.Context, client desk.Client, timeout time.Duration, in io.Reader, out io.Writer) error {
	var event struct {
		Name     string          `json:"hook_event_name"`
		Session  string          `json:"session_id"`
		Subagent string          `json:"agent_id"`
		Cwd      string          `json:"cwd"`
		Tool     string          `json:"tool_name"`
		Input    json.RawMessage `json:"tool_input"`
	}
	if err := json.NewDecoder(io.LimitReader(in, maxInput)).Decode(&event); err != nil {
		return fmt.Errorf("the hook's input is not a JSON object of at most %d MiB: %w", maxInput>>20, err)
	}
	input := gjson.ParseBytes(event.Input)
	asked, mirrored := promptOf(event.Tool, input)
	// For a subagent, as before any tool, Claude Code shows its own prompt only once the hook has ended.
	holdsUpTerminal := event.Subagent != "" || cmp.Or(event.Name, permissionEvent) != permissionEvent
	if holdsUpTerminal || !mirrored {
		return nil
	}
	sender := desk.Sender{Session: "claude_" + event.Session, Client: string(monitor.Claude), Cwd: event.Cwd}
	asking := desk.Asking{Sender: sender, Request: asked.request, Timeout: timeout, Mirror: true, Call: desk.CallOf(event.Tool, input)}
	outcome, err := client.Ask(ctx, asking, func(inbox.ID) {})
	if ctx.Err() != nil {
		return nil // Claude Code ends the hook when the user says No
	}
	if err != nil || outcome.Ending != desk.Answered || outcome.Answer.Action == inbox.Cancel {
		return err
	}
	type output struct {
		Event    string   `json:"hookEventName"`
		Decision decision `json:"decision"`
	}
	return json.NewEncoder(out).Encode(map[string]output{"hookSpecificOutput": {permissionEvent, asked.decide(outcome.Answer)}})
}

func promptOf(tool string, input gjson.Result) (asked prompt, mirrored bool) {
	switch {
	case tool == "" || !input.IsObject():
		return prompt{}, false
	case tool == "ExitPlanMode":
		return prompt{}, false // its prompt also picks a permission mode, which Agentik never does
	case tool == "AskUserQuestion":
		return questionsOf(input)
	default:
		return permissionOf(tool, input), true
	}
}

// permissionOf shows the whole of a tool's input, with a command or a change in its own block.
func permissionOf(tool string, input gjson.Result) prompt {
	shown := map[string]bool{}
	take := func(name string) string {
		shown[name] = input.Get(name).Type == gjson.String
		return input.Get(name).Str
	}
	request := inbox.Request{Options: []inbox.Option{
		{ID: string(allow), Label: "Allow", Kind: inbox.AllowOnce},
		{ID: string(deny), Label: "Deny", Kind: inbox.RejectOnce},
	}}
	switch tool {
	case "Bash":
		request.Command = take("command")
	case "Edit":
		request.Diffs = []inbox.Diff{{Path: take("file_path"), Old: take("old_string"), New: take("new_string")}}
	case "Write":
		request.Diffs = []inbox.Diff{{Path: take("file_path"), New: take("content")}}
		request.Body = "This replaces the whole file, if there is one.\n"
	}
	subject := cmp.Or(input.Get("file_path").Str, input.Get("url").Str, input.Get("description").Str)
	request.Title = plain.Line(strings.TrimSuffix(tool+": "+subject, ": "), maxTitle)
	shown["description"] = request.Title == tool+": "+input.Get("description").Str
	var body strings.Builder
	for name, value := range input.ForEach {
		if !shown[name.Str] {
			fmt.Fprintf(&body, "%s: %s\n", name.Str, cmp.Or(value.Str, value.Raw))
		}
	}
	request.Body = strings.TrimSuffix(request.Body+body.String(), "\n")
	return prompt{request, func(answer inbox.Answer) decision {
		if answer.Action == inbox.Choose && answer.Option == string(allow) {
			return decision{Behavior: allow}
		}
		return refusal
	}}
}
