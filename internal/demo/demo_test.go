package demo_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentik/internal/demo"
	"agentik/monitor"
	"agentik/monitor/harnesses"
)

func TestTheRealMonitorSeesTheOpeningScene(t *testing.T) {
	stage := demo.NewStage(t.TempDir())
	t.Cleanup(func() { stage.Close() })
	if _, err := stage.Show(); err != nil {
		t.Fatal(err)
	}
	options := stage.Options()
	options.Now = func() time.Time { return time.Now().Add(time.Second) }
	snapshot := harnesses.Monitor(options).Scan(t.Context(), monitor.LiveAndRecent)

	got := map[string]string{}
	for _, s := range snapshot.Sessions {
		got[s.Title] = string(s.State) + " " + string(s.Work) + ": " + s.Summary()
	}
	want := map[string]string{
		"Install guide":      "completed : Fix the broken links in the install guide",
		"Journal reader":     "running verifying: Run the monitor tests",
		"Survey the callers": "running searching: List every caller of Tail.Read",
		"Release notes page": "running connecting: Fetch the release feed",
		"Invoice rollout":    "blocked awaiting_input: Which rollout should I use?",
		"Orders migration":   "blocked awaiting_input: Needs permission to run a command",
		"Tax rounding":       "waiting awaiting_input: Why is the cart total off by a cent?",
	}
	if diff := cmp.Diff(want, got); diff != "" || len(snapshot.Warnings) > 0 {
		t.Errorf("warnings %v, sessions (-want +got):\n%s", snapshot.Warnings, diff)
	}
}
