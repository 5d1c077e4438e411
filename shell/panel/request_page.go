package panel

import (
	"gioui.org/layout"

	"agentik/monitor"
)

// requestPage is the request view for a session that has no chat page.
type requestPage struct {
	view    *View
	key     monitor.Key
	last    *monitor.Session
	request requestView
}

func (p *requestPage) session() *monitor.Session {
	p.last = p.view.model.Follow(p.key, p.last)
	return p.last
}

func (p *requestPage) move(by step) {
	if p.request.reader != nil {
		p.request.reader.list.scroll(by)
	}
}

func (p *requestPage) layout(gtx layout.Context) layout.Dimensions {
	pending := p.view.model.RequestsOf(p.key)
	if len(pending) == 0 {
		return p.view.placeholder("Nothing more to answer", "The request was answered or withdrawn.")(gtx)
	}
	return layout.Inset{Top: 4, Bottom: 8}.Layout(gtx, p.request.widget(p.view, pending))
}

// Answered tells the view that an answer was taken. That says nothing of what then became of the command.
func (v *View) Answered() {
	v.toast = toast{text: "Answer passed on"}
	if page, ok := v.current().screen.(*requestPage); ok && len(v.model.RequestsOf(page.key)) == 0 {
		v.back()
	}
	v.Refocus()
}
