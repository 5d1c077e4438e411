// Package compositor is what Agentik needs of a Wayland compositor: its windows, the focus, and
// news of both. The packages below it speak each compositor's socket, and find an agent's pane.
package compositor

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// WindowID names a window, in the compositor's own notation.
type WindowID string

// Window is one top-level window.
type Window struct {
	ID      WindowID
	PID     int // of the process that opened the Wayland connection; zero if unknown
	Title   string
	Focused bool
}

// Event is news from the compositor. The zero value says that the windows or the focus have changed.
// Titles come with their event, because a spinner changes one many times a second.
type Event struct {
	Retitled WindowID
	Title    string
}

// Compositor is one compositor's socket. Every call but Events ends within CallTimeout.
type Compositor interface {
	Windows(ctx context.Context) ([]Window, error)
	// FocusedOutput is empty when there is no output.
	FocusedOutput(ctx context.Context) (string, error)
	// RequestFocus may succeed without effect. Focus confirms it.
	RequestFocus(ctx context.Context, window WindowID) error
	// Events sends a zero Event once it is subscribed, then the news, until ctx or the connection ends.
	Events(ctx context.Context, receive func(Event)) error
}

// Focused returns the id of the window that has the focus, or "".
func Focused(windows []Window) WindowID {
	if i := slices.IndexFunc(windows, func(w Window) bool { return w.Focused }); i >= 0 {
		return windows[i].ID
	}
	return ""
}

// Focus focuses a window, and returns nil only once the compositor says that it has the focus.
func Focus(ctx context.Context, c Compositor, window WindowID) error {
	if err := c.RequestFocus(ctx, window); err != nil {
		return err
	}
	const lastWait = 256 * time.Millisecond
	for wait := time.Millisecond; wait <= lastWait; wait *= 2 {
		windows, err := c.Windows(ctx)
		if err != nil || Focused(windows) == window {
			return err
		}
		if !Pause(ctx, wait) {
			return ctx.Err()
		}
	}
	return fmt.Errorf("the compositor did not focus window %s: it has closed, or the screen is locked", window)
}

// Follow passes on a compositor's events until ctx ends, and subscribes again whenever the stream
// breaks. A break is itself news, since what was known may no longer hold.
func Follow(ctx context.Context, c Compositor, receive func(Event)) {
	const firstRetry, lastRetry = 100 * time.Millisecond, 5 * time.Minute
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		started := time.Now()
		_ = c.Events(ctx, receive) // whatever broke it, the cure is to subscribe again
		receive(Event{})
		if time.Since(started) > wait {
			wait = firstRetry
		}
		if !Pause(ctx, wait) {
			return
		}
	}
}

// Pause waits, and reports false if ctx ended first.
func Pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
