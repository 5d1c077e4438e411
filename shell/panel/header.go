package panel

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"

	"gioui.org/layout"

	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

const (
	headerHeight = 52
	maxBanners   = 2
)

func (v *View) header() layout.Widget {
	rows := []layout.Widget{v.pageTitle()}
	if len(v.trail) == 1 {
		rows = []layout.Widget{theme.Column(0, v.title(), v.tabs()), v.filterField()}
	}
	problems := v.model.Problems(v.now)
	// Agentik's own come last, and must not be crowded out: the user can fix them.
	slices.Reverse(problems)
	for _, problem := range problems[:min(len(problems), maxBanners)] {
		rows = append(rows, v.banner(v.Theme.Waiting, problem.Title, problem.Detail))
	}
	if more := len(problems) - maxBanners; more > 0 {
		others := v.Theme.Label(theme.Caption, v.Theme.Muted, state.Plural(more, "more problem")+": see agentik doctor")
		rows = append(rows, theme.Padded(theme.Pad(0, textMargin), others))
	}
	inset := layout.Inset{Left: theme.Gutter, Right: theme.Gutter, Bottom: 10}
	if len(v.trail) > 1 {
		inset.Bottom = 4
	}
	return theme.Padded(inset, theme.Column(8, rows...))
}

func (v *View) title() layout.Widget {
	th, live := v.Theme, len(v.model.Live())
	return theme.Sized(0, headerHeight, theme.Spread(8,
		theme.Padded(layout.Inset{Left: 12}, th.Label(theme.Title, th.Text, "Agentik")),
		theme.Row(2,
			v.unpinButton(monitor.Key{}),
			theme.If(live > 0, theme.Padded(theme.Pad(0, 6), th.Label(theme.Caption, th.Muted, state.Plural(live, "session")))),
			th.IconButton(theme.ID{Name: "Filter (/)"}, theme.IconSearch, 28, th.Muted, v.startFilter),
			th.IconButton(theme.ID{Name: searchAll + " (s)"}, theme.IconHistory, 28, th.Muted, v.search),
			th.IconButton(theme.ID{Name: "Keys (?)"}, theme.IconKeys, 28, th.Muted, v.showKeys))))
}

// unpinButton is nil unless a session other than the given one is pinned.
func (v *View) unpinButton(except monitor.Key) layout.Widget {
	th, pinned := v.Theme, v.model.Pinned()
	if pinned == nil || pinned.Key() == except {
		return nil
	}
	control := theme.Control{
		ID: theme.ID{Name: "Unpin"}, Tip: "Unpin from the pill", OnClick: func() { v.act(state.Pin{}) },
		Box: theme.Box{Radius: 8, Padding: theme.Pad(3, 6)},
	}
	return th.Pressable(control, theme.Row(4,
		th.Icon(theme.IconPin, 14, th.Accent), theme.Limited(80, th.Label(theme.Status, th.Accent, v.model.Name(pinned)))))
}

func (v *View) tabs() layout.Widget {
	th, counts := v.Theme, v.model.Counts()
	var segments []theme.Segment
	for _, tab := range state.Tabs {
		segment := theme.Segment{
			ID: theme.ID{Name: tab.Title()}, Selected: tab == v.Place().Tab,
			OnClick: func() { v.Show(state.Place{Tab: tab}) },
		}
		switch tab {
		case state.TabAttention:
			segment.Tip = fmt.Sprintf("%d blocked, %d waiting", counts.Blocked, counts.Waiting)
			segment.Content = func(ink color.NRGBA) layout.Widget { return v.attentionLabel(counts, ink) }
		case state.TabSettings:
			segment.Content = func(ink color.NRGBA) layout.Widget { return th.Icon(theme.IconSettings, 16, ink) }
		}
		segments = append(segments, segment)
	}
	return th.Tabs(segments...)
}

// attentionLabel gives each count the colour of its state, unless it is zero.
func (v *View) attentionLabel(counts state.Counts, ink color.NRGBA) layout.Widget {
	th := v.Theme
	count := func(count int, stateInk color.NRGBA) layout.Widget {
		if count == 0 {
			stateInk = th.Muted
		}
		return th.Label(theme.Strong, stateInk, strconv.Itoa(count))
	}
	return theme.Row(5,
		th.Label(theme.Strong, ink, state.TabAttention.Title()),
		theme.Row(3, count(counts.Blocked, th.Blocked), th.Label(theme.Strong, th.Muted, "/"), count(counts.Waiting, th.Waiting)))
}

// pageTitle is the header of a page. Back is there whatever became of the page's session.
func (v *View) pageTitle() layout.Widget {
	th, place := v.Theme, v.Place()
	title := th.Label(theme.Title, th.Text, place.Page.Title())
	if page, ok := v.current().screen.(*picker); ok {
		title = th.Label(theme.Title, th.Text, page.title)
	}
	var status layout.Widget
	if page, ok := v.current().screen.(sessionScreen); ok && page.session() != nil {
		session := page.session()
		title = theme.Row(8,
			th.Orb(theme.Orb{Session: session, Size: 32}),
			theme.Column(0, v.identity(session), th.Label(theme.Caption, th.Muted, subtitle(place.Page, session))))
		status = theme.If(v.model.Settings().ShowState, th.Label(theme.Status, th.Status(session), state.Status(session)))
	}
	return theme.Sized(0, headerHeight+4, theme.Spread(8,
		theme.Row(4, th.IconButton(theme.ID{Name: "Back"}, theme.IconBack, 32, th.Text, v.back), title),
		theme.Padded(layout.Inset{Right: 12}, theme.Row(6, v.unpinButton(place.Session), status))))
}

func subtitle(page state.Page, session *monitor.Session) string {
	if page == state.PageTools {
		return page.Title()
	}
	return joined(session.Title, session.Branch, session.Model)
}
