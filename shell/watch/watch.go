// Package watch joins what makes up the list of sessions: this machine's monitor, the titles of
// agents' windows, and other machines. The pill and the subcommands that stream share it.
package watch

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"agentik/compositor/focus"
	"agentik/monitor"
	"agentik/monitor/remote"
)

// showStateInTitle are the harnesses whose terminal title says more than their files.
var showStateInTitle = []monitor.Harness{monitor.OMP, monitor.Codex, monitor.Gemini}

// Sources says what to watch.
type Sources struct {
	Monitor *monitor.Monitor
	Hosts   *remote.Hosts
	Desktop focus.Desktop
	// OnView may be nil. It hears of a view before the snapshot that is to be judged by it.
	OnView func(View)
}

// View is what the user has in front of them.
type View struct {
	Output   string
	Sessions []monitor.Key
}

type watcher struct {
	Sources
	publish func(monitor.Snapshot)

	mutex  sync.Mutex // guards the fields below, and keeps callbacks from overlapping
	local  *monitor.Snapshot
	merged *monitor.Snapshot
	sight  focus.View
	view   View
}

// Run publishes a snapshot at the start and at every change, until ctx ends. Callbacks never overlap.
func Run(ctx context.Context, sources Sources, publish func(monitor.Snapshot)) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	w := &watcher{Sources: sources, publish: publish}
	tracker := focus.NewTracker(sources.Desktop, w.setSight, sources.Monitor.SetWindowTitle)
	workers.Go(func() { tracker.Run(ctx) })
	workers.Go(func() { w.followHosts(ctx) })
	return sources.Monitor.Run(ctx, func(local monitor.Snapshot) {
		tracker.SetAgents(ctx, agentsOf(local))
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.local = &local
		w.tellView()
		w.tell(w.Hosts.Merge(local))
	})
}

func (w *watcher) followHosts(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.Hosts.Changed():
		}
		w.mutex.Lock()
		if w.local != nil {
			if merged := w.Hosts.Merge(*w.local); !reflect.DeepEqual(&merged, w.merged) {
				w.tell(merged)
			}
		}
		w.mutex.Unlock()
	}
}

func (w *watcher) tell(merged monitor.Snapshot) {
	w.merged = &merged
	w.publish(merged)
}

func (w *watcher) setSight(sight focus.View) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.sight = sight
	w.tellView()
}

func (w *watcher) tellView() {
	if w.OnView == nil {
		return
	}
	view := View{Output: w.sight.Output}
	for i := 0; w.local != nil && i < len(w.local.Sessions); i++ {
		if session := &w.local.Sessions[i]; hasTerminal(session) && slices.Contains(w.sight.PIDs, session.PID) {
			view.Sessions = append(view.Sessions, session.Key())
		}
	}
	if view.Output != w.view.Output || !slices.Equal(view.Sessions, w.view.Sessions) {
		w.view = view
		w.OnView(view)
	}
}

func hasTerminal(session *monitor.Session) bool {
	return session.State.Live() && session.Parent == "" && session.Ownership.Focusable()
}

func agentsOf(snapshot monitor.Snapshot) map[int]focus.Agent {
	agents := make(map[int]focus.Agent, len(snapshot.Sessions))
	for i := range snapshot.Sessions {
		session := &snapshot.Sessions[i]
		if !hasTerminal(session) {
			continue
		}
		agent := focus.Agent{Activity: session.LastActivity, ReadsTitle: slices.Contains(showStateInTitle, session.Harness)}
		switch session.State {
		case monitor.Blocked:
			agent.Status = focus.Asking
		case monitor.Waiting:
			agent.Status = focus.Idle
		}
		agents[session.PID] = agent
	}
	return agents
}
