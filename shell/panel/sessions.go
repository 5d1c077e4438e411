package panel

import (
	"cmp"
	"slices"

	"gioui.org/layout"

	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// sessionList is the Sessions tab, or the Attention tab.
type sessionList struct {
	view      *View
	tab       state.Tab
	highlight monitor.Key

	list     scroller
	items    []state.Item
	revision uint64
	filter   string
	hovered  *monitor.Session
}

func (l *sessionList) refresh() {
	model, filter := l.view.model, l.view.filter.text()
	if l.items != nil && l.revision == model.Revision() && l.filter == filter {
		return
	}
	l.revision, l.filter = model.Revision(), filter
	switch l.tab {
	case state.TabAttention:
		l.items = model.AttentionList(l.highlight, filter)
	case state.TabChat:
		l.items = model.ChatList()
	default:
		l.items = model.SessionList(filter)
	}
}

func idOf(item state.Item) theme.ID {
	switch item.Kind {
	case state.ItemHeading:
		return theme.ID{}
	case state.ItemGroup:
		return theme.ID{Name: "Project " + item.Title, Item: item.Group.ID.Host + ":" + item.Group.ID.Cwd}
	default:
		return theme.ID{Name: "Open session", Session: item.Session.Key()}
	}
}

func (l *sessionList) move(by step) {
	l.list.moveCursor(l.view.Theme, by, len(l.items), func(i int) theme.ID { return idOf(l.items[i]) })
}

func (l *sessionList) refocus() { l.view.Theme.Focus(l.list.cursor) }

func (l *sessionList) session() *monitor.Session {
	return cmp.Or(l.view.model.Session(l.list.cursor.Session), l.hovered)
}

func (l *sessionList) openFirst() {
	if first := slices.IndexFunc(l.items, func(item state.Item) bool { return item.Session != nil }); first >= 0 {
		l.openSession(l.items[first].Session)
	}
}

// openSession opens a page that can be written to only for a live session, and only with chat on.
func (l *sessionList) openSession(session *monitor.Session) {
	place := state.Place{Page: state.PageActivity, Session: session.Key()}
	switch {
	case session.Host != "":
		place.Page = state.PageTools // its journal is on another machine
	case l.view.model.Settings().Chat && session.State.Live():
		place.Page = state.PageSession
	}
	l.view.Open(place)
}

func (l *sessionList) layout(gtx layout.Context) layout.Dimensions { return l.withLogLink(l.rows)(gtx) }

func (l *sessionList) rows(gtx layout.Context) layout.Dimensions {
	l.refresh()
	l.hovered = nil
	if len(l.items) == 0 {
		return l.view.placeholder(l.whyEmpty())(gtx)
	}
	return l.list.layout(gtx, l.view.Theme, len(l.items), func(gtx layout.Context, i int) layout.Dimensions {
		item := l.items[i]
		card := l.view.Theme.CardBox()
		card.FlatTop, card.FlatBottom = item.Joined, i+1 < len(l.items) && l.items[i+1].Joined
		var gap layout.Inset
		if i > 0 && !item.Joined {
			gap.Top = 8
		}
		switch item.Kind {
		case state.ItemHeading:
			return gap.Layout(gtx, l.view.heading(item.Title))
		case state.ItemGroup:
			return gap.Layout(gtx, l.groupRow(item, card))
		case state.ItemSubagent:
			return l.subagentRow(item, card)(gtx)
		default:
			return gap.Layout(gtx, l.sessionRow(item, card))
		}
	})
}

func (l *sessionList) whyEmpty() (title, detail string) {
	switch model := l.view.model; {
	case !model.Loaded():
		return "Looking for agents…", ""
	case l.filter != "":
		return "No session matches", "Enter searches all history. Escape clears the filter."
	case l.tab == state.TabChat:
		return "Start a chat", "Say what to do, below. What the agent asks of you comes here."
	case l.tab == state.TabAttention:
		return "Nothing needs you", "Blocked and waiting sessions appear here."
	case model.Settings().AttentionOnly:
		return "Nothing needs you", "“Needs attention only” is on in Settings."
	default:
		return "No agents are running", "Start one in any terminal and it appears here."
	}
}
