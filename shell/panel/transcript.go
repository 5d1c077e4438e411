package panel

import (
	"cmp"

	"gioui.org/layout"

	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// transcriptPage shows a conversation. It follows the stream until the user scrolls up.
type transcriptPage struct {
	view       *View
	place      state.Place
	transcript *state.Transcript
	version    uint64
	opened     bool
	placed     bool
	reader     *reader
	composer   *composer
	request    requestView
	following  bool
	planOpen   bool
	last       *monitor.Session // so that the header outlives the session's row
}

func newTranscriptPage(v *View, place state.Place) *transcriptPage {
	v.prepareChat()
	return &transcriptPage{
		view: v, place: place, reader: newReader(v),
		transcript: state.NewTranscript(place.Session, place.Opening),
	}
}

func (p *transcriptPage) session() *monitor.Session {
	p.last = p.view.model.Follow(p.place.Session, cmp.Or(p.last, p.transcript.Found))
	return p.last
}

func (p *transcriptPage) refocus() {
	if p.composer != nil {
		p.composer.focus()
	}
}

func (p *transcriptPage) move(by step) {
	if p.request.reader != nil {
		p.request.reader.list.scroll(by)
		return
	}
	if by == toEnd && p.transcript.HasNewer() {
		p.transcript.JumpTo(monitor.PageRequest{})
	}
	p.reader.list.scroll(by)
}

func (p *transcriptPage) layout(gtx layout.Context) layout.Dimensions {
	v, session := p.view, p.session()
	// The desktop widget can lie open under windows for hours, so there only opening the page counts.
	if session != nil && (!p.opened || v.kind != Desktop && v.model.Unseen(session.Key())) {
		p.opened = true
		v.Theme.Later(func() { v.act(state.See{Session: session.Key()}) })
	}
	if p.version != p.transcript.Version {
		p.version = p.transcript.Version
		p.reader.setEntries(p.transcript.Entries)
	}
	if p.place.Opening.Direction == monitor.From && !p.placed && len(p.transcript.Entries) > 0 {
		p.placed, p.reader.list.Position = true, layout.Position{BeforeEnd: true} // at the message that was searched for
	}
	// A burst of more than one page must not shake off a reader who is at the end.
	p.following = !p.reader.list.Position.BeforeEnd && (p.following || p.transcript.Opened() && !p.transcript.HasNewer())
	p.reader.list.ScrollToEnd = p.following || !p.transcript.HasNewer()
	gtx.Constraints.Min = gtx.Constraints.Max
	dimensions := theme.Between(v.toolbar(session), p.messages, p.footer(session))(gtx)
	if load, needed := p.transcript.Need(v.model.Stamp(p.place.Session), p.reader.reach()); needed {
		v.act(load)
	}
	return dimensions
}

func (p *transcriptPage) messages(gtx layout.Context) layout.Dimensions {
	v, th, transcript := p.view, p.view.Theme, p.transcript
	retry := th.Button(theme.ID{Name: "Try again"}, transcript.Retry)
	switch {
	case len(transcript.Entries) > 0:
	case transcript.Err != nil:
		return v.placeholder("The transcript cannot be read", transcript.Err.Error(), retry)(gtx)
	case transcript.Opened():
		return v.placeholder("Nothing has been said yet", "")(gtx)
	default:
		return v.placeholder("Loading…", "")(gtx)
	}
	dimensions := p.reader.layout(gtx)
	if p.reader.list.Position.BeforeEnd || transcript.HasNewer() {
		control := theme.Control{
			ID: theme.ID{Name: "Latest"}, Tip: "Go to the latest (End)", OnClick: func() { p.move(toEnd) },
			Box: theme.Box{Fill: th.Hover, Border: th.Line, Radius: theme.Round, Padding: layout.UniformInset(7)},
		}
		layout.SE.Layout(gtx, theme.Padded(theme.Pad(8, 24), th.Pressable(control, th.Icon(theme.IconLatest, 16, th.Text))))
	}
	return dimensions
}
