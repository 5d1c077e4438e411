package panel

import (
	"gioui.org/layout"

	"agentik/monitor"
	"agentik/shell/state"
)

// screen is the part of the view below the header.
type screen interface {
	layout(gtx layout.Context) layout.Dimensions
	move(by step)
}

// sessionScreen is a screen with a session to which the session keys apply.
type sessionScreen interface {
	session() *monitor.Session
}

// stop is a place that Back can return to, with its screen as the user left it.
type stop struct {
	place  state.Place
	screen screen
}

func (v *View) current() stop { return v.trail[len(v.trail)-1] }

// Place is where the view is now.
func (v *View) Place() state.Place { return v.current().place }

// Show goes to a tab, and to a page over it if the place names one.
func (v *View) Show(place state.Place) {
	v.trail, v.filter, v.changed = nil, filter{}, v.now
	tab := state.Place{Tab: place.Tab, Session: place.Session}
	v.trail = append(v.trail, stop{tab, v.newTab(tab)})
	if place.Page != state.PageNone {
		v.Open(place)
	}
}

// Open goes to a page, from which Back returns to here.
func (v *View) Open(place state.Place) {
	place.Tab = v.Place().Tab
	if place != v.Place() {
		v.push(place, v.newPage(place))
	}
}

func (v *View) push(place state.Place, page screen) {
	place.Tab = v.Place().Tab
	v.trail, v.changed = append(v.trail, stop{place, page}), v.now
}

func (v *View) back() {
	if last := len(v.trail) - 1; last > 0 {
		v.trail[last] = stop{}
		v.trail, v.changed = v.trail[:last], v.now
		v.Refocus()
	}
}

// ClosePages goes back to the tab. A page outlives its session's row, and so would outlive its exclusion.
func (v *View) ClosePages() {
	for len(v.trail) > 1 {
		v.back()
	}
}

// Refocus returns the keyboard to where it was on the current screen.
func (v *View) Refocus() {
	if returned, ok := v.current().screen.(interface{ refocus() }); ok {
		returned.refocus()
	}
}

func (v *View) newTab(place state.Place) screen {
	switch place.Tab {
	case state.TabChat:
		return newChatTab(v)
	case state.TabUsage:
		return newUsageTab(v)
	case state.TabQuotas:
		return newQuotasTab(v)
	case state.TabSettings:
		return newSettingsTab(v)
	default:
		return &sessionList{view: v, tab: place.Tab, highlight: place.Session}
	}
}

func (v *View) newPage(place state.Place) screen {
	switch place.Page {
	case state.PageKeys:
		return &keysPage{view: v}
	case state.PageRequest:
		return &requestPage{view: v, key: place.Session}
	case state.PageTools:
		return newToolsPage(v, place)
	default:
		return newTranscriptPage(v, place)
	}
}
