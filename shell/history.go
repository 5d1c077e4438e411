package shell

import (
	"context"
	"time"

	"agentik/internal/launch"
	"agentik/monitor"
	"agentik/shell/state"
)

// keepDelay is how long after an agent's work its calls are stored. Harnesses delete journals only after days.
const keepDelay = 10 * time.Minute

// The niceness of a child whose answer the user waits for, and of one that nobody does.
const politely, lastOfAll = 10, 19

// bookkeeping is what the app knows of the usage store, which it never opens itself.
type bookkeeping struct {
	latest time.Time // the last activity that a run has been planned for
	timer  *time.Timer
}

// keepUsage plans one run after agents have worked, so that totals outlive their journals. Quiet plans none.
func (a *app) keepUsage(snapshot monitor.Snapshot) {
	books := &a.bookkeeping
	worked := false
	for i := range snapshot.Sessions {
		if session := &snapshot.Sessions[i]; session.Host == "" && session.LastActivity.After(books.latest) {
			books.latest, worked = session.LastActivity, true
		}
	}
	if !worked || books.timer != nil || !a.model.Loaded() {
		return
	}
	books.timer = a.after(keepDelay, func() {
		books.timer = nil
		a.spawn(func(ctx context.Context) {
			if _, err := launch.CommandLine.Output(ctx, launch.Child{Arguments: []string{"usage", "--keep"}, Niceness: lastOfAll}); err != nil {
				a.post(ctx, func() { a.log(err) })
			}
		})
	})
}

func (a *app) inquire(inquiry state.Inquire) {
	a.spawn(func(ctx context.Context) {
		document, err := launch.CommandLine.Output(ctx, launch.Child{Arguments: inquiry.Arguments, Niceness: politely})
		a.post(ctx, func() {
			inquiry.Answer(document, err)
			a.redrawPanels()
		})
	})
}
