package state

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/state/statetest"
)

func TestNotificationsAreOptInCooledDownAndWithdrawn(t *testing.T) {
	running, blocked := session("a", monitor.Running), session("a", monitor.Blocked)
	f := observing(t, running)
	if sent := f.observe(blocked); len(sent) > 0 {
		t.Fatalf("by default: %+v", sent)
	}
	f.change(func(s *settings.Settings) { s.Notify = true })
	for _, step := range []struct {
		after time.Duration
		sent  bool
	}{{0, true}, {299 * time.Second, false}, {time.Second, true}} {
		f.observe(running)
		f.now = f.now.Add(step.after)
		sent := f.observe(blocked)
		if (len(sent) == 1 && sent[0].Summary == "a: Blocked" && sent[0].Body == "Task of a") != step.sent {
			t.Fatalf("after %v: %+v", step.after, sent)
		}
	}
	if sent := f.observe(running); len(sent) != 1 || !sent[0].Withdraw {
		t.Fatalf("resolved: %+v", sent)
	}
}

func TestOneNotificationHidesNoOtherSessionsAndNoApproval(t *testing.T) {
	f := observing(t, session("a", monitor.Running), session("b", monitor.Running))
	f.change(func(s *settings.Settings) { s.Notify = true })
	for _, step := range []struct {
		a, b monitor.State
		want string
	}{
		{monitor.Waiting, monitor.Running, "a: Waiting"},
		{monitor.Waiting, monitor.Waiting, "b: Waiting"},
		{monitor.Blocked, monitor.Waiting, "a: Blocked"},
	} {
		if sent := f.observe(session("a", step.a), session("b", step.b)); len(sent) != 1 || sent[0].Summary != step.want {
			t.Fatalf("sent %+v, want %q", sent, step.want)
		}
	}
}

func TestACrowdDoesNotFloodTheDesktop(t *testing.T) {
	crowd := func(state monitor.State) (all []monitor.Session) {
		for i := range 100 {
			all = append(all, session(fmt.Sprint(i), state))
		}
		return all
	}
	f := observing(t, crowd(monitor.Running)...)
	f.change(func(s *settings.Settings) { s.Notify = true })
	if sent := f.observe(crowd(monitor.Blocked)...); len(sent) != floodLimit {
		t.Fatalf("%d notifications", len(sent))
	}
}

func TestEveryChangeInACrowdIsNoticed(t *testing.T) {
	f := observing(t)
	for blocked := range 6 {
		var crowd []monitor.Session
		for i := range 200 - blocked {
			crowd = append(crowd, session(fmt.Sprint(i), monitor.Running))
		}
		crowd[blocked].State = monitor.Blocked
		f.observe(crowd...)
		if gone := key(fmt.Sprint(len(crowd))); f.Session(gone) != nil {
			t.Fatalf("%v is still listed", gone)
		}
		if expanded := f.Expanded(f.now); blocked > 0 && (expanded == nil || expanded.ID != crowd[blocked].ID) {
			t.Fatalf("session %d is blocked, and the pill is expanded for %+v", blocked, expanded)
		}
	}
}

func TestPrivacyHidesProjectAndTask(t *testing.T) {
	f := observing(t, session("secret", monitor.Running))
	f.change(func(s *settings.Settings) { s.Notify, s.Privacy = true, true })
	sent := f.observe(session("secret", monitor.Blocked))
	name, detail := f.Announcement(f.Expanded(f.now))
	if shown := sent[0].Summary + sent[0].Body + name + detail; strings.Contains(shown, "secret") {
		t.Fatal(shown)
	}
}

func TestTheWindowInFrontRaisesNothing(t *testing.T) {
	f := observing(t, session("a", monitor.Running))
	f.change(func(s *settings.Settings) { s.Notify = true })
	f.SetInView([]monitor.Key{key("a")}, f.now)
	if sent := f.observe(session("a", monitor.Waiting)); len(sent) > 0 || f.Expanded(f.now) != nil || f.Unseen(key("a")) {
		t.Fatal("attention was raised")
	}
}

func TestAFinishedTurnShowsItsLastSentenceUntilSeen(t *testing.T) {
	done := session("a", monitor.Waiting)
	done.Reply = "I fixed it. **Shall I** push `main`?\n\n```\ngit push\n```\n"
	f := observing(t, session("a", monitor.Running))
	f.observe(done)
	if line := f.Line(&done); line != "Shall I push main?" {
		t.Fatalf("unseen: %q", line)
	}
	f.See(key("a"), f.now)
	if line := f.Line(&done); line != "Task of a" || f.Expanded(f.now) != nil {
		t.Fatalf("seen: %q", line)
	}
}

func TestProblemsSayWhenDataWasLastGood(t *testing.T) {
	f := observing(t)
	f.Observe(monitor.Snapshot{Warnings: []monitor.Warning{{Source: "omp", Message: "no", LastSuccess: f.now, Stale: true}}}, f.now)
	if !f.SetProblem(ConcernSettings, errors.New("line 1")) || f.SetProblem(ConcernSettings, errors.New("line 1")) {
		t.Fatal("only the first report is news")
	}
	problems := f.Problems(f.now)
	if len(problems) != 2 || problems[0] != (Problem{"Oh My Pi is stale, last refreshed at 14:02:00", "no", true}) {
		t.Fatalf("%+v", problems)
	}
	f.observe()
	if f.SetProblem(ConcernSettings, nil); len(f.Problems(f.now)) > 0 {
		t.Fatal("problems did not clear")
	}
}

func randomSnapshot(t *rapid.T) monitor.Snapshot {
	states := []monitor.State{monitor.Running, monitor.Blocked, monitor.Waiting, monitor.Completed, monitor.Failed, monitor.Cancelled}
	var sessions []monitor.Session
	for _, number := range rapid.SliceOfDistinct(rapid.IntRange(0, 7), rapid.ID).Draw(t, "ids") {
		next := session(fmt.Sprint(number), rapid.SampledFrom(states).Draw(t, "state"))
		next.Cwd = fmt.Sprint("/", number%3)
		next.Parent = rapid.SampledFrom([]string{"", "", "", "0", "1"}).Draw(t, "parent")
		sessions = append(sessions, next)
	}
	return statetest.Of(sessions...)
}

func TestRulesHoldWhateverHappens(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		f := observing(outer)
		someKey := func(t *rapid.T) monitor.Key { return key(fmt.Sprint(rapid.IntRange(0, 7).Draw(t, "id"))) }
		t.Repeat(map[string]func(*rapid.T){
			"observe": func(t *rapid.T) { f.Observe(randomSnapshot(t), f.now) },
			"pin":     func(t *rapid.T) { f.Pin(someKey(t)) },
			"see":     func(t *rapid.T) { f.See(someKey(t), f.now) },
			"wait":    func(t *rapid.T) { f.now = f.now.Add(time.Duration(rapid.IntRange(0, 3000).Draw(t, "ms")) * ms) },
			"motion":  func(t *rapid.T) { f.SetPreferences(Preferences{ReduceMotion: rapid.Bool().Draw(t, "reduce")}) },
			"":        func(t *rapid.T) { checkRules(t, f) },
		})
	})
}

func checkRules(t *rapid.T, f *fixture) {
	face := f.Face(f.now)
	if pinned := f.Pinned(); pinned != nil && (!pinned.State.Live() || face.Session != pinned) {
		t.Fatalf("pinned %+v, shown %+v", pinned, face.Session)
	}
	if (face.Session == nil) != (len(f.Live()) == 0) || face.Session != nil && !slices.Contains(f.Live(), face.Session) {
		t.Fatalf("shown %+v of %d", face.Session, len(f.Live()))
	}
	rows := func(items []Item, state monitor.State) (count int) {
		for _, item := range items {
			if item.Kind == ItemSession && item.Session.State == state {
				count++
			}
		}
		return count
	}
	for _, list := range [][]Item{f.SessionList(""), f.AttentionList(monitor.Key{}, "")} {
		if rows(list, monitor.Blocked) != face.Counts.Blocked || rows(list, monitor.Waiting) != face.Counts.Waiting {
			t.Fatalf("counts %+v do not match %+v", face.Counts, list)
		}
	}
	if f.ReduceMotion() && (face.Next.Equal(f.now) || face.Fading || face.Expanded == nil && !face.Pulsing && !face.Next.IsZero()) {
		t.Fatalf("Reduce motion schedules a frame: %+v", face)
	}
}
