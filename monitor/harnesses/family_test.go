package harnesses_test

import (
	"slices"
	"testing"

	"agentik/internal/demo"
	"agentik/monitor"
)

func played(t *testing.T, test func(w *world, agent *demo.Agent)) {
	t.Parallel()
	for _, harness := range demo.Harnesses {
		t.Run(string(harness), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, harness)
			test(w, w.agent(harness, "shop"))
		})
	}
}

func TestASubagentIsListedUnderItsParentAndKeepsItRunning(t *testing.T) {
	played(t, func(w *world, parent *demo.Agent) {
		parent.Prompt("Audit the prices")
		r := w.record()
		child := parent.Delegate("Audit", "Check each price")
		if parent.Harness != monitor.Claude { // whose pid file stays busy meanwhile
			r.Await(child.ID, monitor.Running)
			parent.Finish("It is under way.")
			r.Await(parent.ID, monitor.Running, turn(monitor.TurnCompleted))
		}
		r.Await(child.ID, monitor.Running, func(s monitor.Session) bool { return s.Parent == parent.ID && s.Title == "Audit" })
		child.Finish("All prices are right.")
		r.Await(child.ID, monitor.Completed)
		parent.Finish("Done.")
		r.Await(parent.ID, monitor.Waiting)
		if states := r.States(parent.ID); !slices.Equal(states, []monitor.State{monitor.Running, monitor.Waiting}) {
			w.Errorf("the parent went through %v", states)
		}
	})
}

func TestTodosAndAUsageLimitShow(t *testing.T) {
	played(t, func(w *world, agent *demo.Agent) {
		r := w.record()
		agent.Prompt("Fix it")
		agent.Plan(1, "Read", "Fix", "Test")
		r.Await(agent.ID, monitor.Running, func(s monitor.Session) bool {
			return s.Task == "Fix" && s.Todos == monitor.Progress{Done: 1, Total: 3} && s.Work == monitor.Planning
		})
		agent.HitLimit()
		s := r.Await(agent.ID, monitor.Waiting, turn(monitor.TurnFailed))
		if !s.Limit.Reached || s.Work != monitor.Pausing || s.Limit.Resets.IsZero() != (agent.Harness == monitor.OMP) {
			w.Errorf("session is %+v", s)
		}
	})
}
