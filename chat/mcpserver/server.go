// Package mcpserver offers statuses and requests as MCP tools, under Agent Tick's names and schemas.
// Only agentik-mcp links it.
package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentik/chat/desk"
	"agentik/chat/tick"
)

// From this version of the protocol on, a server cannot prompt while its call is running, so the
// agent's prompt and the panel could not be open together.
const firstWithoutElicitation = "2026-07-28"

const instructions = "These tools reach the user through Agentik's panel on their desktop. " +
	"A result that is an error, a time-out included, means that nothing was approved: do not go on with the action."

type server struct{ desk desk.Client }

// New returns a server that asks through a desk.
func New(client desk.Client, version string) *mcp.Server {
	versions := slices.DeleteFunc(mcp.SupportedProtocolVersions(), func(v string) bool { return v >= firstWithoutElicitation })
	offered := mcp.NewServer(&mcp.Implementation{Name: "agentik", Version: version},
		&mcp.ServerOptions{Instructions: instructions, SupportedProtocolVersions: versions})
	s := server{client}
	mcp.AddTool(offered, statusTool(), s.status)
	mcp.AddTool(offered, sanctionTool(), s.sanction)
	mcp.AddTool(offered, steeringTool(), s.steering)
	return offered
}

type senderArgs struct {
	Session string `json:"sessionId"`
	Title   string `json:"sessionTitle"`
	Client  string `json:"clientName"`
	Thread  string `json:"threadId"`
}

// identify runs on every call, since a host can change its session without restarting its servers.
// Codex names the thread in each call. Other hosts are this process's ancestors, where the desk looks.
func (a senderArgs) identify(call *mcp.CallToolRequest) (desk.Sender, error) {
	said := desk.Sender{Session: a.Session, Title: a.Title, Client: a.Client, Thread: a.Thread}
	if thread, _ := call.Params.Meta["threadId"].(string); thread != "" {
		said.Session = "codex_" + thread
	}
	if host := call.Session.InitializeParams(); host != nil && host.ClientInfo != nil {
		said.Client = cmp.Or(said.Client, host.ClientInfo.Title, host.ClientInfo.Name)
	}
	return tick.Identify(said)
}

type statusArgs struct {
	senderArgs
	Message    string          `json:"message"`
	State      desk.Phase      `json:"state"`
	Next       string          `json:"nextStep"`
	Importance tick.Importance `json:"importance"`
	Notify     bool            `json:"notify"`
}

func (s server) status(ctx context.Context, call *mcp.CallToolRequest, args statusArgs) (*mcp.CallToolResult, any, error) {
	sender, err := args.identify(call)
	if err != nil {
		return nil, nil, err
	}
	update := tick.Update{Message: args.Message, State: args.State, Next: args.Next, Importance: args.Importance, Notify: args.Notify}
	if err := update.Send(ctx, s.desk, sender); errors.Is(err, desk.ErrExcluded) {
		return result(true, "Not shown: %v", err), nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	return result(true, "Sent status update %s for %s: %s", update.ID, update.Thread, update.Message), nil, nil
}

type requestArgs struct {
	senderArgs
	Title   string      `json:"title"`
	Body    string      `json:"body"`
	Command string      `json:"command"`
	Choices []choiceArg `json:"choices"`
	Timeout string      `json:"timeout"`
	Local   elicitation `json:"localElicitation"`
}

// choiceArg is a choice written as on the command line, or as an object.
type choiceArg tick.Choice

func (c *choiceArg) UnmarshalJSON(data []byte) error {
	var written string
	if json.Unmarshal(data, &written) != nil {
		return json.Unmarshal(data, (*tick.Choice)(c))
	}
	choice, err := tick.ParseChoice(written)
	*c = choiceArg(choice)
	return err
}

func (s server) sanction(ctx context.Context, call *mcp.CallToolRequest, args requestArgs) (*mcp.CallToolResult, any, error) {
	answer, err := s.ask(ctx, call, args, tick.Sanction, tick.SanctionChoices())
	return answer, nil, err
}

func (s server) steering(ctx context.Context, call *mcp.CallToolRequest, args requestArgs) (*mcp.CallToolResult, any, error) {
	given := make([]tick.Choice, len(args.Choices))
	for i, choice := range args.Choices {
		given[i] = tick.Choice(choice)
	}
	choices, err := tick.Complete(given)
	if err != nil {
		return nil, nil, err
	}
	if !choices.CanDeny() {
		return nil, nil, errors.New(`steering needs a choice of kind "deny", so that the user can refuse`)
	}
	answer, err := s.ask(ctx, call, args, tick.Steering, choices)
	return answer, nil, err
}

func result(succeeded bool, format string, args ...any) *mcp.CallToolResult {
	text := fmt.Sprintf(format, args...)
	return &mcp.CallToolResult{IsError: !succeeded, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}
