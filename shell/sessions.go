package shell

import (
	"context"
	"sync"
	"time"

	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/watch"
)

// sessions is where the model's snapshots come from, and who else wants them.
type sessions struct {
	monitor     *monitor.Monitor
	stopMonitor context.CancelFunc
	local       monitor.Snapshot // with other machines' sessions merged in
	shown       feed
}

// watchSessions starts the monitor, in place of any earlier one.
func (a *app) watchSessions() {
	if a.sessions.stopMonitor != nil {
		a.sessions.stopMonitor()
	}
	watching := a.NewMonitor(*a.model.Settings())
	a.sessions.monitor = watching
	a.sessions.stopMonitor = a.spawn(func(ctx context.Context) {
		sources := watch.Sources{Monitor: watching, Hosts: a.Hosts, Desktop: a.Windows, OnView: func(view watch.View) {
			a.post(ctx, func() { a.setView(view) })
		}}
		err := watch.Run(ctx, sources, func(snapshot monitor.Snapshot) {
			a.post(ctx, func() {
				a.sessions.local = snapshot
				a.observe()
			})
		})
		if err != nil {
			a.post(ctx, func() { a.log(err) })
		}
	})
}

// observe gives the model, and every watcher on the socket, the sessions as they now are.
func (a *app) observe() {
	snapshot := a.sessions.local
	if !a.model.Loaded() {
		a.releaseMemorySoon() // the first scan reads much that is not kept
	}
	a.notifier.Send(a.model.Observe(snapshot, time.Now()))
	a.sessions.shown.publish(snapshot)
	a.redraw()
}

func (a *app) loadPage(load state.LoadPage) {
	source, session := a.sessions.monitor, load.Transcript.Session
	a.spawn(func(ctx context.Context) {
		loaded := state.Prepare(source.Transcript(ctx, session, load.Request))
		a.display.Post(func() {
			load.Transcript.Apply(load.Request, loaded)
			a.redrawPanels()
		})
	})
}

// feed hands the newest snapshot to any number of goroutines. A slow one skips some.
type feed struct {
	mutex   sync.Mutex // guards the fields below
	latest  *monitor.Snapshot
	changed chan struct{}
}

func (f *feed) publish(snapshot monitor.Snapshot) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.latest = &snapshot
	if f.changed != nil {
		close(f.changed)
		f.changed = nil
	}
}

// next waits for a snapshot other than the one last seen, which may be nil.
func (f *feed) next(ctx context.Context, seen *monitor.Snapshot) (*monitor.Snapshot, error) {
	for {
		f.mutex.Lock()
		if f.changed == nil {
			f.changed = make(chan struct{})
		}
		latest, changed := f.latest, f.changed
		f.mutex.Unlock()
		if latest != seen {
			return latest, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
