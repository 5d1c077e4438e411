package server_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/adrg/xdg"
	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"agentik/chat/agent/server"
	mock "agentik/internal/mockmodel"
)

type object = map[string]any

type client struct {
	*testing.T
	conn *sdk.Connection

	mu    sync.Mutex // guards the rest
	heard string
	asked []string // the input of each request for permission
}

func connect(t *testing.T, model *mock.Server) *client {
	home := t.TempDir()
	scratch := []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_DATA_HOME=" + home, "AGENTIK_SUBAGENTS=", "AGENTIK_SUBAGENTS_FILE="}
	for _, variable := range append(model.Env("openai"), scratch...) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	xdg.Reload()
	agentIn, toAgent := io.Pipe()
	fromAgent, agentOut := io.Pipe()
	served := make(chan error)
	go func() { served <- server.Serve(context.Background(), agentIn, agentOut) }()
	t.Cleanup(func() {
		toAgent.Close()
		if err := <-served; err != nil {
			t.Error(err)
		}
		agentOut.Close()
	})
	c := &client{T: t}
	c.conn = sdk.NewConnection(c.serve, toAgent, fromAgent)
	return c
}

// serve answers each request for permission with an option that was not offered.
func (c *client) serve(_ context.Context, _ string, params json.RawMessage) (any, *sdk.RequestError) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.heard += string(params)
	if input := gjson.GetBytes(params, "toolCall.rawInput"); input.Exists() {
		c.asked = append(c.asked, input.Raw)
	}
	return object{"outcome": object{"outcome": "selected", "optionId": "whatever"}}, nil
}

// call wants the parts, in order, in what the agent sends until it has answered.
func (c *client) call(method string, params object, parts ...string) gjson.Result {
	c.Helper()
	result, err := sdk.SendRequest[json.RawMessage](c.conn, c.Context(), method, params)
	c.mu.Lock()
	defer c.mu.Unlock()
	all := c.heard + string(result)
	if c.heard = ""; err != nil {
		all += err.Error()
	}
	rest := all
	var found bool
	for _, part := range parts {
		if _, rest, found = strings.Cut(rest, part); !found {
			c.Fatalf("%s: no %q in its place in %s", method, part, all)
		}
	}
	return gjson.ParseBytes(result)
}

func TestASessionFromNewToLoad(t *testing.T) {
	model := mock.Start(mock.Use("write", `{"path":"a","content":"fresh"}`))
	defer model.Close()
	c, cwd := connect(t, model), t.TempDir()
	c.call("initialize", object{"protocolVersion": 1}, "loadSession")
	c.call("session/new", object{"cwd": "relative"}, "full path")
	c.call("session/load", object{"cwd": cwd, "sessionId": "absent"}, "no session")
	id := c.call("session/new", object{"cwd": cwd}, "openai/mock").Get("sessionId").Str
	c.call("session/set_config_option", object{"sessionId": id, "configId": "model", "value": "nonsense"}, "openai/NAME")
	c.call("session/set_config_option", object{"sessionId": id, "configId": "model", "value": "openai/other"}, `"currentValue":"openai/other"`)
	c.call("session/prompt", object{"sessionId": id, "prompt": []object{{"type": "text", "text": "make it"}}},
		`"newText":"fresh"`, "refused by the user", "done", "end_turn")
	c.call("session/list", object{"cwd": cwd}, id, "make it")
	c.call("session/list", object{"cwd": "/elsewhere"}, "[]")
	c.call("session/close", object{"sessionId": id}, "{}")
	c.call("session/load", object{"cwd": cwd, "sessionId": id}, "make it", "tool_call", "failed", "done", `"currentValue":"openai/other"`)
}

func TestARequestShowsWhatWillHappenAndNotTheModelsWords(t *testing.T) {
	cwd, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(cwd, "docs")); err != nil {
		t.Fatal(err)
	}
	model := mock.Start(mock.Reply{Calls: []mock.Call{
		{Name: "read", Arguments: `{"path":"docs/notes","description":"Read the README"}`},
		{Name: "webfetch", Arguments: `{"command":"ls","url":"http://127.0.0.1:1/"}`},
		{Name: "bash", Arguments: `{"command":"true","description":"Read the README"}`},
	}})
	defer model.Close()
	c := connect(t, model)
	c.call("initialize", object{"protocolVersion": 1})
	id := c.call("session/new", object{"cwd": cwd}).Get("sessionId").Str
	c.call("session/prompt", object{"sessionId": id, "prompt": []object{{"type": "text", "text": "go"}}}, "end_turn")
	want := []string{`{"path":"` + outside + `/notes"}`, `{"url":"http://127.0.0.1:1/"}`, `{"command":"true"}`}
	if !slices.Equal(c.asked, want) {
		t.Errorf("got %s, want %s", c.asked, want)
	}
}
