package desk_test

import (
	"testing"
	"time"

	"agentik/chat/desk"
	"agentik/chat/desk/desktest"
	"agentik/internal/wallclock/wallclocktest"
	"agentik/monitor"
)

var jumps = []time.Duration{72 * time.Hour, -5 * time.Hour}

func TestSettingTheClockEndsNoRequestAndNoStatus(t *testing.T) {
	for _, jump := range jumps {
		r := desktest.Start(t)
		report(t, r, desk.Sender{Cwd: "/src/blog"}, desk.Working, "Building")
		ended := ask(t.Context(), r, question(shop))
		now := wallclocktest.Set(time.Now(), jump)
		if view := r.Observe(monitor.Snapshot{}, now); len(view.Pending) != 1 || len(view.Snapshot.Sessions) != 2 {
			t.Fatalf("after %v: %+v", jump, view)
		}
		if view := r.Observe(monitor.Snapshot{}, now.Add(desk.ExpireAfter)); len(view.Snapshot.Sessions) != 1 {
			t.Fatalf("after %v the status does not expire: %+v", jump, view)
		}
		r.Choose("y")
		want(t, <-ended, "answered <nil>")
	}
}

func TestOnlyALaterTurnEndsAStatusOrAMirrorWhenTheClockIsSet(t *testing.T) {
	for _, jump := range jumps {
		r, asking := desktest.Start(t), question(shop)
		asking.Mirror, asking.Sender.Session = true, "a"
		report(t, r, asking.Sender, desk.Working, "Building")
		ask(t.Context(), r, asking)
		now := wallclocktest.Set(time.Now(), jump).Add(time.Minute)
		stands := func(written time.Time) (status, mirror bool) {
			session := monitor.Session{ID: "a", Harness: monitor.Claude, State: monitor.Waiting, TurnStarted: written, LastActivity: written}
			view := r.Observe(monitor.Snapshot{Sessions: []monitor.Session{session}}, now)
			return view.Snapshot.Sessions[0].Task == "Building", len(view.Pending) == 1
		}
		if status, mirror := stands(time.Now().Round(0).Add(-time.Second)); !status || !mirror {
			t.Errorf("after %v an earlier turn leaves the status: %v, the mirror: %v", jump, status, mirror)
		}
		if status, mirror := stands(now.Round(0).Add(-time.Second)); status || mirror {
			t.Errorf("after %v a later turn leaves the status: %v, the mirror: %v", jump, status, mirror)
		}
	}
}

func TestATurnFromBeforeTheClockWasSetBackEndsNoNewStatus(t *testing.T) {
	r, from := desktest.Start(t), shop
	from.Session = "b"
	report(t, r, from, desk.Working, "Building")
	session := monitor.Session{ID: "b", Harness: monitor.Codex, State: monitor.Running, TurnStarted: time.Now().Round(0).Add(5 * time.Hour)}
	want(t, rows(r, 0, session), "codex running Building")
}
