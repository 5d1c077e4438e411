package e2e

import (
	"testing"

	"agentik/internal/proc"
)

// Otherwise `agentik quit; agentik` finds the old one still running, and leaves none.
func TestQuitReturnsOnlyWhenTheProcessHasEnded(t *testing.T) {
	d := NewDesk(t, bin)
	for range 5 {
		app := d.Start()
		d.Do("panel-open")
		d.Do("quit")
		if _, alive := (proc.System{}).Process(app.Process.Pid); alive {
			t.Fatal("quit returned while Agentik still ran")
		}
		d.WaitGone("the pill to go", PillStrip, Dark.Panel)
	}
}
