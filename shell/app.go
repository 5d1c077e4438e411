// Package shell is the running app. One goroutine, the display's, owns the model and the surfaces
// and carries out actions. Everything slow runs elsewhere and posts its result to it.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"agentik/chat/notes"
	"agentik/compositor/focus"
	"agentik/internal/control"
	"agentik/internal/plain"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/remote"
	"agentik/shell/notify"
	"agentik/shell/state"
	"agentik/shell/surface"
)

// Options says what to show and where things are.
type Options struct {
	Pill, Desktop  bool
	SettingsPath   string
	StateDir       string
	RuntimeDir     string
	MonitorOptions func(settings.Settings) monitor.Options
	Hosts          *remote.Hosts // Run configures and closes it
	Windows        focus.Desktop
	Messages       io.Writer
}

type app struct {
	Options
	ctx     context.Context
	quit    context.CancelFunc
	workers sync.WaitGroup

	display  *surface.Display
	model    *state.Model
	notifier *notify.Notifier
	keeper   *notes.Keeper

	sessions   sessions
	appearance appearance
	windows    windows
	terminals  terminals
	chats      chats
	memory     memory

	bookkeeping bookkeeping
}

// Run shows the pill until ctx ends, the user quits or the compositor goes away.
// If another Agentik is running it returns control.ErrAlreadyRunning.
func Run(ctx context.Context, options Options) error {
	server, listenErr := control.Listen(options.RuntimeDir)
	if errors.Is(listenErr, control.ErrAlreadyRunning) {
		return listenErr
	}
	if listenErr == nil {
		defer server.Close()
	}
	display, err := surface.Connect()
	if err != nil {
		return err // it says more than a missing runtime folder would
	}
	defer display.Close()
	if listenErr != nil {
		return listenErr
	}

	a := &app{Options: options, display: display, notifier: notify.New()}
	a.ctx, a.quit = context.WithCancel(ctx)
	defer a.Hosts.Close()
	defer a.workers.Wait()
	defer a.quit()
	limitThreads()
	a.start(server)
	err = display.Run(a.ctx)
	if errors.Is(err, surface.ErrLost) {
		a.log(err)
		return nil // as when the user logs out
	}
	return err
}

func (a *app) start(server *control.Server) {
	initial, err := settings.LoadOrLastGood(a.SettingsPath, a.lastGoodSettings())
	a.model = state.New(initial)
	a.setProblem(state.ConcernSettings, err)
	a.appearance.look = lookOf(a.model, a.appearance)
	a.display.OnOutputs = a.placeSurfaces
	a.display.OnWarning = func(err error) { a.setProblem(state.ConcernKeyboard, err) }
	a.notifier.OnOpen = func(session monitor.Key) {
		a.display.Post(func() { a.showSession(session) })
	}
	a.notifier.OnFocus = func(session monitor.Key) {
		a.display.Post(func() { a.focusNotified(session) })
	}
	a.registerCalls(server)
	a.startChats(server)
	a.startNotes(server)
	a.placeSurfaces()
	// The first frame waits for none of this.
	a.display.Sync(func() {
		a.Hosts.Configure(a.model.Settings())
		a.watchSessions()
		a.watchSettings()
		a.watchAppearance()
		a.spawn(a.notifier.Run)
		a.spawn(server.Serve)
	})
}

// errFinished ends the context of a worker that was not stopped, whose results still count.
var errFinished = errors.New("the worker has finished")

// spawn runs a worker until the app ends, or until the returned function is called.
func (a *app) spawn(work func(context.Context)) context.CancelFunc {
	ctx, stop := context.WithCancelCause(a.ctx)
	a.workers.Go(func() {
		defer stop(errFinished)
		work(ctx)
	})
	return func() { stop(nil) }
}

// post runs f on the app's goroutine, unless the worker that ctx belongs to has been stopped by then.
func (a *app) post(ctx context.Context, f func()) {
	a.display.Post(func() {
		if ctx.Err() == nil || errors.Is(context.Cause(ctx), errFinished) {
			f()
		}
	})
}

// after runs f on the app's goroutine once a delay has passed.
func (a *app) after(delay time.Duration, f func()) *time.Timer {
	return time.AfterFunc(delay, func() { a.display.Post(f) })
}

// wait runs f on the app's goroutine, from another, and returns when it has.
func (a *app) wait(ctx context.Context, f func()) error {
	done := make(chan struct{})
	a.display.Post(func() {
		defer close(done)
		f()
	})
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// setProblem shows a lasting fault and prints it once, or with nil clears it.
func (a *app) setProblem(concern state.Concern, err error) {
	if !a.model.SetProblem(concern, err) {
		return
	}
	if err != nil {
		a.log(err)
	}
	a.redraw()
}

func (a *app) log(err error) { fmt.Fprintln(a.Messages, "agentik:", plain.Text(err.Error())) }
