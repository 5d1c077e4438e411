package state

import (
	"strings"
	"testing"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/state/statetest"
)

func wantList(t *testing.T, items []Item, want string) {
	t.Helper()
	var names []string
	for _, item := range items {
		if item.Session != nil {
			names = append(names, item.Session.ID)
		} else {
			names = append(names, "["+item.Title+"]")
		}
	}
	if got := strings.Join(names, " "); got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}

func TestSessionList(t *testing.T) {
	f := observing(t, statetest.Busy().Sessions...)
	wantList(t, f.SessionList(""), "agentik [website] feed theme billing infra [Recent outcomes] docs")
	wantList(t, f.SessionList("CODEX dark"), "theme")
	f.ToggleSubagents(key("agentik"))
	f.ToggleGroup(GroupID{Cwd: "/home/dev/src/website"})
	wantList(t, f.SessionList(""), "agentik helper [website] billing infra [Recent outcomes] docs")
	f.change(func(s *settings.Settings) { s.Presentation, s.Sort = true, settings.SortAttention })
	wantList(t, f.SessionList(""), "billing infra [website] theme feed agentik helper [Recent outcomes] docs")
	f.change(func(s *settings.Settings) { s.AttentionOnly = true })
	wantList(t, f.SessionList(""), "billing infra theme")
}

func TestAttentionListsBlockedThenLongestIdle(t *testing.T) {
	f := observing(t, statetest.Busy().Sessions...)
	wantList(t, f.AttentionList(monitor.Key{}, ""), "[Blocked] infra billing [Waiting] theme")
	wantList(t, f.AttentionList(key("billing"), ""), "[Blocked] billing infra [Waiting] theme")
	wantList(t, f.AttentionList(key("theme"), ""), "[Blocked] infra billing [Waiting] theme")
}

func TestWords(t *testing.T) {
	f := observing(t)
	limited := session("a", monitor.Waiting)
	limited.LastTurn, limited.Limit.Reached = monitor.TurnFailed, true
	named := func(label settings.Label) string {
		f.change(func(s *settings.Settings) { s.PrimaryLabel = label })
		return f.Name(&limited)
	}
	tokyo := f.now.In(time.FixedZone("", 9*3600))
	for _, test := range []struct{ got, want string }{
		{named(settings.LabelProject), "a"},
		{named(settings.LabelSession), "About a"},
		{named(settings.LabelModel), "model-of-a"},
		{Status(&limited), "Usage limit"},
		{LastActivity(f.now.Add(-24*time.Hour+time.Minute), tokyo), "Last activity at 23:03"},
		{LastActivity(f.now.Add(-24*time.Hour), tokyo), "Last activity 01/01/2027"},
		{LastActivity(time.Time{}, tokyo), ""},
		{LastSentence("直しました。次は？"), "次は？"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestABlockedSubagentBlocksItsParentsRow(t *testing.T) {
	child := session("child", monitor.Blocked)
	child.Parent, child.Question.Text = "a", "May I?"
	f := observing(t, session("a", monitor.Running), child)
	wantList(t, f.AttentionList(monitor.Key{}, ""), "[Blocked] a")
	if line := f.Line(f.Session(key("a"))); line != "May I?" || f.Snapshot().Sessions[0].State != monitor.Running {
		t.Fatalf("the row says %q, and the snapshot %v", line, f.Snapshot().Sessions[0].State)
	}
}
