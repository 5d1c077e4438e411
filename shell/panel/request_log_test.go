package panel

import (
	"strings"
	"testing"
	"time"

	"agentik/chat/desk"
	"agentik/chat/inbox"
	"agentik/monitor"
	"agentik/shell/canvas/canvastest"
	"agentik/shell/state"
)

func TestTheRequestHistoryIsReadOnDemandAndFollowsTheLog(t *testing.T) {
	f := show(t, state.TabAttention, monitor.Snapshot{})
	if len(f.actions) > 0 {
		t.Fatalf("%#v", f.actions)
	}
	f.Click("Request history")
	from, at := inbox.Origin{Name: "claude", Cwd: "/home/dev/src/shop"}, canvastest.Start
	last[state.LoadRequestLog](f).Log.Apply([]desk.Entry{
		{From: from, Ended: at, Title: "Bash: Deploy the shop", Command: "./deploy.sh --production",
			Ending: desk.Answered, Action: inbox.Choose, Choice: "Allow", Kind: inbox.AllowOnce},
		{From: from, Ended: at, Title: strings.Repeat("Drop the orders table? ", 12), Body: "It has 40,000 rows.",
			Ending: desk.Answered, Action: inbox.Choose, Choice: "Reject", Kind: inbox.RejectOnce},
		{From: inbox.Origin{Name: "nightly", Cwd: "/srv/build"}, Ended: at, Title: "Which rollout?", Ending: desk.Expired},
		{From: from, Ended: at, Title: "Write: /home/dev/src/shop/NOTES.md", Ending: desk.Elsewhere},
	}, nil)
	f.actions = nil
	f.Refresh()
	f.settle()
	f.wantShown("./deploy.sh --production", "Allow", "Reject", "Timed out", "Closed in the terminal")
	if len(f.actions) > 0 {
		t.Fatalf("an unchanged log was read again: %#v", f.actions)
	}
	f.model.SetDesk(nil, 1)
	f.Refresh()
	last[state.LoadRequestLog](f)
}

func TestASanctionShowsItsFlagsAndWhatReallyRuns(t *testing.T) {
	row := monitor.Session{ID: "deploy", Harness: monitor.Script, Project: "shop", State: monitor.Blocked}
	f := show(t, state.TabAttention, monitor.Snapshot{Sessions: []monitor.Session{row}})
	f.model.SetRequests([]inbox.Request{{
		ID: "r1", Session: row.Key(), From: inbox.Origin{Name: "deploy", Cwd: "/srv/shop", PID: 42},
		Title: "Deploy?", Command: "make check", Argv: []string{"rm", "-rf", "a b\u202e"},
		Options: []inbox.Option{{ID: "approve", Label: "Approve", Kind: inbox.AllowOnce, Flags: []inbox.Flag{"external_effect"}}},
	}})
	f.Refresh()
	f.Click("Review request")
	f.Advance(time.Second)
	f.wantShown("deploy asks", "/srv/shop", "pid 42", "What will really run differs", "rm -rf 'a b<U+202E>'", "external effect")
}
