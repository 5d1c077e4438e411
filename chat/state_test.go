package chat_test

import (
	"fmt"
	"testing"
	"time"

	"agentik/chat"
	"agentik/internal/demo"
	"agentik/monitor"
	"agentik/monitor/harnesses"
)

func TestAChatIsExactlyOneRow(t *testing.T) {
	r := newRig(t)
	id := r.begin(chat.Start{Harness: monitor.Claude, Message: text("run make")})
	r.request()
	own := r.chat(id).Row
	terminal := monitor.Session{ID: "terminal", Harness: monitor.Claude, State: monitor.Running, PID: 1}
	ended := monitor.Session{ID: "ended", Harness: monitor.Claude, State: monitor.Completed}
	journal := monitor.Session{ID: own.ID, Harness: monitor.Claude, State: monitor.Failed, Title: "Cart", Tokens: monitor.Tokens{Input: 5}}
	mispaired := monitor.Session{ID: "neighbour", Harness: monitor.Claude, State: monitor.Waiting, PID: own.PID}
	for _, seen := range [][]monitor.Session{{terminal, ended}, {terminal, mispaired, ended, journal}} {
		merged := r.State().Merge(monitor.Snapshot{Sessions: seen}).Sessions
		if len(merged) != 3 {
			t.Fatalf("rows: %+v", merged)
		}
		equal(t, fmt.Sprint(merged[0].ID, merged[1].Key(), merged[2].ID), fmt.Sprint("terminal", own.Key(), "ended"))
		equal(t, merged[1].State, monitor.Blocked)
		equal(t, merged[1].Work, monitor.AwaitingInput)
		equal(t, merged[1].Tokens, seen[len(seen)-1].Tokens)
		equal(t, r.State().Access(merged[1]), chat.Access{Chat: id, Write: true})
	}
}

func TestATerminalTakesOverAChatWhoseAgentHasEnded(t *testing.T) {
	r := newRig(t)
	id := r.begin(chat.Start{Harness: monitor.Claude, Message: text("crash")})
	key := r.fails(id, "exited").Key
	seen := monitor.Session{ID: key.ID, Harness: key.Harness, State: monitor.Running, PID: 1, LastActivity: time.Now()}
	merged := r.State().Merge(monitor.Snapshot{Sessions: []monitor.Session{seen}}).Sessions
	equal(t, fmt.Sprint(merged), fmt.Sprint([]monitor.Session{seen}))
	equal(t, r.State().Access(merged[0]).Write, false)
}

func TestAccess(t *testing.T) {
	r := newRig(t)
	r.config.Harness["gemini"] = r.config.Harness["scripted"]
	r.Configure(r.config, r.watching)
	r.Prepare()
	r.until("the harness list", func() bool { return r.State().Harnesses != nil })
	for want, session := range map[string]monitor.Session{
		"continue fork ":        {Harness: monitor.Claude},
		"fork focus A terminal": {Harness: monitor.Claude, State: monitor.Waiting, Ownership: monitor.Proven},
		"focus A terminal":      {Harness: monitor.Gemini, State: monitor.Waiting, Ownership: monitor.Sole},
		"fork Another program":  {Harness: monitor.OpenCode, State: monitor.Running, Ownership: monitor.Ambiguous},
		"A subagent":            {Harness: monitor.Claude, Parent: "p"},
		"This session is on":    {Harness: monitor.Claude, Host: "build1"},
		"Pi has no chat":        {Harness: monitor.Pi},
		"DeepSeek Harness is n": {Harness: monitor.DSH},
		"Hermes Agent continue": {Harness: monitor.Hermes},
	} {
		session.ID, session.Cwd = "s", r.project
		access, got := r.State().Access(session), "^"
		for i, offered := range []bool{access.Write, access.Continue, access.Fork, access.Focus} {
			if offered {
				got += []string{"write ", "continue ", "fork ", "focus "}[i]
			}
		}
		r.contains(got+access.Why, "^"+want)
	}
	r.config.Chat = false
	r.Configure(r.config, r.watching)
	equal(t, r.State().Access(monitor.Session{Harness: monitor.Claude}), chat.Access{Why: "Chat is off in the settings."})
}

func TestASessionThatATerminalHoldsIsOnlyForked(t *testing.T) {
	r := newRig(t)
	stage := demo.NewStage(r.home)
	defer stage.Close()
	r.watching = stage.Options()
	r.Configure(r.config, r.watching)
	terminal, err := stage.Start(demo.Role{Harness: monitor.Claude, Project: "shop"})
	r.check(err)
	terminal.Prompt("Hello")
	terminal.Finish("Hi")
	session := harnesses.Monitor(r.watching).Scan(t.Context(), monitor.All).Sessions[0]
	r.write("sessions/"+session.ID, "")

	id := r.begin(chat.Start{Harness: monitor.Claude, Resume: session.ID, Message: text("say mine")})
	r.fails(id, "was not resumed")
	forked := r.begin(chat.Start{Harness: monitor.Claude, Fork: session.ID, Message: text("say copy")})
	r.ends(forked, chat.Idle)
	equal(t, r.said(forked), "user: Hello\nassistant: Hi\nuser: say copy\nassistant: copy")

	terminal.Kill()
	r.awaitExit(session.PID)
	r.check(r.Send(id, text("say mine")))
	equal(t, r.ends(id, chat.Idle).Row.Reply, "mine")
}
