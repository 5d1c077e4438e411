package panel

import (
	"slices"
	"strconv"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"agentik/shell/state"
)

// step is a movement through a list.
type step int

const (
	lineUp   step = -1
	lineDown step = 1
	pageUp   step = -6
	pageDown step = 6
	toStart  step = -1 << 30
	toEnd    step = 1 << 30
)

var steps = map[key.Name]step{
	key.NameUpArrow: lineUp, "K": lineUp, key.NameDownArrow: lineDown, "J": lineDown,
	key.NamePageUp: pageUp, key.NamePageDown: pageDown, key.NameHome: toStart, key.NameEnd: toEnd,
}

// handleKeys takes the keys that no focused widget has, so it runs after the view's layout.
func (v *View) handleKeys(gtx layout.Context) {
	names := []key.Name{key.NameEscape, key.NameUpArrow, key.NameDownArrow, key.NamePageUp, key.NamePageDown}
	if !v.Theme.Typing() {
		names = append(names, "J", "K", "H", "L", "/", "S", "?", key.NameLeftArrow, key.NameRightArrow,
			key.NameHome, key.NameEnd, key.NameDeleteBackward)
		for i := range state.Tabs {
			names = append(names, key.Name(strconv.Itoa(i+1)))
		}
		for _, command := range commands {
			names = append(names, command.key)
		}
	}
	filters := make([]event.Filter, len(names))
	for i, name := range names {
		filters[i] = key.Filter{Name: name, Optional: key.ModShift}
	}
	for {
		next, ok := gtx.Event(filters...)
		if !ok {
			return
		}
		if stroke, ok := next.(key.Event); ok && stroke.State == key.Press {
			v.Theme.Later(func() { v.press(stroke) })
		}
	}
}

// pressed takes a key's events, and reports whether it went down.
func pressed(gtx layout.Context, filter key.Filter) (down bool) {
	for next, ok := gtx.Event(filter); ok; next, ok = gtx.Event(filter) {
		stroke, isKey := next.(key.Event)
		down = down || isKey && stroke.State == key.Press
	}
	return down
}

func (v *View) press(stroke key.Event) {
	if by, moves := steps[stroke.Name]; moves {
		v.current().screen.move(by)
		return
	}
	switch stroke.Name {
	case key.NameEscape:
		v.escape()
	case key.NameDeleteBackward:
		v.back()
	case key.NameLeftArrow, "H":
		v.turnTab(-1)
	case key.NameRightArrow, "L":
		v.turnTab(1)
	case "/":
		v.startFilter()
	case "S":
		v.search()
	case "?":
		v.showKeys()
	default:
		if number, err := strconv.Atoi(string(stroke.Name)); err == nil {
			v.Show(state.Place{Tab: state.Tabs[number-1]})
		}
		v.runCommand(stroke.Name)
	}
}

// escape undoes the innermost thing: a page, then the filter, then the panel itself.
func (v *View) escape() {
	switch {
	case len(v.trail) > 1:
		v.back()
	case v.filter.editor != nil:
		v.filter = filter{}
	case v.kind != Desktop:
		v.act(state.ClosePanel{})
	}
}

func (v *View) turnTab(by int) {
	if len(v.trail) > 1 {
		if by < 0 {
			v.back()
		}
		return
	}
	at := slices.Index(state.Tabs, v.Place().Tab) + by + len(state.Tabs)
	v.Show(state.Place{Tab: state.Tabs[at%len(state.Tabs)]})
	v.Theme.FocusEditor(nil) // the arrows go on through the tabs; Down enters a composer
}

func (v *View) showKeys() { v.Open(state.Place{Page: state.PageKeys}) }
