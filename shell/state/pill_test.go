package state

import (
	"fmt"
	"testing"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
)

const ms = time.Millisecond

func TestRotationHoldsFadesOutAndFadesIn(t *testing.T) {
	f := observing(t, session("a", monitor.Running), session("b", monitor.Running))
	f.wantShown(2000*ms, "a", 1)
	f.wantShown(200*ms, "a", 1-Progress(200*ms, FadeFor))
	f.wantShown(50*ms, "b", 0)
	if face := f.after(100 * ms); !face.Entering || face.Ordinal != 2 {
		t.Fatalf("entering: %+v", face)
	}
	f.wantShown(150*ms, "b", 1)
	if next := f.Face(f.now).Next; next.Sub(f.now) != HoldFor {
		t.Fatalf("a held face changes in %v", next.Sub(f.now))
	}
}

func TestPresentationHoldsFiveSecondsAtHalfSpeed(t *testing.T) {
	f := observing(t, session("a", monitor.Running), session("b", monitor.Running))
	f.change(func(s *settings.Settings) { s.Presentation = true })
	f.wantShown(5000*ms, "a", 1)
	f.wantShown(500*ms, "b", 1)
	if f.OrbSpeed() != 0.5 || !f.HighContrast() {
		t.Fatalf("speed %v, contrast %v", f.OrbSpeed(), f.HighContrast())
	}
	f.change(func(s *settings.Settings) { s.ReduceMotion = on() })
	if face := f.after(time.Minute); face.Session.ID != "b" || f.OrbSpeed() != 0 {
		t.Fatal("Reduce motion does not take precedence")
	}
}

func TestRotationFollowsIdentity(t *testing.T) {
	a, b, c := session("a", monitor.Running), session("b", monitor.Running), session("c", monitor.Running)
	f := observing(t, a, b, c)
	f.wantShown(2500*ms, "b", 1)
	f.observe(c, session("new", monitor.Running), b, a)
	f.wantShown(0, "b", 1)
	f.observe(c, a)
	f.wantShown(FadeFor, "a", 1)
}

func TestOneSessionNeverFades(t *testing.T) {
	f := observing(t, session("a", monitor.Running))
	if face := f.after(10 * time.Second); face.Opacity != 1 || !face.Next.IsZero() {
		t.Fatalf("%+v", face)
	}
}

func TestSeenWaitingSessionsRecedeInACrowd(t *testing.T) {
	sessions := []monitor.Session{session("busy", monitor.Running)}
	for i := range crowd {
		sessions = append(sessions, session(fmt.Sprint(i), monitor.Waiting))
	}
	f := observing(t, sessions...)
	for _, waiting := range sessions {
		f.See(waiting.Key(), f.now)
	}
	f.wantShown(time.Minute, "busy", 1)
	f.observe(sessions[:crowd]...)
	f.wantShown(2500*ms, "0", 1)
}

func TestPinStopsTheRotationUntilTheSessionEnds(t *testing.T) {
	f := observing(t, session("a", monitor.Blocked), session("b", monitor.Running), session("c", monitor.Waiting))
	f.Pin(key("b"))
	if face := f.after(time.Minute); face.Session.ID != "b" || !face.Pinned || face.Counts != (Counts{Running: 1, Blocked: 1, Waiting: 1}) {
		t.Fatalf("%+v", face)
	}
	f.observe(session("a", monitor.Blocked), session("b", monitor.Failed))
	if f.Pin(key("b")); f.Pinned() != nil {
		t.Fatal("the pin outlived its session")
	}
}

func TestExpansionLastsEightSeconds(t *testing.T) {
	for _, next := range []monitor.State{monitor.Waiting, monitor.Blocked} {
		f := observing(t, session("a", monitor.Running))
		f.observe(session("a", next))
		if face := f.after(90 * ms); face.Expanded == nil || face.Reveal <= 0 || face.Reveal >= 1 {
			t.Fatalf("revealing: %+v", face)
		}
		if f.after(90*ms).Reveal != 1 || f.after(7820*ms).Reveal != 1 {
			t.Fatal("not fully expanded from 180 ms to 8 s")
		}
		if f.after(90*ms).Expanded == nil || f.after(90*ms).Expanded != nil {
			t.Fatal("the collapse does not take 180 ms")
		}
	}
}

func TestResolvingCollapsesAtOnce(t *testing.T) {
	f := observing(t, session("a", monitor.Running))
	f.observe(session("a", monitor.Blocked))
	f.after(time.Second)
	f.observe(session("a", monitor.Running))
	if f.Expanded(f.now) != nil || f.after(RevealFor).Expanded != nil {
		t.Fatal("still expanded")
	}
}

func TestReduceMotionExpandsAndCollapsesWithNoTransition(t *testing.T) {
	f := observing(t, session("a", monitor.Running))
	f.SetPreferences(Preferences{ReduceMotion: true})
	f.observe(session("a", monitor.Blocked))
	if face := f.after(0); face.Reveal != 1 {
		t.Fatalf("%+v", face)
	}
	f.Collapse(f.now)
	if face := f.after(0); face.Expanded != nil || !face.Next.IsZero() {
		t.Fatalf("%+v", face)
	}
}

func TestBlockedKeepsTheExpansionFromWaiting(t *testing.T) {
	f := observing(t, session("a", monitor.Running), session("b", monitor.Running))
	f.observe(session("a", monitor.Blocked), session("b", monitor.Running))
	f.observe(session("a", monitor.Blocked), session("b", monitor.Waiting))
	if face := f.after(time.Second); face.Expanded.ID != "a" || face.Pulsing {
		t.Fatalf("%+v", face)
	}
}

func TestWhatEachChangeRaises(t *testing.T) {
	ended := func(state monitor.State, turn monitor.Turn) monitor.Session {
		s := session("a", state)
		s.LastTurn = turn
		return s
	}
	running, waiting := session("a", monitor.Running), session("a", monitor.Waiting)
	quickTurn, child, childDone := waiting, session("c", monitor.Running), session("c", monitor.Completed)
	quickTurn.TurnStarted, child.Parent, childDone.Parent = time.Unix(1, 0), "a", "a"
	type raised struct{ expands, pulses, unseen bool }
	type sessions = []monitor.Session
	for name, test := range map[string]struct {
		before, after sessions
		want          raised
	}{
		"turn ends well":       {sessions{running}, sessions{waiting}, raised{true, true, true}},
		"between snapshots":    {sessions{waiting}, sessions{quickTurn}, raised{true, true, true}},
		"turn fails":           {sessions{running}, sessions{ended(monitor.Waiting, monitor.TurnFailed)}, raised{true, false, true}},
		"own interrupt":        {sessions{running}, sessions{ended(monitor.Waiting, monitor.TurnCancelled)}, raised{}},
		"script ends well":     {sessions{running}, sessions{session("a", monitor.Completed)}, raised{false, true, true}},
		"killed mid-turn":      {sessions{running}, sessions{ended(monitor.Failed, monitor.TurnOpen)}, raised{false, false, true}},
		"idle terminal closed": {sessions{waiting}, sessions{session("a", monitor.Completed)}, raised{}},
		"history found":        {nil, sessions{session("a", monitor.Completed)}, raised{}},
		"found waiting":        {nil, sessions{waiting}, raised{}},
		"subagent ends":        {sessions{running, child}, sessions{running, childDone}, raised{}},
	} {
		f := observing(t, test.before...)
		f.observe(test.after...)
		face := f.after(PulseFor - 10*ms)
		if got := (raised{face.Expanded != nil, face.Pulsing, f.Unseen(key("a"))}); got != test.want {
			t.Errorf("%s: %+v, want %+v", name, got, test.want)
		}
		if f.after(10 * ms).Pulsing {
			t.Errorf("%s: still pulsing after three seconds", name)
		}
	}
}
