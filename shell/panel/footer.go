package panel

import (
	"gioui.org/layout"

	"agentik/chat"
	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

const maxRequestHeight = 330

// footer is what lies under a transcript: the composer of a chat, or why there is none.
func (p *transcriptPage) footer(session *monitor.Session) layout.Widget {
	v, th := p.view, p.view.Theme
	if session == nil {
		return nil
	}
	var unreadable layout.Widget
	if err := p.transcript.Err; err != nil && len(p.transcript.Entries) > 0 {
		unreadable = v.banner(th.Waiting, "The rest cannot be read", err.Error())
	}
	access := v.model.Chats().Access(*session)
	held, _ := v.model.Chats().Chat(access.Chat)
	asked, last := p.asked(session), p.readOnly(session, access)
	if access.Write && p.place.Page == state.PageSession && v.model.Settings().Chat {
		last = p.chatControls(held)
	}
	inset := layout.Inset{Top: 8, Left: theme.Gutter, Right: theme.Gutter}
	if asked == nil {
		return theme.Padded(inset, theme.Column(6, unreadable, last))
	}
	return theme.Padded(inset, theme.Above(6, asked, last))
}

// asked shows what a blocked session wants. Only a session's own page can answer it.
func (p *transcriptPage) asked(session *monitor.Session) layout.Widget {
	v, th := p.view, p.view.Theme
	requests := v.model.RequestsOf(session.Key())
	if len(requests) > 0 && p.place.Page == state.PageSession {
		card := theme.Box{Fill: th.Panel, Border: th.Blocked, Radius: 12, Padding: layout.Inset{Top: 10, Bottom: 12}}
		return theme.Capped(maxRequestHeight, card.Around(p.request.widget(v, requests)))
	}
	p.request = requestView{}
	if session.State != monitor.Blocked {
		return nil
	}
	card := v.cardBox()
	card.Border = th.Blocked
	line := th.Label(theme.Strong.Wrapped(maxQuestionLines), th.Text, v.model.Line(session))
	review := th.TextButton(theme.ID{Name: "Review request"}, nil, th.Accent, func() { v.review(session) })
	return theme.Wide(card.Around(theme.Column(0,
		theme.Spread(8, line, theme.If(len(requests) > 0, review)),
		v.question(session))))
}

// readOnly says why nothing can be written here, and offers the safe ways on.
func (p *transcriptPage) readOnly(session *monitor.Session, access chat.Access) layout.Widget {
	v, th := p.view, p.view.Theme
	if !v.model.Settings().Chat || session.Harness == monitor.Script {
		return theme.Nothing
	}
	start := func(how chat.Start) func() {
		how.Harness, how.Cwd = session.Harness, session.Cwd
		return func() { v.act(state.StartChat{Start: how}) }
	}
	openChat := func() { v.Open(state.Place{Page: state.PageSession, Session: session.Key()}) }
	why := access.Why
	if why == "" {
		why = "This view is read-only."
	}
	return theme.Spread(10,
		theme.Padded(layout.Inset{Left: 12}, th.Label(theme.Caption.Wrapped(3), th.Muted, why)),
		theme.Row(6,
			theme.If(access.Fork, th.Button(theme.ID{Name: "Fork"}, start(chat.Start{Fork: session.ID}))),
			theme.If(access.Write, th.PrimaryButton(theme.ID{Name: "Open chat"}, openChat)),
			theme.If(access.Continue && !access.Write, th.PrimaryButton(theme.ID{Name: "Continue"}, start(chat.Start{Resume: session.ID})))))
}
