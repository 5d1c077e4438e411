package focus

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"agentik/compositor"
	"agentik/compositor/terminal"
)

// patience is how long SetAgents waits behind a frozen compositor or multiplexer.
const patience = 250 * time.Millisecond

// Status is what an agent is doing.
type Status uint8

// The statuses.
const (
	Busy Status = iota
	Asking
	Idle
)

// Agent is what a Tracker needs to know of an agent's process.
type Agent struct {
	Status     Status
	Activity   time.Time
	ReadsTitle bool // its title is a witness of its state
}

// View is what the user has in front of them.
type View struct {
	Output string
	PIDs   []int // the agents that are certainly in sight, in order
}

// Tracker follows the focus and agents' titles. It acts only on news: from the compositor, from
// an agent, or of a key pressed in tmux.
type Tracker struct {
	desktop Desktop
	onView  func(View)
	onTitle func(pid int, title string)
	updates chan update

	// The fields below belong to Run's goroutine.
	agents  map[int]Agent
	places  map[int]terminal.Place
	locator terminal.Locator
	focused compositor.WindowID
	output  string
	told    View
	panes
}

type update struct {
	agents map[int]Agent
	done   chan struct{}
}

// NewTracker returns a tracker that calls its two functions on Run's goroutine.
func NewTracker(desktop Desktop, onView func(View), onTitle func(pid int, title string)) *Tracker {
	return &Tracker{
		desktop: desktop, onView: onView, onTitle: onTitle, updates: make(chan update, 1),
		places: map[int]terminal.Place{}, locator: terminal.Locator{Processes: desktop.Processes},
	}
}

// SetAgents names the live agents, by pid. It returns once the view that holds for them has been
// reported, so that the caller can judge their change by it. Calls must not overlap.
func (t *Tracker) SetAgents(ctx context.Context, agents map[int]Agent) {
	select {
	case <-t.updates: // the newest wins
	default:
	}
	next := update{agents, make(chan struct{})}
	t.updates <- next
	select {
	case <-next.done:
	case <-ctx.Done():
	case <-time.After(patience):
	}
}

// Run tracks until ctx ends.
func (t *Tracker) Run(ctx context.Context) {
	var following sync.WaitGroup
	defer following.Wait()
	events := make(chan compositor.Event, 64) // when it is full, the stream waits
	if t.desktop.Compositor != nil {
		following.Go(func() {
			compositor.Follow(ctx, t.desktop.Compositor, func(event compositor.Event) {
				select {
				case events <- event:
				case <-ctx.Done():
				}
			})
		})
	}
	t.panes = newPanes()
	defer t.stopWatchingKeys()
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			t.hear(ctx, event, events)
		case next := <-t.updates:
			t.setAgents(ctx, next.agents)
			t.tell()
			close(next.done)
		case <-t.keys.pressed:
			t.probeSoon()
		case <-t.probe.C:
			t.probeTitles(ctx)
		case <-t.clientKeys.pressed:
			t.glance.Reset(glanceAfter)
		case <-t.glance.C:
			t.watchClients()
			t.readPanes(ctx)
		}
		t.tell()
	}
}

// hear takes an event and all that wait behind it, and asks the compositor once for them all.
func (t *Tracker) hear(ctx context.Context, event compositor.Event, waiting <-chan compositor.Event) {
	changed := false
	for remaining := len(waiting); ; remaining-- {
		if event.Retitled == "" {
			changed = true
		} else {
			t.retitle(event.Retitled, event.Title)
		}
		if remaining == 0 {
			break
		}
		event = <-waiting
	}
	if changed {
		t.readWindows(ctx)
	}
}

func (t *Tracker) retitle(window compositor.WindowID, title string) {
	for i := range t.locator.Windows {
		if t.locator.Windows[i].ID == window {
			t.locator.Windows[i].Title = title
		}
	}
	for pid, place := range t.places {
		if !place.Multiplexed && place.ShownIn(window) {
			t.onTitle(pid, title)
		}
	}
}

func (t *Tracker) readWindows(ctx context.Context) {
	before, focusedBefore := t.locator.Windows, t.focused
	t.locator.Windows, _ = t.desktop.Compositor.Windows(ctx) // without an answer, nothing is in view
	t.focused = compositor.Focused(t.locator.Windows)
	if output, err := t.desktop.Compositor.FocusedOutput(ctx); err == nil {
		t.output = output
	}
	for _, window := range t.locator.Windows {
		t.retitle(window.ID, window.Title)
	}
	same := slices.EqualFunc(before, t.locator.Windows, func(a, b compositor.Window) bool { return a.ID == b.ID && a.PID == b.PID })
	intoMultiplexer := t.focused != focusedBefore && t.mayShowWaitingPane()
	if intoMultiplexer {
		t.locator.Forget()
	}
	for pid, place := range t.places {
		inFocus := slices.ContainsFunc(place.Windows, func(w compositor.Window) bool { return w.ID == t.focused })
		if !same || inFocus || intoMultiplexer && place.Multiplexed {
			t.locate(ctx, pid)
		}
	}
	if intoMultiplexer {
		t.watchClients()
	}
}

func (t *Tracker) setAgents(ctx context.Context, agents map[int]Agent) {
	before := t.agents
	t.agents = agents
	maps.DeleteFunc(t.places, func(pid int, _ terminal.Place) bool {
		_, lives := agents[pid]
		if !lives {
			t.onTitle(pid, "")
			delete(t.unvisited, pid)
		}
		return !lives
	})
	var changed []int
	for pid, agent := range agents {
		earlier, known := before[pid]
		// A quick turn can start and end between two updates.
		if !known || earlier.Status != agent.Status || agent.Status != Busy && !earlier.Activity.Equal(agent.Activity) {
			changed = append(changed, pid)
		}
	}
	mayBeInPane := func(pid int) bool {
		place, known := t.places[pid]
		return !known || place.Multiplexed
	}
	if slices.ContainsFunc(changed, mayBeInPane) {
		t.locator.Forget()
	}
	for _, pid := range changed {
		t.unvisited[pid] = agents[pid].Status != Busy
		t.locate(ctx, pid)
	}
	if len(changed) > 0 {
		t.watchClients()
	}
	for pid, agent := range agents {
		acted := before != nil && before[pid] != agent
		if acted && t.titleMayChange(pid) {
			t.probeSoon()
		}
		if acted && agent.Status == Idle || agent.Status == Asking && (acted || before == nil) {
			t.watchKeys(pid)
		}
	}
}

func (t *Tracker) locate(ctx context.Context, pid int) {
	place, _ := t.locator.Locate(ctx, pid) // one with no window is simply not in view
	t.places[pid] = place
	if place.ShownIn(t.focused) {
		delete(t.unvisited, pid)
	}
	title := place.PaneTitle
	if !place.Multiplexed && place.Alone {
		title = place.Windows[0].Title
	}
	t.onTitle(pid, title)
}

// tell reports the view if it has changed.
func (t *Tracker) tell() {
	view := View{Output: t.output}
	for pid, place := range t.places {
		if place.ShownIn(t.focused) {
			view.PIDs = append(view.PIDs, pid)
		}
	}
	slices.Sort(view.PIDs)
	if view.Output != t.told.Output || !slices.Equal(view.PIDs, t.told.PIDs) {
		t.told = view
		t.onView(view)
	}
}
