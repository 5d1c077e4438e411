package shell

import (
	"context"
	"encoding/json"
	"errors"

	"agentik/chat/notes"
	"agentik/internal/control"
	"agentik/monitor"
	"agentik/shell/state"
)

func (a *app) registerCalls(server *control.Server) {
	handle(a, server, control.PanelToggle, func(control.None) error {
		if a.windows.panel != nil {
			a.closePanel()
			return nil
		}
		return a.openPanel(state.Place{Tab: state.TabSessions}, "")
	})
	handle(a, server, control.PanelOpen, func(args control.PanelArgs) error {
		tab, err := state.ParseTab(args.Tab)
		if err != nil {
			return err
		}
		place := state.Place{Tab: tab}
		if args.Link != "" {
			if place.Session, err = notes.ParseAddress(args.Link); err != nil {
				return err
			}
			place.Page = state.PageActivity
		}
		return a.openPanel(place, "")
	})
	handle(a, server, control.PanelClose, func(control.None) error {
		a.closePanel()
		return nil
	})
	control.Quit.Handle(server, func(context.Context, control.Peer, control.None, func(control.None) error) error {
		a.quit()
		return nil
	})
	control.Sessions.Handle(server, a.serveSessions)
	control.Focus.Handle(server, a.serveFocus)
}

// handle serves a call that has no reply on the app's goroutine.
func handle[Args any](a *app, server *control.Server, method control.Method[Args, control.None], serve func(Args) error) {
	method.Handle(server, func(ctx context.Context, _ control.Peer, args Args, _ func(control.None) error) error {
		var failure error
		if err := a.wait(ctx, func() { failure = serve(args) }); err != nil {
			return err
		}
		return failure
	})
}

func (a *app) serveSessions(ctx context.Context, _ control.Peer, args control.SessionsArgs, send func(json.RawMessage) error) error {
	var snapshot *monitor.Snapshot
	for {
		var err error
		if snapshot, err = a.sessions.shown.next(ctx, snapshot); errors.Is(err, context.Canceled) && args.Watch {
			return nil
		} else if err != nil {
			return err
		}
		document, err := json.Marshal(snapshot)
		if err == nil {
			err = send(document)
		}
		if err != nil || !args.Watch {
			return err
		}
	}
}
