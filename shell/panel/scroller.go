package panel

import (
	"slices"

	"gioui.org/layout"
	"gioui.org/widget"

	"agentik/shell/theme"
)

// scroller is a list that the keyboard can move through.
type scroller struct {
	widget.List
	cursor theme.ID // the row that has, or last had, the focus
	height int
	line   int
}

func (s *scroller) layout(gtx layout.Context, th *theme.Theme, length int, row layout.ListElement) layout.Dimensions {
	s.height, s.line = gtx.Constraints.Max.Y, gtx.Dp(56)
	return th.List(gtx, &s.List, length, row)
}

// scroll moves a list whose rows take no focus.
func (s *scroller) scroll(by step) {
	switch by {
	case toStart:
		s.Position = layout.Position{BeforeEnd: true}
	case toEnd:
		s.Position = layout.Position{First: int(toEnd)}
	default:
		s.Position.Offset += int(by) * s.line
		s.Position.BeforeEnd = s.Position.BeforeEnd || by < 0
	}
}

// moveCursor gives the focus to another row. Rows that take no focus have a zero ID.
func (s *scroller) moveCursor(th *theme.Theme, by step, rows int, idOf func(row int) theme.ID) {
	var stops []int
	for i := range rows {
		if idOf(i) != (theme.ID{}) {
			stops = append(stops, i)
		}
	}
	if len(stops) == 0 {
		return
	}
	at := slices.IndexFunc(stops, func(i int) bool { return idOf(i) == s.cursor })
	if at < 0 && by != toEnd {
		by = 0
	}
	at = min(max(at+int(by), 0), len(stops)-1)
	s.cursor = idOf(stops[at])
	th.Focus(s.cursor)
	if at == 0 {
		s.reveal(0)
	} else {
		s.reveal(stops[at])
	}
}

func (s *scroller) reveal(index int) {
	last := s.Position.First + s.Position.Count - 1
	switch {
	case index <= s.Position.First:
		s.ScrollTo(index)
	case index > last || index == last && s.Position.OffsetLast < 0:
		s.Position = layout.Position{First: index + 1, Offset: -s.height, BeforeEnd: true}
	}
}

// row is a control that the cursor follows.
func (s *scroller) row(th *theme.Theme, control theme.Control, content func(engaged bool) layout.Widget) layout.Widget {
	return theme.Wide(th.Control(control, func(touch theme.Touch) layout.Widget {
		if touch.Focused {
			s.cursor = control.ID
		}
		return content(touch.Hovered || s.cursor == control.ID)
	}))
}

// cards lists widgets with room between them.
func (s *scroller) cards(gtx layout.Context, th *theme.Theme, cards []layout.Widget) layout.Dimensions {
	return s.layout(gtx, th, len(cards), func(gtx layout.Context, i int) layout.Dimensions {
		var gap layout.Inset
		if i > 0 {
			gap.Top = 8
		}
		return gap.Layout(gtx, cards[i])
	})
}
