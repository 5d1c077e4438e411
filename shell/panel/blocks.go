package panel

import (
	"image"

	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/unit"

	"agentik/monitor"
	"agentik/shell/markdown"
	"agentik/shell/state"
	"agentik/shell/theme"
)

const (
	textMargin   unit.Dp = 12
	listIndent   unit.Dp = 22
	quoteIndent  unit.Dp = 12
	codeTitleBar unit.Dp = 26
)

// drawnRow is a row's layout, kept while it is on screen.
type drawnRow struct {
	text        blockText
	origin      image.Point // of the text, below the gap
	gap, height int
	frame       uint64
}

// frame is the surface behind a block and the room around its text.
func (r *reader) frameOf(current row) theme.Box {
	th, block := r.view.Theme, current.block()
	box := theme.Box{Radius: 8, FlatTop: !block.First, FlatBottom: !block.Last}
	switch {
	case block.Kind == markdown.CodeLines:
		box.Fill, box.Padding = th.Card, theme.Pad(8, textMargin)
		if current.entry.Role != monitor.RoleTool {
			box.Padding.Top = codeTitleBar
		}
	case current.entry.Role == monitor.RoleUser:
		box.Fill, box.Padding, box.Radius = theme.Mix(th.Panel, th.Accent, 0.13), theme.Pad(9, textMargin), 12
	case block.Kind == markdown.TableRow:
		return theme.Box{Padding: theme.Pad(5, textMargin)}
	default:
		return theme.Box{Padding: theme.Pad(0, textMargin)}
	}
	if !block.First {
		box.Padding.Top = 0
	}
	if !block.Last {
		box.Padding.Bottom = 0
	}
	return box
}

func (r *reader) drawBlock(gtx layout.Context, current row, drawn *drawnRow) image.Point {
	th, block, box := r.view.Theme, current.block(), r.frameOf(current)
	left := gtx.Dp(unit.Dp(block.Indent)*listIndent + unit.Dp(block.Quote)*quoteIndent)
	if foldable(current.entry) {
		left += gtx.Dp(16)
	}
	drawn.origin = image.Pt(left+gtx.Dp(box.Padding.Left), gtx.Dp(box.Padding.Top))
	width := gtx.Constraints.Max.X - drawn.origin.X - gtx.Dp(box.Padding.Right)
	if block.Kind == markdown.CodeLines && current.entry.Role == monitor.RoleTool {
		width -= gtx.Dp(20) // for the Copy button
	}
	drawn.text.update(gtx, th, block, current.entry.Role, width)
	size := image.Pt(gtx.Constraints.Max.X, drawn.origin.Y+drawn.text.height+gtx.Dp(box.Padding.Bottom))
	if block.Kind == markdown.Rule {
		size.Y = gtx.Dp(4)
	}

	box.Paint(gtx, image.Rect(left, 0, size.X, size.Y))
	r.drawMarks(gtx, block, drawn.origin, size)
	moved := op.Offset(drawn.origin).Push(gtx.Ops)
	r.drawText(gtx, current, &drawn.text)
	moved.Pop()
	if block.Kind == markdown.CodeLines && block.First {
		r.drawCodeTitle(gtx, current, drawn.origin.X)
	}
	return size
}

// drawMarks draws a block's quote bars, list marker and rule.
func (r *reader) drawMarks(gtx layout.Context, block *markdown.Block, origin, size image.Point) {
	th := r.view.Theme
	for depth := range block.Quote {
		left := gtx.Dp(textMargin + unit.Dp(depth)*quoteIndent)
		paint.FillShape(gtx.Ops, th.Line, clip.Rect(image.Rect(left, 0, left+gtx.Dp(3), size.Y)).Op())
	}
	if block.Marker != "" {
		gtx.Constraints.Min = image.Point{}
		marker, markerSize := theme.Record(gtx, th.Label(theme.Prose, th.Muted, block.Marker))
		moved := op.Offset(image.Pt(origin.X-markerSize.X-gtx.Dp(7), 0)).Push(gtx.Ops)
		marker.Add(gtx.Ops)
		moved.Pop()
	}
	if block.Kind == markdown.Rule || block.Kind == markdown.TableRow && !block.Last {
		rule := image.Rect(origin.X, size.Y-theme.Hairline(gtx), size.X-gtx.Dp(textMargin), size.Y)
		paint.FillShape(gtx.Ops, th.Line, clip.Rect(rule).Op())
	}
}

func (r *reader) drawText(gtx layout.Context, current row, text *blockText) {
	th := r.view.Theme
	size := image.Pt(text.width, text.height)
	start, end := r.selection.within(current.key)
	for _, region := range text.regions(start, end) {
		paint.FillShape(gtx.Ops, th.Selection(), clip.Rect(region).Op())
	}
	text.draw(gtx)
	theme.Name(gtx, size, text.content)
	area := clip.Rect{Max: size}.Push(gtx.Ops)
	pointer.CursorText.Add(gtx.Ops)
	area.Pop()
	for i, link := range text.links {
		control := theme.Control{
			ID:  theme.ID{Name: link.url, Item: foldID(current.entry), Index: current.key.block<<16 + i},
			Tip: link.url, Box: theme.Box{Radius: 3},
			OnClick: func() { r.view.act(state.OpenLink{URL: link.url}) },
		}
		theme.At(gtx, link.region.Min, th.Pressable(control, func(layout.Context) layout.Dimensions {
			return layout.Dimensions{Size: link.region.Size()}
		}))
	}
}

func (r *reader) drawCodeTitle(gtx layout.Context, current row, left int) {
	th, block := r.view.Theme, current.block()
	id := theme.ID{Name: "Copy", Item: foldID(current.entry), Index: current.key.block}
	copyCode := func() { r.view.copyText(block.Source, "Copied") }
	button := th.TextButton(id, theme.IconCopy, th.Muted, copyCode)
	if current.entry.Role == monitor.RoleTool {
		button = theme.Padded(layout.Inset{Top: 3}, th.IconButton(id, theme.IconCopy, 24, th.Muted, copyCode))
	}
	gtx.Constraints.Max.X -= left + gtx.Dp(4)
	theme.At(gtx, image.Pt(left, gtx.Dp(2)), theme.Spread(8, th.Label(theme.Tiny, th.Muted, block.Language), button))
}
