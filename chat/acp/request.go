package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"agentik/chat/inbox"
	"agentik/internal/plain"
)

const maxTitle = 300

// serve answers the agent's requests. Files and terminals are not offered, so it knows only three.
func (a *Agent) serve(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	switch method {
	case "session/request_permission":
		return object{"outcome": a.permit(ctx, gjson.ParseBytes(params))}, nil
	case "elicitation/create":
		return a.elicit(ctx, gjson.ParseBytes(params)), nil
	case "_agentik/steering":
		wanted := Wanted{All: gjson.GetBytes(params, "all").Bool(), FollowUps: gjson.GetBytes(params, "followUps").Bool()}
		return object{"prompts": a.client.Dequeue(ctx, wanted)}, nil
	default:
		return nil, sdk.NewMethodNotFound(method)
	}
}

func (a *Agent) permit(ctx context.Context, params gjson.Result) object {
	request := permissionRequest(a.tools.merge(params.Get("toolCall")), params.Get("options"))
	if len(request.Options) == 0 {
		a.client.Notice("A request for permission offered no options, and was cancelled.")
	} else if answer, err := a.client.Ask(ctx, request, false); err == nil && answer.Action == inbox.Choose {
		return object{"outcome": "selected", "optionId": answer.Option}
	}
	return object{"outcome": "cancelled"}
}

func permissionRequest(call ToolCall, options gjson.Result) inbox.Request {
	request := inbox.Request{Diffs: call.Diffs}
	for _, option := range options.Array() {
		id := option.Get("optionId").Str
		request.Options = append(request.Options, inbox.Option{
			ID: id, Label: cmp.Or(option.Get("name").Str, id), Kind: inbox.OptionKind(option.Get("kind").Str),
		})
	}
	switch command := call.input.Get("command"); {
	case command.IsArray():
		for _, arg := range command.Array() {
			request.Argv = append(request.Argv, arg.String())
		}
	case command.Str != "":
		request.Command = command.Str
	case call.Kind == "execute" && !call.input.Exists(): // Gemini CLI
		request.Command = call.Title
	}
	var body []string
	request.Title = cmp.Or(plain.Line(call.Title, maxTitle), plain.Line(call.Name, maxTitle), "Use a tool")
	switch {
	case request.Command != "" && call.Title == request.Command:
		request.Title = "Run a command"
	case call.Title != "" && request.Title != call.Title:
		body = append(body, call.Title)
	}
	if text := strings.TrimPrefix(call.Text, "$ "); text != "" && text != request.Command {
		body = append(body, call.Text)
	}
	request.Body = strings.Join(append(body, unshownInput(call, request)...), "\n")
	return request
}

// unshownInput lists each argument of a call that the rest of the request does not show.
func unshownInput(call ToolCall, request inbox.Request) []string {
	shown := map[string]bool{"": true, request.Command: true, call.Text: true}
	for _, diff := range request.Diffs {
		shown[diff.Path], shown[diff.Old], shown[diff.New] = true, true, true
	}
	var lines []string
	call.input.ForEach(func(key, value gjson.Result) bool {
		if !shown[value.String()] && (key.Str != "command" || request.Argv == nil) {
			lines = append(lines, cmp.Or(key.Str, "input")+": "+value.String())
		}
		return true
	})
	return lines
}

func (a *Agent) elicit(ctx context.Context, params gjson.Result) object {
	request, err := formRequest(params)
	if err != nil {
		a.client.Notice("A question was declined, since " + plain.Line(err.Error(), maxTitle) + ": " + request.Title)
		return object{"action": "decline"}
	}
	answer, err := a.client.Ask(ctx, request, params.Get("_meta.codex.delivery").Str == "async")
	switch {
	case err == nil && answer.Action == inbox.Submit:
		return object{"action": "accept", "content": formContent(request.Fields, answer.Values)}
	case err == nil && answer.Action == inbox.Decline:
		return object{"action": "decline"}
	default:
		return object{"action": "cancel"}
	}
}
