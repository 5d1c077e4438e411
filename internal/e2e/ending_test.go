package e2e

import (
	"os"
	"path/filepath"
	"syscall"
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

func TestAClosedTerminalTakesTheDemosHomeWithIt(t *testing.T) {
	d := NewDesk(t, bin)
	scratch := filepath.Join(d.Home, "tmp")
	d.Check(os.Mkdir(scratch, 0o700))
	d.Env = append(d.Env, "TMPDIR="+scratch)
	show := d.Background(d.Agentik("demo"))
	d.WaitFor("the demo's blocked count", PillStrip, Dark.Blocked)
	d.Check(show.Process.Signal(syscall.SIGHUP))
	<-show.Exited
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Fatalf("left behind: %v, %v", left, err)
	}
}
