package shell

import (
	"context"
	"sync"
	"time"

	"agentik/chat/notes"
	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/shell/panel"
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
	watching := harnesses.Monitor(a.MonitorOptions(*a.model.Settings()))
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
	a.model.SetChats(a.chats.engine.State())
	a.model.SetReading(a.windows.reading())
	snapshot := a.withRequests(a.model.Chats().Merge(a.sessions.local))
	a.releaseMemoryIfGrown()
	a.keepUsage(snapshot)
	a.notifier.Send(a.model.Observe(snapshot, time.Now()))
	a.sessions.shown.publish(snapshot)
	a.keeper.Observe(notes.Named(*a.model.Chats(), snapshot))
	a.redraw()
}

func (a *app) loadPage(load state.LoadPage) {
	journals, session := a.sessions.monitor, load.Transcript.Session
	held, isChat := a.model.Chats().ChatOf(session)
	unlisted := !isChat && a.model.Session(session) == nil && !load.Transcript.Opened()
	read := func(ctx context.Context) (monitor.Page, error) {
		if isChat {
			return a.chats.engine.Transcript(ctx, held.ID, load.Request)
		}
		if session.Harness == monitor.Script {
			return a.chats.desk.Transcript(session), nil
		}
		return journals.Transcript(ctx, session, load.Request)
	}
	a.spawn(func(ctx context.Context) {
		loaded := panel.Prepare(read(ctx))
		if unlisted && loaded.Err == nil {
			if found, err := journals.Locate(ctx, session); err == nil {
				loaded.Found = &found
			}
		}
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
