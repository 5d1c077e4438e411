package state

import (
	"testing"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
)

func eachJump(t *testing.T, test func(t *testing.T, jump time.Duration)) {
	for name, jump := range map[string]time.Duration{"forwards": 72 * time.Hour, "backwards": -5 * time.Hour} {
		t.Run(name, func(t *testing.T) { test(t, jump) })
	}
}

func TestRotationGoesOnAfterAJumpOfTheClock(t *testing.T) {
	eachJump(t, func(t *testing.T, jump time.Duration) {
		f := observing(t, session("a", monitor.Running), session("b", monitor.Running))
		f.wantShown(time.Second, "a", 1)
		f.now = f.now.Add(jump)
		f.wantShown(time.Second, "b", 1)
		f.wantShown(HoldFor+2*FadeFor, "a", 1)
	})
}

func TestAJumpOfTheClockLeavesNothingStuck(t *testing.T) {
	eachJump(t, func(t *testing.T, jump time.Duration) {
		running, waiting := session("a", monitor.Running), session("a", monitor.Waiting)
		f := observing(t, running)
		f.change(func(s *settings.Settings) { s.Notify = true })
		f.observe(waiting)
		f.after(time.Second)
		f.now = f.now.Add(jump)
		if face := f.Face(f.now); face.Expanded != nil || face.Pulsing || !face.Next.IsZero() {
			t.Fatalf("%+v", face)
		}
		f.observe(running)
		if sent := f.observe(waiting); len(sent) != 1 || sent[0].Withdraw {
			t.Fatalf("still cooling down: %+v", sent)
		}
		if f.after(time.Second).Reveal != 1 || f.after(ExpandFor).Expanded != nil {
			t.Fatal("the next expansion does not last its usual time")
		}
	})
}

func TestUsageIsAskedAgainAfterAJumpOfTheClock(t *testing.T) {
	eachJump(t, func(t *testing.T, jump time.Duration) {
		f, usage := observing(t), Inquiry[int]{Live: true}
		first, _ := usage.Need(f.Model, f.now, "usage")
		first.Answer([]byte("1"), nil)
		if again, retry := usage.Need(f.Model, f.now.Add(jump), "usage"); again == nil {
			t.Fatalf("not before %v", retry)
		}
	})
}

func TestATimeFarAheadIsGivenAsADate(t *testing.T) {
	now := observing(t).now
	if got := LastActivity(now.Add(72*time.Hour), now); got != "Last activity 05/01/2027" {
		t.Fatal(got)
	}
}
