package panel

import (
	"slices"

	"gioui.org/layout"

	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// toolsPage lists a session's latest tool operations, newest first. Each unfolds to its result.
type toolsPage struct {
	view   *View
	key    monitor.Key
	last   *monitor.Session
	shown  []monitor.ToolOp
	reader *reader
}

func newToolsPage(v *View, place state.Place) *toolsPage {
	return &toolsPage{view: v, key: place.Session, reader: newReader(v)}
}

func (p *toolsPage) session() *monitor.Session {
	p.last = p.view.model.Follow(p.key, p.last)
	return p.last
}

func (p *toolsPage) move(by step) { p.reader.list.scroll(by) }

func (p *toolsPage) layout(gtx layout.Context) layout.Dimensions {
	session := p.session()
	if session != nil && !slices.Equal(p.shown, session.Tools) {
		p.shown = session.Tools
		var page monitor.Page
		for _, tool := range slices.Backward(p.shown) {
			id := monitor.MessageID{Part: len(page.Messages)}
			page.Messages = append(page.Messages, monitor.Message{ID: id, Role: monitor.RoleTool, Tool: tool})
		}
		p.reader.setEntries(Prepare(page, nil).Entries)
	}
	body := p.reader.layout
	if len(p.shown) == 0 {
		body = p.view.placeholder("No tool has been used yet", "")
	}
	gtx.Constraints.Min = gtx.Constraints.Max
	return theme.Between(p.view.toolbar(session), body, nil)(gtx)
}
