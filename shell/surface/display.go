// Package surface shows Gio views on a Wayland compositor's layer shell, and
// gives them the pointer, the keyboard, the clipboard and input methods.
//
// One goroutine, the one in [Display.Run], reads the socket, lays out and
// commits. It runs every view and callback, and while it runs no other may
// call anything here but [Display.Post]. When nothing moves, it sleeps.
package surface

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"agentik/shell/wayland"
)

var (
	// ErrNoDisplay means that no compositor could be reached.
	ErrNoDisplay = errors.New("no Wayland display")
	// ErrNoLayerShell means that the compositor, such as GNOME's, cannot show a pill.
	ErrNoLayerShell = errors.New("the compositor does not support layer-shell (zwlr_layer_shell_v1)")
	// ErrLost means that the compositor hung up, as it does when the user logs out.
	ErrLost = errors.New("lost the compositor")
)

// Display is a connection to the compositor.
type Display struct {
	// OnOutputs, if set, is called after outputs came, went or changed.
	OnOutputs func()
	// OnWarning, if set, hears of faults that leave the rest working.
	OnWarning func(error)

	conn *wayland.Conn
	globals
	seat     seat
	outputs  []*output
	reported []Output // as of the last OnOutputs
	surfaces []*Surface
	orphans  []*Surface

	mu     sync.Mutex // guards posted
	posted []func()
}

// Connect reaches the compositor that WAYLAND_DISPLAY names.
func Connect() (*Display, error) {
	path, err := wayland.SocketPath()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoDisplay, err)
	}
	return connect(path)
}

func connect(path string) (*Display, error) {
	conn, err := wayland.Dial(path)
	if err != nil {
		return nil, fmt.Errorf("%w at WAYLAND_DISPLAY: %w", ErrNoDisplay, err)
	}
	d := &Display{conn: conn}
	d.seat.init(d)
	if err := d.discover(); err != nil {
		d.Close()
		return nil, err
	}
	for _, o := range d.outputs {
		o.described = true
	}
	d.reported = d.Outputs()
	return d, nil
}

// Run serves the surfaces until ctx ends, and then returns nil. Otherwise it
// returns [ErrLost], or what else broke the connection.
func (d *Display) Run(ctx context.Context) error {
	defer context.AfterFunc(ctx, d.conn.Wake)()
	for {
		next := d.step()
		if ctx.Err() != nil {
			return nil
		}
		if err := d.conn.Dispatch(next); err != nil {
			return connectionError(err)
		}
	}
}

func connectionError(err error) error {
	if errors.Is(err, wayland.ErrClosed) {
		return ErrLost
	}
	return fmt.Errorf("wayland: %w", err)
}

// step does all that is due, and returns when more will be, or zero.
func (d *Display) step() (next time.Time) {
	d.runPosted()
	now := time.Now()
	d.seat.keyboard.repeatIfDue(now)
	// A view may open, close or invalidate any surface as it is drawn.
	for _, s := range d.surfaces {
		s.drawIfDue(now)
	}
	next = d.seat.keyboard.nextRepeat
	for _, s := range d.surfaces {
		next = earlier(next, s.nextFrame())
	}
	return next
}

// Post runs f on Run's goroutine, after those posted before. It is safe from
// any goroutine and never blocks.
func (d *Display) Post(f func()) {
	d.mu.Lock()
	d.posted = append(d.posted, f)
	d.mu.Unlock()
	d.conn.Wake()
}

func (d *Display) runPosted() {
	d.mu.Lock()
	posted := d.posted
	d.posted = nil
	d.mu.Unlock()
	for _, f := range posted {
		f()
	}
}

// Sync runs f once the compositor has handled everything so far. After
// [Surface.Close], that is when the keyboard is free for another window.
func (d *Display) Sync(f func()) {
	d.conn.Display().Sync(&wayland.Callback{OnDone: func(uint32) { d.Post(f) }})
}

// Close closes every surface and hangs up. Call it after Run has returned.
func (d *Display) Close() {
	for _, s := range d.surfaces {
		s.Close()
	}
	d.seat.close()
	d.conn.Close()
}

// remove copies the list, so that loops over it may close surfaces.
func (d *Display) remove(s *Surface) {
	d.surfaces = slices.DeleteFunc(slices.Clone(d.surfaces), func(other *Surface) bool { return other == s })
}

// surfaceOf finds the open surface that wl is part of.
func (d *Display) surfaceOf(wl *wayland.Surface) *Surface {
	for _, s := range d.surfaces {
		if wl == &s.content || wl == s.root || s.shieldOf(wl) != nil {
			return s
		}
	}
	return nil
}

func (d *Display) warn(err error) {
	d.Post(func() {
		if d.OnWarning != nil {
			d.OnWarning(err)
		}
	})
}

// due and earlier treat the zero time as never.
func due(t, now time.Time) bool { return !t.IsZero() && !t.After(now) }

func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
