package focus

import (
	"context"
	"slices"
	"time"

	"agentik/compositor"
	"agentik/compositor/terminal"
)

const (
	// Titles are read after an agent has acted: soon, then ever more rarely, then no more.
	firstProbe = 500 * time.Millisecond
	lastProbe  = 32 * time.Second
	// glanceAfter is the time from a key in tmux to asking which pane it shows. It bounds the cost of typing.
	glanceAfter = 2 * time.Second
)

// panes decides when a Tracker asks tmux, which sends no news.
type panes struct {
	keys       *keyWatcher // in the panes of agents
	probe      *time.Timer
	probeAfter time.Duration // zero when no probe is due

	unvisited  map[int]bool // agents that have not been in sight since they came to need the user
	clientKeys *keyWatcher  // in the focused window's tmux clients
	glance     *time.Timer
}

func newPanes() panes {
	p := panes{keys: newKeyWatcher(), clientKeys: newKeyWatcher(), unvisited: map[int]bool{}}
	p.probe, p.glance = time.NewTimer(0), time.NewTimer(0)
	p.probe.Stop()
	p.glance.Stop()
	return p
}

func (p *panes) stopWatchingKeys() {
	p.keys.close()
	p.clientKeys.close()
}

// focusedProcess returns the process of the window that has the focus, if one has.
func (t *Tracker) focusedProcess() (pid int, found bool) {
	at := slices.IndexFunc(t.locator.Windows, func(w compositor.Window) bool { return w.Focused })
	if at < 0 {
		return 0, false
	}
	return t.locator.Windows[at].PID, true
}

// mayShowWaitingPane reports whether it is worth asking multiplexers what the focused window shows.
func (t *Tracker) mayShowWaitingPane() bool {
	window, focused := t.focusedProcess()
	for pid, place := range t.places {
		if focused && place.Multiplexed && t.agents[pid].Status != Busy {
			return terminal.HoldsMultiplexer(t.desktop.Processes, window)
		}
	}
	return false
}

// watchClients listens for the next key or click that may bring an unvisited pane into sight.
func (t *Tracker) watchClients() {
	hiding := false
	for pid, unvisited := range t.unvisited {
		hiding = hiding || unvisited && t.places[pid].Multiplexed
	}
	if window, focused := t.focusedProcess(); focused && hiding {
		for _, tty := range terminal.TmuxTTYs(t.desktop.Processes, window) {
			t.clientKeys.watchOnce(tty)
		}
	}
}

func (t *Tracker) titleMayChange(pid int) bool {
	return t.places[pid].Multiplexed && t.agents[pid].ReadsTitle && t.agents[pid].Status == Busy
}

// watchKeys listens for the next key in a pane: it answers the question, or shows that the user is there.
func (t *Tracker) watchKeys(pid int) {
	if tty := t.desktop.Processes.Stdin(pid); t.places[pid].Multiplexed && terminal.IsTTY(tty) {
		t.keys.watchOnce(tty)
	}
}

func (t *Tracker) probeSoon() {
	if t.probeAfter != firstProbe {
		t.probeAfter = firstProbe
		t.probe.Reset(firstProbe)
	}
}

func (t *Tracker) probeTitles(ctx context.Context) {
	again := false
	for pid := range t.places {
		if t.agents[pid].Status == Asking {
			t.watchKeys(pid)
		}
		again = again || t.titleMayChange(pid)
	}
	t.readPanes(ctx)
	if t.probeAfter *= 2; again && t.probeAfter <= lastProbe {
		t.probe.Reset(t.probeAfter)
	} else {
		t.probeAfter = 0
	}
}

func (t *Tracker) readPanes(ctx context.Context) {
	t.locator.Forget()
	for pid, place := range t.places {
		if place.Multiplexed {
			t.locate(ctx, pid)
		}
	}
}
