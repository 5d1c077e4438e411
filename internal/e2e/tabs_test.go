package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentik/compositor"
	"agentik/internal/swaytest"
	"agentik/monitor"
)

func (d *Desk) waitFocusedTitle(text string) {
	d.t.Helper()
	d.Wait("the focused window to show "+text, func() bool {
		return slices.ContainsFunc(d.Windows(), func(w compositor.Window) bool { return w.Focused && strings.Contains(w.Title, text) })
	})
}

func TestKittysTabIsReachedAmongItsWindows(t *testing.T) {
	d := NewDesk(t, bin)
	socket := "unix:" + filepath.Join(d.Stage.Home, "kitty.sock")
	launch := func(kind, title string) func(string) {
		return func(script string) {
			d.Check(d.Program("kitty", "@", "--to", socket, "launch", "--type", kind, "--title", title, script).Run())
		}
	}
	window := d.Window("kitty", "-o", "allow_remote_control=socket-only", "--listen-on", socket, "cat")
	first := d.AgentIn(monitor.Claude, "shop", launch("tab", "first"))
	d.AgentIn(monitor.Claude, "shop", launch("tab", "second"))
	apart := d.AgentIn(monitor.Claude, "shop", launch("os-window", "apart"))
	d.waitFocusedTitle("apart")
	other := compositor.Focused(d.Windows())

	d.jumpTo(window, first.ID)
	d.waitFocusedTitle("first")
	d.jumpTo(other, apart.ID)
}

func TestKonsolesTabIsReachedOverTheBusAndOtherwiseItsWindow(t *testing.T) {
	swaytest.Need(t, "dbus-daemon")
	d := NewDesk(t, bin)
	d.Env = append(d.Env, "QT_QPA_PLATFORM=wayland")
	bus := filepath.Join(d.Stage.Home, "bus")
	d.Background(d.Program("dbus-daemon", "--nofork", "--config-file", d.Write("bus.conf", `<busconfig><listen>unix:path=`+bus+`</listen>
		<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`)))
	d.Wait("the bus", func() bool { _, err := os.Stat(bus); return err == nil })
	var window compositor.WindowID
	agent := d.AgentIn(monitor.Claude, "shop", func(script string) {
		window = d.Window("konsole", "--tabs-from-file", d.Write("tabs", "title: agent;; command: "+script+"\ntitle: other;; command: cat\n"))
	})
	d.Window("foot", "cat")

	offTheBus := d.Agentik("focus", agent.ID)
	offTheBus.Env = append(slices.Clone(d.Env), "DBUS_SESSION_BUS_ADDRESS=unix:path="+bus+"-gone")
	if said, err := offTheBus.CombinedOutput(); err != nil || !strings.Contains(string(said), "window only") {
		t.Fatalf("without the bus: %v: %s", err, said)
	}
	d.wantFocus(window)
	d.jumpTo(window, agent.ID)
	d.waitFocusedTitle("agent")
}
