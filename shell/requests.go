package shell

import (
	"context"
	"path/filepath"
	"time"

	"agentik/chat/desk"
	"agentik/internal/control"
	"agentik/internal/proc"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/state"
)

func (a *app) startDesk(server *control.Server) {
	a.chats.desk = desk.New(desk.Options{
		Inbox: a.chats.inbox, Processes: proc.System{}, LogDir: filepath.Join(a.StateDir, "requests"),
		OnError: func(err error) { a.post(a.ctx, func() { a.report(err) }) },
	})
	a.configureDesk(*a.model.Settings())
	a.chats.desk.Register(server)
}

func (a *app) configureDesk(config settings.Settings) {
	options := a.MonitorOptions(config)
	a.chats.desk.Exclude(monitor.Exclude(options.Excluded, options.Home))
}

// withRequests adds statuses and requests to the sessions, and tells the model of them.
func (a *app) withRequests(snapshot monitor.Snapshot) monitor.Snapshot {
	view := a.chats.desk.Observe(snapshot, time.Now())
	a.model.SetRequests(view.Pending)
	a.model.SetDesk(view.Notify, view.Logged)
	if len(view.Snapshot.Sessions) < len(a.model.Snapshot().Sessions) {
		a.releaseMemorySoon() // a flood of requests may have ended
	}
	return view.Snapshot
}

func (a *app) loadRequestLog(log *state.RequestLog) {
	a.spawn(func(ctx context.Context) {
		entries, err := a.chats.desk.Log()
		a.post(ctx, func() {
			log.Apply(entries, err)
			a.redrawPanels()
		})
	})
}
