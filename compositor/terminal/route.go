package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"agentik/compositor"
	"agentik/internal/proc"
)

// errNoPane means that a terminal or a multiplexer has no way to select the pane.
var errNoPane = errors.New("the pane cannot be selected")

// Route is a proven way to a process.
type Route struct {
	place Place
	tab   tab
}

// tab is a terminal's own tab or split. The zero value is one that cannot be reached.
type tab struct {
	show selectPane
	// hasFocus tells a terminal's windows apart, where the terminal can say.
	hasFocus func(context.Context) bool
	title    string // that its window is likely to have
}

// Route asks the terminal for the tab where that matters, and fails if no one window can be proven.
// It changes nothing.
func (p Place) Route(ctx context.Context, processes proc.Table) (Route, error) {
	route := Route{place: p}
	switch emulator := emulatorOf(p.owner); {
	case p.Alone:
	case emulator == "kitty":
		route.tab = kittyTab(ctx, p)
	case emulator == "wezterm-gui":
		route.tab = weztermTab(ctx, p, processes)
	case emulator == "konsole":
		route.tab = konsoleTab(p)
	}
	if len(p.Windows) > 1 && route.tab.hasFocus == nil {
		return Route{}, p.ambiguous()
	}
	return route, nil
}

func (p Place) ambiguous() error {
	return fmt.Errorf("%w: one %s process (%d) has %d windows, and does not say which shows the agent",
		ErrAmbiguous, p.owner.Comm, p.owner.PID, len(p.Windows))
}

// Follow selects the pane and focuses the window. The caveat is empty if the exact pane was reached.
func (r Route) Follow(ctx context.Context, c compositor.Compositor) (caveat string, err error) {
	if !r.place.Alone && r.tab.show == nil {
		caveat = fmt.Sprintf("window only: %s does not say which tab or split shows the agent", r.place.owner.Comm)
	}
	for _, show := range append(slices.Clone(r.place.panes), r.tab.show) {
		if show == nil {
			continue
		}
		if err := show(ctx); errors.Is(err, errNoPane) {
			caveat = "window only: " + err.Error()
		} else if err != nil {
			return "", err
		}
	}
	if len(r.place.Windows) == 1 {
		return caveat, compositor.Focus(ctx, c, r.place.Windows[0].ID)
	}
	return caveat, r.tryWindows(ctx, c)
}

// tryWindows focuses each window until the terminal says that it is the one, or else goes back.
func (r Route) tryWindows(ctx context.Context, c compositor.Compositor) error {
	before, err := c.Windows(ctx)
	if err != nil {
		return err
	}
	windows := slices.Clone(r.place.Windows)
	if likely := slices.IndexFunc(windows, func(w compositor.Window) bool { return w.Title == r.tab.title }); likely > 0 {
		windows[0], windows[likely] = windows[likely], windows[0]
	}
	for _, window := range windows {
		if compositor.Focus(ctx, c, window.ID) == nil && r.tab.hasFocus(ctx) {
			return nil
		}
	}
	if focused := compositor.Focused(before); focused != "" {
		_ = c.RequestFocus(ctx, focused) // the ambiguity is what the user must hear of
	}
	return r.place.ambiguous()
}
