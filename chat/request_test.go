package chat_test

import (
	"errors"
	"fmt"
	"testing"

	"agentik/chat"
	"agentik/chat/inbox"
	"agentik/monitor"
)

func choose(option string) inbox.Answer { return inbox.Answer{Action: inbox.Choose, Option: option} }

func TestPermissionShowsTheCommandAndBlocksTheRow(t *testing.T) {
	r := newRig(t)
	id := r.prompt("run rm -rf build")
	request, blocked := r.request(), r.chat(id)
	equal(t, request.Command, "rm -rf build")
	equal(t, request.Session, blocked.Key)
	equal(t, fmt.Sprint(request.Options[1]), fmt.Sprint(inbox.Option{ID: "always", Label: "Always allow", Kind: inbox.AllowAlways}))
	equal(t, blocked.Status, chat.Blocked)
	equal(t, blocked.Row.State, monitor.Blocked)
	equal(t, blocked.Row.Question.Detail, "rm -rf build")
	r.check(r.inbox.Answer(request.ID, choose("reject")))
	equal(t, r.ends(id, chat.Idle).Row.Reply, "Not run: rm -rf build")
}

func TestAnswersReachTheirOwnAgent(t *testing.T) {
	r := newRig(t)
	first := r.prompt("edit a.go")
	request := r.request()
	r.contains(request.Diffs[0].Unified(), "-total := net * 1.2\n+total := round(net * 1.2)\n")
	second := r.prompt("edit b.go") // both agents number their request 0
	r.until("two requests", func() bool { return len(r.inbox.Pending()) == 2 })
	r.check(r.inbox.Answer(r.inbox.Pending()[1].ID, choose("once")))
	equal(t, r.ends(second, chat.Idle).Row.Reply, "Edited: b.go")
	equal(t, r.chat(first).Status, chat.Blocked)
}

func TestCancelAnswersOpenRequests(t *testing.T) {
	r := newRig(t)
	id := r.prompt("run make")
	request := r.request()
	r.Cancel(id)
	equal(t, errors.Is(r.inbox.Answer(request.ID, choose("once")), inbox.ErrGone), true)
	// The agent would have hung without an answer, and been ended.
	equal(t, r.ends(id, chat.Cancelled).Warm, true)
}

func TestARetractedRequestIsWithdrawn(t *testing.T) {
	r := newRig(t)
	id := r.prompt("retract 20ms; say over")
	r.ends(id, chat.Idle)
	equal(t, len(r.inbox.Pending()), 0)
}

func TestFormKeepsItsOrderAndSendsTypedValues(t *testing.T) {
	r := newRig(t)
	id := r.prompt("form")
	request := r.request()
	order := ""
	for _, field := range request.Fields {
		order += field.Name + ":" + string(field.Kind) + " "
	}
	equal(t, order, "store:one_of name:text copies:integer extras:any_of migrate:toggle ")
	values := inbox.Values{"store": {Chosen: []string{"sqlite"}}, "copies": {Text: "0"}, "extras": {Chosen: []string{"metrics"}}}
	answer := inbox.Answer{Action: inbox.Submit, Values: values}
	r.contains(fmt.Sprint(r.inbox.Answer(request.ID, answer)), "Copies: enter at least 1")
	values["copies"] = inbox.Value{Text: " 3 "}
	r.check(r.inbox.Answer(request.ID, answer))
	equal(t, r.ends(id, chat.Idle).Row.Reply, `{"action":"accept","content":{"copies":3,"extras":["metrics"],"migrate":false,"store":"sqlite"}}`)
}

func TestFormsThatCannotBeShownAreDeclined(t *testing.T) {
	r := newRig(t)
	for _, prompt := range []string{"form url", "form nested"} {
		id := r.prompt(prompt)
		equal(t, r.ends(id, chat.Idle).Row.Reply, `{"action":"decline"}`)
		r.contains(r.said(id), "notice: A question was declined")
	}
}

func TestAnAsynchronousQuestionOutlivesItsTurn(t *testing.T) {
	r := newRig(t)
	id := r.prompt("form async")
	request := r.request()
	r.ends(id, chat.Idle)
	equal(t, r.chat(id).Row.State, monitor.Blocked)
	r.check(r.inbox.Answer(request.ID, inbox.Answer{Action: inbox.Decline}))
	r.awaitText(id, `{"action":"decline"}`)
}

func TestAnAskingModeIsSetForNewResumedAndForkedSessions(t *testing.T) {
	for _, c := range []struct {
		harness    monitor.Harness
		from, want string
	}{
		{monitor.Claude, "auto", "default"}, {monitor.Claude, "plan", "plan"}, {scripted, "auto", "default"},
		{monitor.Codex, "agent", "read-only"}, {monitor.Codex, "workspace-write", "read-only"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			r := newRig(t, "-mode", c.from)
			try := func(start chat.Start) string {
				start.Harness, start.Message = c.harness, text("state")
				done := r.ends(r.begin(start), chat.Idle)
				r.contains(done.Row.Reply, "mode="+c.want+" ")
				equal(t, done.Mode.ID, c.want)
				r.restart()
				return done.Key.ID
			}
			session := try(chat.Start{})
			try(chat.Start{Resume: session})
			try(chat.Start{Fork: session})
		})
	}
}

func TestNothingIsSentUnlessTheAgentAsks(t *testing.T) {
	for name, c := range map[string]struct {
		flags []string
		mode  string
	}{
		"it refuses":        {flags: []string{"-mode", "auto", "-stuck-mode"}},
		"it has no modes":   {flags: []string{"-bare"}},
		"the caller wishes": {mode: "auto"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.flags...)
			id := r.begin(chat.Start{Harness: monitor.Claude, Mode: c.mode, Message: text("say sent")})
			equal(t, r.fails(id, "Nothing was sent").Row.Reply, "")
		})
	}
}

func TestOpenCodeGetsAFreshPasswordAndMustAsk(t *testing.T) {
	r := newRig(t)
	start := chat.Start{Harness: monitor.OpenCode, Message: text("env OPENCODE_PERMISSION; env OPENCODE_SERVER_PASSWORD")}
	first, second := r.ends(r.begin(start), chat.Idle).Row.Reply, r.ends(r.begin(start), chat.Idle).Row.Reply
	r.contains(first, `"bash *":{"*":"ask"}`)
	if first == second {
		t.Errorf("two runs share a password: %s", first)
	}
}

func TestOpenCodeSubagentsReachTheUser(t *testing.T) {
	r := newRig(t)
	id := r.begin(chat.Start{Harness: monitor.OpenCode, Message: text("subagent touch marker")})
	request := r.request()
	equal(t, request.Command, "touch marker")
	r.check(r.inbox.Answer(request.ID, choose("always")))
	equal(t, r.ends(id, chat.Idle).Row.Reply, "Subagent: always")

	r.check(r.Send(id, text("subagent")))
	r.until("a hint, since there is no API", func() bool { return r.chat(id).Hint != "" })
	r.Cancel(id)
	equal(t, r.ends(id, chat.Cancelled).Hint, "")
}
