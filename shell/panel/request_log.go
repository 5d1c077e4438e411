package panel

import (
	"gioui.org/layout"

	"agentik/chat/desk"
	"agentik/internal/plain"
	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// requestLogPage lists the requests that have ended, newest first.
type requestLogPage struct {
	view *View
	list scroller
	log  state.RequestLog
}

// withLogLink puts the way to the request log under the Attention tab.
func (l *sessionList) withLogLink(list layout.Widget) layout.Widget {
	if l.tab != state.TabAttention {
		return list
	}
	v, th := l.view, l.view.Theme
	link := th.TextButton(theme.ID{Name: state.PageRequestLog.Title()}, theme.IconHistory, th.Muted, func() {
		v.push(state.Place{Page: state.PageRequestLog}, &requestLogPage{view: v})
	})
	return theme.Above(4, list, theme.Padded(layout.Inset{Left: theme.Gutter + 3}, theme.Row(0, link)))
}

func (p *requestLogPage) move(by step) { p.list.scroll(by) }

func (p *requestLogPage) layout(gtx layout.Context) layout.Dimensions {
	v, entries := p.view, p.log.Entries
	if p.log.Need(v.model) {
		v.act(state.LoadRequestLog{Log: &p.log})
	}
	switch {
	case p.log.Err != nil:
		return v.placeholder("The history cannot be read", p.log.Err.Error())(gtx)
	case !p.log.Loaded:
		return v.placeholder("Loading…", "")(gtx)
	case len(entries) == 0:
		return v.placeholder("No requests yet", "What agents and scripts ask here is listed once it is answered or withdrawn.")(gtx)
	}
	return p.list.layout(gtx, v.Theme, len(entries), func(gtx layout.Context, i int) layout.Dimensions {
		return layout.Inset{Bottom: 8}.Layout(gtx, p.card(entries[i]))
	})
}

func (p *requestLogPage) card(entry desk.Entry) layout.Widget {
	th, ink := p.view.Theme, p.view.Theme.Muted
	switch {
	case entry.Kind.Allows():
		ink = th.Completed
	case entry.Kind != "":
		ink = th.Blocked
	case entry.Ending == desk.Answered:
		ink = th.Accent
	}
	when := entry.Ended.In(p.view.now.Location()).Format("02/01/2006 15:04")
	return p.view.card(theme.Column(4,
		theme.Spread(10,
			th.Label(theme.Strong.Wrapped(3), th.Text, entry.Title),
			theme.Limited(170, th.Label(theme.Status, ink, state.Ending(entry)))),
		theme.If(entry.Body != "", th.Label(theme.Body.Wrapped(3), th.Muted, entry.Body)),
		p.view.well(entry.Command),
		theme.Spread(10,
			th.Label(theme.Caption, th.Muted, joined(monitor.Harness(entry.From.Name).Name(), plain.Line(entry.From.Cwd, 200))),
			th.Label(theme.Caption, th.Muted, when))))
}
