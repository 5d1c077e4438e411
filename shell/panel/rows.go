package panel

import (
	"cmp"
	"image"
	"slices"

	"gioui.org/layout"
	"gioui.org/unit"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

const (
	rowOrb           = 32
	rowTextAt        = rowOrb + 12
	maxQuestionLines = 6
	// widestEnd holds the time of a row's last activity, or the icons that replace it.
	widestEnd = 148
)

// identity is a session's marker, name and chips.
func (v *View) identity(session *monitor.Session) layout.Widget {
	return v.named(session, v.model.Name(session))
}

func (v *View) named(session *monitor.Session, name string) layout.Widget {
	th := v.Theme
	ink := th.Text
	if v.model.Receded(session) {
		ink = th.Muted
	}
	return theme.Shrinking(0,
		theme.Row(6, th.Marker(session.Key()), th.Label(theme.RowTitle, ink, name)),
		theme.Padded(layout.Inset{Left: 7}, theme.Row(4,
			th.Chip(th.Muted, session.Harness.Badge()),
			theme.If(session.Host != "", th.Chip(th.Accent, session.Host)),
			theme.If(v.model.Unseen(session.Key()), th.Chip(th.Accent, "New")),
			theme.If(v.pinned(session), th.Icon(theme.IconPin, 13, th.Accent)))))
}

func (l *sessionList) sessionRow(item state.Item, card theme.Box) layout.Widget {
	v, th, session := l.view, l.view.Theme, item.Session
	card.Padding = layout.Inset{Top: 9, Bottom: 9, Left: 12, Right: 12}
	if l.tab == state.TabAttention && session.Key() == l.highlight {
		card.Border = th.Status(session)
	}
	control := theme.Control{ID: idOf(item), Box: card, OnClick: func() { l.openSession(session) }}
	return l.list.row(th, control, func(engaged bool) layout.Widget {
		end := th.Label(theme.Caption, th.Muted, state.LastActivity(session.LastActivity, v.now))
		if engaged {
			l.hovered, end = session, v.commandIcons(session)
		}
		text := theme.Column(0,
			l.firstLine(item),
			l.secondLine(session, end),
			l.thirdLine(item),
			theme.If(l.tab != state.TabAttention, v.delegation(session)),
			theme.If(l.tab == state.TabAttention, v.question(session)))
		return func(gtx layout.Context) layout.Dimensions {
			theme.At(gtx, image.Pt(0, gtx.Dp(5)), th.Orb(theme.Orb{Session: session, Size: rowOrb, Faint: v.model.Receded(session)}))
			return layout.Inset{Left: rowTextAt}.Layout(gtx, text)
		}
	})
}

// firstLine gives room to the status, then the name, then the figures, and what is left to the intent.
func (l *sessionList) firstLine(item state.Item) layout.Widget {
	v, th, session := l.view, l.view.Theme, item.Session
	name := v.model.Name(session)
	if item.InGroup && v.model.Settings().PrimaryLabel == settings.LabelProject {
		name = cmp.Or(session.Title, name) // the group names the project
	}
	var status, intent layout.Widget
	if v.model.Settings().ShowState || l.tab == state.TabAttention {
		ink := th.Status(session)
		if v.model.Receded(session) && ink == th.Waiting {
			ink = th.Muted
		}
		status = th.Label(theme.Status, ink, state.Status(session))
		intent = theme.If(session.State == monitor.Running, theme.Unless(64, th.Label(theme.Caption, th.Muted, session.Intent)))
	}
	nameRoom := unit.Dp(230)
	if session.Host != "" {
		nameRoom += 110 // for its chip
	}
	return theme.Spread(6, theme.Row(8,
		theme.Limited(nameRoom, v.named(session, name)),
		v.figures(session),
		theme.If(intent != nil, theme.Wide(theme.AtEnd(intent)))),
		status)
}

// figures shows as many whole figures as fit, and explains them all in a tooltip.
func (v *View) figures(session *monitor.Session) layout.Widget {
	th := v.Theme
	var shorts, meanings []string
	var longestFirst []layout.Widget
	for _, figure := range figuresOf(session) {
		shorts, meanings = append(shorts, figure.short), append(meanings, figure.short+" "+figure.meaning)
		longestFirst = slices.Insert(longestFirst, 0, th.Label(theme.Caption, th.Muted, joined(shorts...)))
	}
	if len(shorts) == 0 {
		return nil
	}
	return th.Explained(theme.ID{Name: "Figures", Session: session.Key()}, joined(meanings...), theme.FirstFitting(longestFirst...))
}

// secondLine is one line, but in the Attention tab a long question gets lines of its own: its choices follow.
func (l *sessionList) secondLine(session *monitor.Session, end layout.Widget) layout.Widget {
	v, th := l.view, l.view.Theme
	text, ink := v.model.Line(session), th.Muted
	if session.State == monitor.Blocked || v.model.Unseen(session.Key()) {
		ink = th.Text
	}
	beforeEnd := func(start layout.Widget) layout.Widget { return theme.Sized(0, 22, theme.Spread(10, start, end)) }
	short := th.Label(theme.Body, ink, text)
	if session.State != monitor.Blocked || l.tab != state.TabAttention {
		return beforeEnd(short)
	}
	return func(gtx layout.Context) layout.Dimensions {
		if theme.Fits(gtx, short, gtx.Constraints.Max.X-gtx.Dp(widestEnd)) {
			return beforeEnd(short)(gtx)
		}
		return theme.Column(2,
			beforeEnd(th.Label(theme.Body, th.Muted, cmp.Or(session.Title, "It asks:"))),
			th.Label(theme.Body.Wrapped(maxQuestionLines), ink, text))(gtx)
	}
}

func (l *sessionList) thirdLine(item state.Item) layout.Widget {
	v, th, session := l.view, l.view.Theme, item.Session
	resets := state.Resets(session.Limit.Resets, v.now)
	requests := v.model.RequestsOf(session.Key())
	if item.Subagents == 0 && resets == "" && len(requests) == 0 {
		return nil
	}
	toggle := th.TextButton(theme.ID{Name: state.Plural(item.Subagents, "subagent"), Session: session.Key()},
		theme.Chevron(item.Folded), th.Muted, func() { v.act(state.ToggleSubagents{Session: session.Key()}) })
	review := th.TextButton(theme.ID{Name: "Review request", Session: session.Key()},
		theme.IconFolded, th.Accent, func() { v.review(session) })
	return theme.Row(8,
		theme.If(len(requests) > 0, theme.Padded(layout.Inset{Left: -9, Bottom: -4}, review)),
		theme.If(item.Subagents > 0, theme.Padded(layout.Inset{Left: -9, Bottom: -4}, toggle)),
		theme.If(resets != "", th.Label(theme.Caption, th.Muted, "The limit "+resets)))
}

func (l *sessionList) groupRow(item state.Item, card theme.Box) layout.Widget {
	v, th := l.view, l.view.Theme
	card.Padding = theme.Pad(7, 12)
	control := theme.Control{ID: idOf(item), Box: card, OnClick: func() { v.act(state.ToggleGroup{Group: item.Group.ID}) }}
	counts := item.Group.Counts
	blocked, waiting := th.CountChips(counts.Blocked, counts.Waiting, v.model.AllReceded(counts))
	return l.list.row(th, control, func(bool) layout.Widget {
		return theme.Spread(8,
			theme.Row(12,
				theme.Sized(rowOrb, 0, theme.Centered(th.Icon(theme.Chevron(item.Folded), 18, th.Muted))),
				theme.Shrinking(0,
					th.Label(theme.Strong, th.Text, item.Title),
					theme.Padded(layout.Inset{Left: 8}, th.Label(theme.Caption, th.Muted, state.Plural(counts.Total(), "session"))))),
			theme.Row(4, blocked, waiting))
	})
}

func (l *sessionList) subagentRow(item state.Item, card theme.Box) layout.Widget {
	th, session := l.view.Theme, item.Session
	card.Padding = layout.Inset{Top: 6, Bottom: 6, Left: 12 + rowTextAt, Right: 12}
	control := theme.Control{ID: idOf(item), Box: card, OnClick: func() { l.openSession(session) }}
	return l.list.row(th, control, func(bool) layout.Widget {
		return theme.Spread(8,
			theme.Row(8,
				th.Orb(theme.Orb{Session: session, Size: 20}),
				th.Label(theme.Body, th.Text, cmp.Or(session.Title, session.Summary(), "Subagent"))),
			th.Label(theme.Status, th.Status(session), state.Status(session)))
	})
}
