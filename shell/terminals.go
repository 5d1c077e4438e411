package shell

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentik/compositor/terminal"
	"agentik/internal/control"
	"agentik/internal/loginenv"
	"agentik/monitor"
	"agentik/shell/jump"
	"agentik/shell/state"
	"agentik/shell/watch"
)

const (
	// offerSwitchFor is how long asking again means "yes, switch my tmux client".
	offerSwitchFor = 10 * time.Second
	// resumeTakes is how long a resumed harness may need before the monitor can see that it owns the session.
	resumeTakes = 20 * time.Second
)

// terminals is what the app remembers of jumps to terminals.
type terminals struct {
	round         state.Round
	switchOffered monitor.Key
	offeredAt     time.Time
	opening       map[monitor.Key]bool
}

// setView takes in what the user is looking at.
func (a *app) setView(view watch.View) {
	a.notifier.Send(a.model.SetInView(view.Sessions, time.Now()))
	if view.Output != a.windows.focusedOutput {
		a.windows.focusedOutput = view.Output
		a.placeSurfaces()
	}
	a.redraw()
}

// focusTerminal serves a row, a page or a notification. A failure is shown in the panel.
func (a *app) focusTerminal(session monitor.Session) {
	key, offer := session.Key(), &a.terminals
	request := jump.Request{
		Sessions: []monitor.Session{jump.Owner(a.model.Snapshot(), session)},
		Switch:   offer.switchOffered == key && time.Since(offer.offeredAt) < offerSwitchFor,
	}
	offer.switchOffered = monitor.Key{}
	fromWidget := a.Desktop && a.windows.panel == nil
	a.spawn(func(ctx context.Context) {
		result, err := a.jump(ctx, request)
		a.display.Post(func() {
			if errors.Is(err, terminal.ErrOtherSession) {
				offer.switchOffered, offer.offeredAt = key, time.Now()
				err = fmt.Errorf("%w. Focus again to switch to it", err)
			}
			if err != nil && a.windows.panel == nil && !fromWidget {
				a.showSession(key)
			}
			a.report(err)
			if err == nil && result.Caveat != "" && a.model.Settings().Notify { // the panel has closed
				a.notifier.Send([]state.Notification{{Session: key, Summary: a.model.PublicName(&session), Body: result.Caveat}})
			}
		})
	})
}

func (a *app) focusNotified(key monitor.Key) {
	if session := a.model.Session(key); session != nil {
		a.focusTerminal(*session)
	}
}

// jump runs on a worker. The panel stays open until a route is proven.
func (a *app) jump(ctx context.Context, request jump.Request) (jump.Result, error) {
	request.Before = a.giveUpKeyboard
	result, err := jump.Focus(ctx, a.Windows, request)
	waitErr := a.wait(ctx, func() {
		for _, key := range result.Tried {
			a.terminals.round.Visit(a.model, key)
		}
		if err == nil {
			a.act(state.See{Session: result.Tried[len(result.Tried)-1]}, nil)
		}
	})
	return result, errors.Join(err, waitErr)
}

// giveUpKeyboard closes the panel and waits until the compositor knows: an open one would keep the keyboard.
func (a *app) giveUpKeyboard(ctx context.Context) error {
	closed := make(chan struct{})
	a.display.Post(func() {
		a.closePanel()
		a.display.Sync(func() { close(closed) })
	})
	select {
	case <-closed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (a *app) serveFocus(ctx context.Context, _ control.Peer, args control.FocusArgs, send func(control.FocusReply) error) error {
	if _, err := a.sessions.shown.next(ctx, nil); err != nil { // the first scan
		return err
	}
	var request jump.Request
	var mistake error
	if err := a.wait(ctx, func() { request, mistake = jump.RequestFor(args, a.model, &a.terminals.round) }); err != nil {
		return err
	}
	if mistake != nil {
		return mistake
	}
	return send(jump.Reply(a.jump(ctx, request)))
}

// openTerminal never starts a second terminal for a session while the first may still be starting:
// both would write to one journal.
func (a *app) openTerminal(session monitor.Session) error {
	key := session.Key()
	if a.terminals.opening[key] {
		return errors.New("it is already being opened in a terminal")
	}
	if a.terminals.opening == nil {
		a.terminals.opening = map[monitor.Key]bool{}
	}
	a.terminals.opening[key] = true
	opener := jump.Opener{Harness: a.model.Settings().Harness[string(session.Harness)], CheckUnowned: a.sessions.monitor.CheckUnowned}
	a.spawn(func(ctx context.Context) {
		opener.Env = loginenv.Get()
		resumed, err := opener.Open(ctx, &session)
		a.display.Post(func() {
			a.report(err)
			if err == nil {
				a.closePanel()
			}
			var hold time.Duration
			if err == nil && resumed {
				hold = resumeTakes
			}
			a.after(hold, func() { delete(a.terminals.opening, key) })
		})
	})
	return nil
}
