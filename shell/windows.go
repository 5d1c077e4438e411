package shell

import (
	"errors"
	"iter"
	"slices"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/panel"
	"agentik/shell/pill"
	"agentik/shell/state"
	"agentik/shell/surface"
	"agentik/shell/theme"
)

// reopenAfter is how long a surface that failed stays closed, so that it cannot spin.
const reopenAfter = 2 * time.Second

// window is a surface with its view.
type window struct {
	surface   *surface.Surface
	theme     *theme.Theme
	panel     *panel.View // nil for a pill
	height    int         // of a pill
	pointedAt bool        // of a desktop widget
}

// windows holds the open surfaces. The maps are by output; "" is the compositor's choice.
type windows struct {
	pills, desktops map[string]*window
	panel           *window
	focusedOutput   string
}

func (w *windows) all() iter.Seq[*window] {
	return func(yield func(*window) bool) {
		for _, group := range []map[string]*window{w.pills, w.desktops} {
			for _, window := range group {
				if !yield(window) {
					return
				}
			}
		}
		if w.panel != nil {
			yield(w.panel)
		}
	}
}

func (w *windows) panelViews() iter.Seq[*panel.View] {
	return func(yield func(*panel.View) bool) {
		for window := range w.all() {
			if window.panel != nil && !yield(window.panel) {
				return
			}
		}
	}
}

// reading is the session whose page the panel is open on, if any.
func (w *windows) reading() monitor.Key {
	if w.panel == nil || w.panel.panel.Place().Page == state.PageNone {
		return monitor.Key{}
	}
	return w.panel.panel.Place().Session
}

func (a *app) redraw() {
	for window := range a.windows.all() {
		window.surface.Invalidate()
	}
}

func (a *app) redrawPanels() {
	for window := range a.windows.all() {
		if window.panel != nil {
			window.surface.Invalidate()
		}
	}
}

// placeSurfaces opens, moves and closes pills and desktop widgets to match the settings and the outputs.
func (a *app) placeSurfaces() {
	chosen := a.model.Settings()
	if a.Pill {
		a.windows.pills = a.keepOn(chosen.Pill.Output, a.windows.pills, a.openPill)
	}
	if a.Desktop {
		a.windows.desktops = a.keepOn(chosen.Desktop.Output, a.windows.desktops, a.openDesktop)
	}
	for _, window := range a.windows.pills {
		window.surface.Configure(pillPlacement(chosen, window.height))
	}
	for _, window := range a.windows.desktops {
		window.surface.Configure(desktopPlacement(chosen, window.pointedAt))
	}
	if a.windows.panel != nil {
		a.windows.panel.surface.Configure(panelPlacement(chosen, a.Pill))
	}
	a.redraw()
}

func (a *app) keepOn(setting settings.Output, current map[string]*window, open func(string) *window) map[string]*window {
	kept := map[string]*window{}
	for _, output := range a.outputsFor(setting) {
		if kept[output] = current[output]; kept[output] == nil {
			kept[output] = open(output)
		}
	}
	for output, window := range current {
		if kept[output] == nil {
			window.surface.Close()
		}
	}
	return kept
}

// outputsFor lists the outputs that a setting means now. One that is unplugged gives way to another.
func (a *app) outputsFor(setting settings.Output) []string {
	var names []string
	for _, output := range a.display.Outputs() {
		names = append(names, output.Name)
	}
	wanted := string(setting)
	if setting == settings.OutputFocused {
		wanted = a.windows.focusedOutput
	}
	switch {
	case setting == settings.OutputAll || len(names) == 0:
		return names
	case slices.Contains(names, wanted):
		return []string{wanted}
	default:
		return []string{""}
	}
}

func (a *app) openPill(output string) *window {
	opened := &window{height: pill.Height}
	view := pill.New(a.model, a.appearance.look, a.actor(opened))
	view.OnHeight = func(height int) {
		opened.height = height
		opened.surface.Configure(pillPlacement(a.model.Settings(), height))
	}
	opened.theme = view.Theme
	view.Theme.Fonts.OnLoad = a.releaseFontsSoon
	opened.surface = a.display.Open(surface.Config{
		Namespace: "agentik-pill", Output: output, Placement: pillPlacement(a.model.Settings(), pill.Height),
		OnClosed: func(err error) { a.lost(a.windows.pills, output, err) },
	}, view)
	return opened
}

func (a *app) openDesktop(output string) *window {
	opened := &window{}
	opened.panel = panel.New(a.model, a.appearance.look, panel.Desktop, state.Place{Tab: state.TabSessions}, a.actor(opened))
	opened.theme = opened.panel.Theme
	opened.panel.OnPointer = func() {
		opened.pointedAt = true
		opened.surface.Configure(desktopPlacement(a.model.Settings(), true))
	}
	opened.surface = a.display.Open(surface.Config{
		Namespace: "agentik-desktop", Output: output, Placement: desktopPlacement(a.model.Settings(), false),
		OnClosed: func(err error) { a.lost(a.windows.desktops, output, err) },
	}, opened.panel)
	return opened
}

// actor carries out a window's actions once its frame is over, since one may close it.
func (a *app) actor(from *window) func(state.Action) {
	return func(action state.Action) {
		a.display.Post(func() { a.act(action, from) })
	}
}

func (a *app) lost(group map[string]*window, output string, err error) {
	delete(group, output)
	a.logUnlessUnplugged(err)
	a.after(reopenAfter, a.placeSurfaces)
}

func (a *app) logUnlessUnplugged(err error) {
	if !errors.Is(err, surface.ErrNoOutput) && !errors.Is(err, surface.ErrClosed) {
		a.log(err)
	}
}

// openPanel shows a place, on the output of the pill that was clicked if there was one.
func (a *app) openPanel(place state.Place, clicked string) error {
	if open := a.windows.panel; open != nil {
		open.panel.Show(place)
		open.surface.Invalidate()
		return nil
	}
	chosen := a.model.Settings()
	outputs := a.outputsFor(chosen.Panel.Output)
	switch {
	case len(outputs) == 0:
		return errors.New("the panel cannot open: no output is connected")
	case clicked != "" && chosen.Panel.NearClick:
		outputs[0] = clicked
	case chosen.Panel.Output == settings.OutputAll: // one surface has the keyboard
		outputs[0] = ""
	}
	kind := panel.Standing
	if panelPlacement(chosen, a.Pill).Anchor&surface.Top != 0 {
		kind = panel.Hanging
	}
	opened := &window{}
	opened.panel = panel.New(a.model, a.appearance.look, kind, place, a.actor(opened))
	opened.theme = opened.panel.Theme
	a.mapPanel(opened, outputs[0])
	return nil
}

func (a *app) mapPanel(opened *window, output string) {
	opened.surface = a.display.Open(surface.Config{
		Namespace: "agentik-panel", Output: output, Modal: true, Placement: panelPlacement(a.model.Settings(), a.Pill),
		OnDismiss: a.closePanel,
		OnClosed: func(err error) {
			a.logUnlessUnplugged(err)
			a.closePanel()
		},
	}, opened.panel)
	a.windows.panel = opened
	a.favourFrames()
}

func (a *app) closePanel() {
	if open := a.windows.panel; open != nil {
		a.windows.panel = nil
		open.surface.Close()
		a.releaseMemorySoon()
	}
}
