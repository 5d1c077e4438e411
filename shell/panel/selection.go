package panel

import (
	"cmp"
	"image"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"agentik/shell/theme"
)

const doubleClickWithin = 400 * time.Millisecond

// caret is a place between two characters of a reader.
type caret struct {
	row    rowKey
	offset int
}

func (c caret) compare(other caret) int {
	return cmp.Or(c.row.compare(other.row), c.offset-other.offset)
}

// selection can span any number of rows and messages.
type selection struct {
	anchor, head caret
	dragging     bool
	pointer      image.Point
	pressedAt    time.Time
	presses      int // in quick succession, at one place
}

func (s *selection) ordered() (first, last caret) {
	if s.anchor.compare(s.head) > 0 {
		return s.head, s.anchor
	}
	return s.anchor, s.head
}

// within is the selected bytes of a row.
func (s *selection) within(key rowKey) (start, end int) {
	first, last := s.ordered()
	if key.compare(first.row) < 0 || key.compare(last.row) > 0 {
		return 0, 0
	}
	start, end = 0, math.MaxInt32
	if key == first.row {
		start = first.offset
	}
	if key == last.row {
		end = last.offset
	}
	return start, end
}

func (r *reader) updateSelection(gtx layout.Context) {
	s := &r.selection
	presses := pointer.Filter{Target: s, Kinds: pointer.Press | pointer.Drag | pointer.Release | pointer.Cancel}
	for next, ok := gtx.Event(presses); ok; next, ok = gtx.Event(presses) {
		if moved, isPointer := next.(pointer.Event); isPointer {
			r.point(gtx, moved)
		}
	}
	if s.anchor != s.head && pressed(gtx, key.Filter{Name: "C", Required: key.ModShortcut}) {
		r.view.copyText(r.selectedText(), "Copied")
	}
	if len(r.rows) > 0 && !r.view.Theme.WasTyping() && pressed(gtx, key.Filter{Name: "A", Required: key.ModShortcut}) {
		s.anchor, s.head = caret{row: r.rows[0].key}, caret{r.rows[len(r.rows)-1].key, math.MaxInt32}
		gtx.Execute(op.InvalidateCmd{})
	}
	if !s.dragging {
		return
	}
	s.head = r.caretAt(gtx, s.pointer)
	// Dragging past an edge scrolls.
	if beyond := s.pointer.Y - min(max(s.pointer.Y, 0), gtx.Constraints.Max.Y); beyond != 0 {
		r.list.Position.Offset += beyond / 3
		r.list.Position.BeforeEnd = true
		gtx.Execute(op.InvalidateCmd{})
	}
}

func (r *reader) point(gtx layout.Context, moved pointer.Event) {
	s, at := &r.selection, moved.Position.Round()
	onScrollbar := at.X >= gtx.Constraints.Max.X-gtx.Dp(theme.Gutter)
	switch {
	case moved.Kind == pointer.Press && moved.Buttons == pointer.ButtonPrimary && !onScrollbar:
		if at != s.pointer || gtx.Now.Sub(s.pressedAt) > doubleClickWithin {
			s.presses = 0
		}
		s.presses, s.pressedAt, s.pointer = s.presses+1, gtx.Now, at
		s.anchor = r.caretAt(gtx, at)
		s.head, s.dragging = s.anchor, s.presses == 1
		r.widenSelection()
	case moved.Kind == pointer.Drag:
		s.pointer = at
	case moved.Kind == pointer.Release && s.dragging:
		s.head, s.dragging = r.caretAt(gtx, at), false
	default:
		s.dragging = false
	}
}

// widenSelection takes the word on a double click, and the line on a triple one.
func (r *reader) widenSelection() {
	s := &r.selection
	drawn := r.drawn[s.anchor.row]
	if s.presses == 1 || drawn == nil {
		return
	}
	boundary := func(r rune) bool { return r == '\n' || s.presses == 2 && unicode.IsSpace(r) }
	text := drawn.text.content
	s.anchor.offset = len(strings.TrimRightFunc(text[:s.anchor.offset], func(r rune) bool { return !boundary(r) }))
	s.head.offset = len(text) - len(strings.TrimLeftFunc(text[s.head.offset:], func(r rune) bool { return !boundary(r) }))
}

// caretAt finds the caret nearest to a point, among the rows of the last frame.
func (r *reader) caretAt(gtx layout.Context, at image.Point) caret {
	nearest, top := r.selection.head, r.top
	for _, row := range r.rows[min(r.list.Position.First, len(r.rows)):] {
		drawn := r.drawn[row.key]
		if drawn == nil {
			break
		}
		origin := drawn.origin.Add(image.Pt(gtx.Dp(theme.Gutter), top+drawn.gap))
		nearest = caret{row.key, drawn.text.offsetAt(at.Sub(origin))}
		if top += drawn.height; at.Y < top {
			break
		}
	}
	return nearest
}

func (r *reader) selectedText() string {
	first, last := r.selection.ordered()
	var selected strings.Builder
	for _, row := range r.rows[r.indexOf(first.row):] {
		if row.key.compare(last.row) > 0 {
			break
		}
		block := row.block()
		if block == nil {
			continue
		}
		if selected.Len() > 0 && !block.Glued {
			selected.WriteByte('\n')
		}
		text := block.Text()
		start, end := r.selection.within(row.key)
		selected.WriteString(text[min(start, len(text)):min(end, len(text))])
	}
	// A message that grew under the selection can leave its ends inside a character.
	return strings.ToValidUTF8(selected.String(), string(utf8.RuneError))
}
