package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentik/chat/tick"
	"agentik/internal/plain"
)

// elicitation says whether the agent's own interface asks too.
type elicitation string

const (
	elicitAuto elicitation = "auto"
	elicitOff  elicitation = "off"
	elicitOnly elicitation = "only"
)

const choiceField = "choiceId"

// way is one place where the user can answer. With an error, the question could not be put there.
type way func(context.Context) (*mcp.CallToolResult, error)

func (s server) ask(
	ctx context.Context, call *mcp.CallToolRequest, args requestArgs, sort tick.Type, choices tick.Choices,
) (*mcp.CallToolResult, error) {
	sender, senderErr := args.identify(call)
	timeout, timeoutErr := tick.ParseTimeout(cmp.Or(args.Timeout, tick.DefaultTimeout))
	request := tick.Request{Type: sort, Title: args.Title, Body: args.Body, Command: args.Command, Choices: choices}
	if err := cmp.Or(senderErr, timeoutErr, request.Fits()); err != nil {
		return nil, err
	}
	var ways []way
	if args.Local != elicitOnly {
		ways = append(ways, func(ctx context.Context) (*mcp.CallToolResult, error) {
			asked := request
			err := asked.Ask(ctx, s.desk, sender, timeout, func() {})
			choice := cmp.Or(asked.Response.Choice, "no answer")
			return result(asked.Approved(), "Request %s is %s: %s", asked.ID, asked.Standing, choice), err
		})
	}
	if args.Local != elicitOff && canElicit(call.Session) {
		ways = append(ways, func(ctx context.Context) (*mcp.CallToolResult, error) {
			return elicit(ctx, call.Session, request, timeout)
		})
	}
	if len(ways) == 0 {
		return nil, errors.New(`localElicitation is "only", and this client does not offer form elicitation`)
	}
	return first(ctx, ways)
}

// first returns the first answer, once the other ways have been withdrawn.
func first(ctx context.Context, ways []way) (answer *mcp.CallToolResult, err error) {
	type reply struct {
		answer *mcp.CallToolResult
		err    error
	}
	ctx, withdraw := context.WithCancel(ctx)
	defer withdraw()
	replies := make(chan reply)
	for _, ask := range ways {
		go func() {
			answer, err := ask(ctx)
			replies <- reply{answer, err}
		}()
	}
	for range ways {
		if next := <-replies; next.err != nil {
			err = errors.Join(err, next.err)
		} else if answer == nil {
			answer = next.answer
			withdraw()
		}
	}
	if answer != nil {
		return answer, nil
	}
	return nil, fmt.Errorf("nothing was approved: %w", err)
}

func canElicit(session *mcp.ServerSession) bool {
	host := session.InitializeParams()
	if host == nil || host.Capabilities == nil || host.Capabilities.Elicitation == nil {
		return false
	}
	modes := host.Capabilities.Elicitation
	return modes.Form != nil || modes.URL == nil // naming no mode means forms
}

func elicit(ctx context.Context, session *mcp.ServerSession, request tick.Request, timeout time.Duration) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	field := &jsonschema.Schema{Type: "string", Title: "Choice"}
	var labels []string
	for _, choice := range request.Choices {
		field.Enum, labels = append(field.Enum, choice.ID), append(labels, plain.Visible(choice.Label))
	}
	field.Extra = map[string]any{"enumNames": labels}
	parts := slices.DeleteFunc([]string{request.Title, request.Body, request.Command}, func(part string) bool { return part == "" })
	reply, err := session.Elicit(ctx, &mcp.ElicitParams{
		Message:         plain.Visible(strings.Join(parts, "\n\n")),
		RequestedSchema: object(properties{choiceField: field}, choiceField),
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("the agent's own prompt timed out")
	} else if err != nil {
		return nil, err
	}
	if reply.Action != "accept" {
		return result(false, "Local MCP elicitation was not accepted: %s", reply.Action), nil
	}
	id, _ := reply.Content[choiceField].(string)
	choice := request.Choices.Find(id)
	if choice == nil {
		return nil, errors.New("the agent's own prompt gave none of the choices")
	}
	return result(!choice.Kind.Denies(), "Local MCP elicitation accepted: %s (%s)", choice.ID, choice.Label), nil
}
