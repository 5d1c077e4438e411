package hook

import (
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentik/chat/desk/desktest"
	"agentik/chat/inbox"
	"agentik/monitor"
)

// run starts the hook. The channel yields the decision that it prints, if any.
func run(t *testing.T, r *desktest.Rig, timeout time.Duration, tool, input string) <-chan string {
	decided := make(chan string, 1)
	go func() {
		var out strings.Builder
		event := `{"hook_event_name":"PermissionRequest","session_id":"a","cwd":"/src/shop","tool_name":"` + tool + `","tool_input":` + input + `}`
		_ = Claude(t.Context(), r.Client, timeout, strings.NewReader(event), &out)
		decided <- gjson.Get(out.String(), "hookSpecificOutput.decision").Raw
	}()
	return decided
}

func TestAPermissionShowsAllOfItsInput(t *testing.T) {
	r := desktest.Start(t)
	decided := run(t, r, time.Hour, "Bash", `{"command":"agentik send status x; rm x","description":"Tidy","dangerouslyDisableSandbox":true}`)
	shown := r.Choose("deny")
	if shown.Title != "Bash: Tidy" || shown.Command != "agentik send status x; rm x" || shown.Body != "dangerouslyDisableSandbox: true" {
		t.Errorf("%+v", shown)
	}
	if decision := <-decided; gjson.Get(decision, "behavior").Str != "deny" {
		t.Error(decision)
	}
	decided = run(t, r, time.Hour, "Edit", `{"file_path":"/a","old_string":"x","new_string":"y","replace_all":true}`)
	if shown = r.Choose("allow"); shown.Diffs[0] != (inbox.Diff{Path: "/a", Old: "x", New: "y"}) || shown.Body != "replace_all: true" {
		t.Errorf("%+v", shown)
	}
	if decision := <-decided; decision != `{"behavior":"allow"}` {
		t.Error(decision)
	}
	if logged, _ := r.Log(); len(logged) != 2 || logged[0].Body != "" {
		t.Errorf("%+v", logged)
	}
}

func TestQuestionsAreAnsweredByLabel(t *testing.T) {
	const options = `"options":[{"label":"A"},{"label":"B"}]`
	r := desktest.Start(t)
	decided := run(t, r, time.Hour, "AskUserQuestion", `{"questions":[{"question":"One?",`+options+`}]}`)
	r.Choose("B")
	if got := gjson.Get(<-decided, "[behavior,updatedInput.answers,updatedInput.questions.#]").Raw; got != `["allow",{"One?":"B"},1]` {
		t.Error(got)
	}
	both := `{"questions":[{"question":"One?",` + options + `},{"question":"Any?","multiSelect":true,` + options + `}]}`
	decided = run(t, r, time.Hour, "AskUserQuestion", both)
	r.Answer(inbox.Answer{Action: inbox.Submit, Values: inbox.Values{"One?": {Chosen: []string{"A"}}, "Any?": {Chosen: []string{"A", "B"}}}})
	if got := gjson.Get(<-decided, "updatedInput.answers").Raw; got != `{"Any?":"A, B","One?":"A"}` {
		t.Error(got)
	}
}

func TestWithoutAChoiceThereIsNoDecision(t *testing.T) {
	r := desktest.Start(t)
	cancelled := run(t, r, time.Hour, "Bash", `{"command":"x"}`)
	r.Answer(inbox.Answer{Action: inbox.Cancel})
	for name, decided := range map[string]<-chan string{
		"cancelled":     cancelled,
		"timed out":     run(t, r, time.Millisecond, "Bash", `{"command":"x"}`),
		"a subagent's":  run(t, r, time.Hour, "Bash", `{"command":"x"},"agent_id":"a2b5"`),
		"before a tool": run(t, r, time.Hour, "Bash", `{"command":"x"},"hook_event_name":"PreToolUse"`),
		"a plan":        run(t, r, time.Hour, "ExitPlanMode", `{"plan":"x"}`),
		"not JSON":      run(t, r, time.Hour, "Bash", `{`),
		"no question":   run(t, r, time.Hour, "AskUserQuestion", `{"questions":[{}]}`),
		"too large":     run(t, r, time.Hour, "Write", `{"content":"`+strings.Repeat("x", inbox.MaxSize)+`"}`),
	} {
		if decision := <-decided; decision != "" {
			t.Errorf("%s: %s", name, decision)
		}
	}
}

func TestOfSeveralPromptsTheOneAnsweredInTheTerminalGoes(t *testing.T) {
	r := desktest.Start(t)
	first := run(t, r, time.Hour, "Read", `{"file_path":"/etc/a"}`)
	r.Pending(1)
	second := run(t, r, time.Hour, "Read", `{"file_path":"/etc/b"}`)
	r.Pending(2)
	session := monitor.Session{ID: "a", Harness: monitor.Claude, State: monitor.Blocked, Tools: []monitor.ToolOp{
		{Name: "Read", Input: "/etc/b", Status: monitor.ToolSucceeded, Ended: time.Now().Add(-time.Minute)},
		{Name: "Read", Input: "/etc/a", Status: monitor.ToolSucceeded, Ended: time.Now()},
	}}
	r.Observe(monitor.Snapshot{Sessions: []monitor.Session{session}}, time.Now())
	if left := r.Choose("allow"); left.Title != "Read: /etc/b" || <-first != "" || <-second == "" {
		t.Errorf("%+v was left", left)
	}
}
