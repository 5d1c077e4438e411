package acp

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"agentik/chat/inbox"
)

func TestAPermissionShowsAllOfItsCall(t *testing.T) {
	for _, c := range []struct {
		name  string
		parts []string
		want  string
	}{
		{
			"input in an earlier update",
			[]string{
				`{"toolCallId":"1","title":"ls","rawInput":{"command":"ls","cwd":"/srv","unsandboxed":true}}`,
				`{"toolCallId":"1","title":null,"rawInput":{}}`,
			},
			"Run a command|ls|[]|cwd: /srv\nunsandboxed: true",
		},
		{"the command only as a title", []string{`{"toolCallId":"1","kind":"execute","title":"rm a\nrm b"}`}, "Run a command|rm a\nrm b|[]|"},
		{"an argv", []string{`{"toolCallId":"1","title":"Build","rawInput":{"command":["make","a b"]}}`}, `Build||["make" "a b"]|`},
		{"any other tool", []string{`{"toolCallId":"1","name":"deploy","rawInput":{"to":{"zone":2}}}`}, `deploy||[]|to: {"zone":2}`},
	} {
		var tools toolCalls
		var call ToolCall
		for _, part := range c.parts {
			call = tools.merge(gjson.Parse(part))
		}
		request := permissionRequest(call, gjson.Result{})
		if got := fmt.Sprintf("%s|%s|%q|%s", request.Title, request.Command, request.Argv, request.Body); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSettings(t *testing.T) {
	settings := parseSettings(gjson.Parse(`{"modes":{"currentModeId":"auto"},"models":{"currentModelId":"m[low]"},"configOptions":[
		{"id":"llm","category":"model","currentValue":"m","options":[{"group":"a","options":[{"value":"m"},{"value":"n"}]}]},
		{"id":"reasoning_effort","currentValue":"low","options":[{"value":"low"}]},
		{"id":"fast","category":"model","type":"boolean","currentValue":true}]}`))
	if settings.Model.configID != "llm" || !settings.Model.Has("n") ||
		settings.Effort.Current != "low" || settings.Mode.method != "session/set_mode" {
		t.Errorf("%+v", settings)
	}
	later := settings.With(parseSettings(gjson.Parse(`{"configOptions":[{"id":"llm","category":"model","currentValue":"n","options":[]}]}`)))
	if later.Model.Current != "n" || later.Effort.Offered() || later.Mode.Current != "auto" {
		t.Errorf("after a model without effort: %+v", later)
	}
}

func FuzzMessages(f *testing.F) {
	f.Add(`{"sessionUpdate":"tool_call","toolCallId":"1","content":[{"type":"diff","path":"a","newText":"b"}],"rawInput":{"command":["a"]}}`)
	f.Add(`{"sessionUpdate":"config_option_update","configOptions":[{"id":"mode","options":[{"value":"a"}]}]}`)
	f.Add(`{"message":"Q","requestedSchema":{"properties":{"a":{"type":"string","enum":["x"],"default":"x"},"n":{"type":"integer","default":2}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		message := gjson.Parse(text)
		update, _ := parseUpdate(message, &toolCalls{})
		if permissionRequest(update.Tool, message.Get("options")).Title == "" {
			t.Error("a permission without a title")
		}
		form, err := formRequest(message)
		answer := inbox.Answer{Action: inbox.Submit, Values: inbox.Values{}}
		for _, field := range form.Fields {
			answer.Values[field.Name] = field.Default
		}
		if err == nil && form.Check(answer) == nil {
			if _, err := json.Marshal(formContent(form.Fields, answer.Values)); err != nil {
				t.Errorf("a valid answer cannot be sent: %v", err)
			}
		}
	})
}
