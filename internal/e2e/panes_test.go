package e2e

import (
	"testing"

	"agentik/monitor"
)

func TestChangingToATmuxPaneMarksItSeen(t *testing.T) {
	d := NewDesk(t, bin)
	d.Configure("reduce_motion = true\n")
	tmux := d.Tmux()
	hidden := tmux.Agent(monitor.Claude, "hidden", "new-session", "-d", "-s", "work")
	tmux.Do("new-window", "-t", "work", "cat")
	tmux.Do("bind-key", "-n", "n", "next-window")
	tmux.Attach("work")
	d.Start()
	d.waitAgentIs(hidden, monitor.Running)
	hidden.Finish("Done.")
	d.waitAgentIs(hidden, monitor.Waiting)
	d.Wait("the expansion", func() bool { return d.Find(PillStrip, Dark.Waiting).Dx() > 180 })

	d.Key("n") // tmux takes the key, and the pane never sees it
	d.Wait("the pill to collapse", func() bool { return d.Find(PillStrip, Dark.Waiting).Dx() < 180 })
	d.refuseFocus("no session needs you", "--next")
}
