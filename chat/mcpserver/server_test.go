package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentik/chat/desk"
	"agentik/chat/desk/desktest"
)

// host is an MCP client. Its user answers its own prompts through a channel.
type host struct {
	t         *testing.T
	session   *mcp.ClientSession
	prompted  chan context.Context
	responses chan *mcp.ElicitResult
}

func connect(t *testing.T, client desk.Client, elicits bool) *host {
	h := &host{t: t, prompted: make(chan context.Context, 8), responses: make(chan *mcp.ElicitResult)}
	var options mcp.ClientOptions
	if elicits {
		options.ElicitationHandler = func(ctx context.Context, _ *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			h.prompted <- ctx
			select {
			case response := <-h.responses:
				return response, nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
	}
	near, far := mcp.NewInMemoryTransports()
	_, err := New(client, "test").Connect(t.Context(), far, nil)
	if err == nil {
		h.session, err = mcp.NewClient(&mcp.Implementation{Name: "editor"}, &options).Connect(t.Context(), near, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.session.Close() })
	return h
}

// call starts a tool, and returns a function that matches its outcome: "ok: text" or "error: text".
func (h *host) call(ctx context.Context, tool, arguments string) (want func(pattern string)) {
	outcome := make(chan string, 1)
	go func() {
		params := &mcp.CallToolParams{Name: "agent_tick_" + tool, Arguments: json.RawMessage(arguments), Meta: mcp.Meta{"threadId": "7"}}
		if result, err := h.session.CallTool(ctx, params); err != nil {
			outcome <- fmt.Sprint("error: ", err)
		} else {
			outcome <- map[bool]string{false: "ok: ", true: "error: "}[result.IsError] + result.Content[0].(*mcp.TextContent).Text
		}
	}()
	return func(pattern string) {
		h.t.Helper()
		if got := <-outcome; !regexp.MustCompile("(?s)^" + pattern).MatchString(got) {
			h.t.Fatalf("%s %s gives %q", tool, arguments, got)
		}
	}
}

func accept(id string) *mcp.ElicitResult {
	return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"choiceId": id}}
}

func TestTheToolsThroughThePanel(t *testing.T) {
	r := desktest.Start(t)
	h, ctx := connect(t, r.Client, false), t.Context()
	const status = `{"message":"Testing","threadId":"t","contentMode":"private","metadata":{"a":"b"}}`
	h.call(ctx, "status_update", status)(`ok: Sent status update \w+ for t: Testing`)

	want := h.call(ctx, "steering", `{"title":"Which?","sessionId":"made up","choices":["Fast path",{"label":"Stop","kind":"deny"}]}`)
	if asked := r.Choose("fast_path"); asked.Session.ID != "codex_7" || asked.From.Name != "editor" {
		t.Errorf("%+v", asked)
	}
	want(`ok: Request \w+ is responded: fast_path`)
	want = h.call(ctx, "sanction", `{"title":"Go?"}`)
	r.Choose("reject")
	want(`error: Request \w+ is responded: reject`)

	h.call(ctx, "sanction", `{"title":"Go?","timeout":"0"}`)(`error: Request \w+ is expired`)
	h.call(ctx, "sanction", `{"title":"Go?","approve":true}`)(`error: .*approve`)
	h.call(ctx, "sanction", `{"title":"Go?","localElicitation":"only"}`)(`error: .*does not offer`)
	h.call(ctx, "steering", `{"title":"Which?","choices":["A"]}`)(`error: .*kind "deny"`)
	connect(t, desk.Client{Dir: t.TempDir()}, false).call(ctx, "sanction", `{"title":"Go?"}`)("error: nothing was approved: no Agentik")

	interrupted, interrupt := context.WithCancel(ctx)
	h.call(interrupted, "sanction", `{"title":"Go?"}`)
	r.Pending(1)
	interrupt()
	r.Pending(0)
}

func TestTheFirstAnswerWinsAndTheOtherPromptGoes(t *testing.T) {
	r := desktest.Start(t)
	h, ctx := connect(t, r.Client, true), t.Context()
	want := h.call(ctx, "sanction", `{"title":"Go?"}`)
	prompt := <-h.prompted
	r.Choose("approve")
	want(`ok: Request \w+ is responded: approve`)
	<-prompt.Done()

	for pattern, response := range map[string]*mcp.ElicitResult{
		`ok: Local MCP elicitation accepted: approve \(Approve\)`: accept("approve"),
		`error: Local MCP elicitation accepted: reject`:           accept("reject"),
		`error: .*decline`: {Action: "decline"},
	} {
		want = h.call(ctx, "sanction", `{"title":"Go?"}`)
		r.Pending(1)
		h.responses <- response
		want(pattern)
		r.Pending(0)
	}

	want = h.call(ctx, "sanction", `{"title":"Go?","localElicitation":"only"}`)
	h.responses <- &mcp.ElicitResult{Action: "accept"}
	want("error: nothing was approved")
	h.call(ctx, "sanction", `{"title":"Go?","timeout":"20ms"}`)("error: ")
}
