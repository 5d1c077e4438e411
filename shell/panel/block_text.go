package panel

import (
	"image"
	"image/color"

	"gioui.org/layout"
	"gioui.org/op"

	"agentik/monitor"
	"agentik/shell/markdown"
	"agentik/shell/theme"
	"agentik/shell/typeset"
)

// blockText is a block's text, laid out. Offsets count bytes of content.
type blockText struct {
	content       string
	cells         []cellText
	links         []link
	width, height int

	// What it was made from.
	block markdown.Block
	look  theme.Look
	scale float32
}

type cellText struct {
	paragraph *typeset.Paragraph
	left      int
	start     int
}

type link struct {
	url    string
	region image.Rectangle
}

// update lays the block out, unless that has been done already.
func (t *blockText) update(gtx layout.Context, th *theme.Theme, block *markdown.Block, role monitor.Role, width int) {
	if t.width == width && t.look == th.Look && t.scale == gtx.Metric.PxPerDp && t.block.Equal(block) {
		return
	}
	*t = blockText{content: block.Text(), width: width, block: *block, look: th.Look, scale: gtx.Metric.PxPerDp}
	style, ink := styleOf(th, block, role)
	left, start := 0, 0
	for _, cell := range block.Cells {
		frame := typeset.Frame{Width: width, LineHeight: gtx.Dp(style.LineHeight), Fill: true, Right: cell.Right}
		room := width
		if block.Kind == markdown.TableRow {
			room = int(cell.Share * float32(width))
			frame.Width = room - gtx.Dp(10)
		}
		spans := []typeset.Span{style.Span(gtx, ink, "")}
		for _, span := range cell.Spans {
			spans = append(spans, styled(th, style.Span(gtx, ink, span.Text), span))
		}
		laid := cellText{th.Fonts.Layout(spans, frame), left, start}
		t.cells, t.height = append(t.cells, laid), max(t.height, laid.paragraph.Size.Y)
		for _, span := range cell.Spans {
			t.addLink(span.URL, start, start+len(span.Text))
			start += len(span.Text)
		}
		left, start = left+room, start+len("\t")
	}
}

func (t *blockText) addLink(url string, start, end int) {
	if url == "" {
		return
	}
	for _, region := range t.regions(start, end) {
		t.links = append(t.links, link{url, region})
	}
}

func styleOf(th *theme.Theme, block *markdown.Block, role monitor.Role) (theme.TextStyle, color.NRGBA) {
	style, ink := theme.Prose, th.Text
	if role == monitor.RoleThinking || role == monitor.RoleNotice {
		style, ink = theme.Body, th.Muted
	}
	switch block.Kind {
	case markdown.CodeLines:
		style = theme.Code
	case markdown.Heading:
		style.Face = typeset.Bold
		if block.Level <= 2 {
			style.Size, style.LineHeight = 16, 24
		}
	case markdown.TableRow:
		style = theme.Body
		if block.First {
			style.Face = typeset.Bold
		}
	}
	if block.Quote > 0 {
		ink = th.Muted
	}
	return style, ink
}

func styled(th *theme.Theme, look typeset.Span, span markdown.Span) typeset.Span {
	switch style := span.Style; {
	case style&markdown.InlineCode != 0:
		look.Face, look.Size, look.Background = typeset.Mono, look.Size*0.88, theme.Faded(th.Text, 0.08)
	case style&markdown.Bold != 0:
		look.Face = typeset.Bold
	case style&markdown.Italic != 0:
		look.Face = typeset.Italic
	case style&markdown.Added != 0:
		look.Color, look.Background, look.Band = th.Completed, theme.Tint(th.Completed), true
	case style&markdown.Removed != 0:
		look.Color, look.Background, look.Band = th.Blocked, theme.Tint(th.Blocked), true
	case style&markdown.Hunk != 0:
		look.Color = th.Accent
	}
	look.Struck = span.Style&markdown.Struck != 0
	if span.URL != "" {
		look.Color, look.Underline = th.Accent, true
	}
	return look
}

func (t *blockText) draw(gtx layout.Context) {
	for _, cell := range t.cells {
		moved := op.Offset(image.Pt(cell.left, 0)).Push(gtx.Ops)
		cell.paragraph.Draw(gtx.Ops)
		moved.Pop()
	}
}

func (t *blockText) regions(start, end int) []image.Rectangle {
	if start >= end {
		return nil
	}
	var regions []image.Rectangle
	for _, cell := range t.cells {
		for _, region := range cell.paragraph.Regions(start-cell.start, end-cell.start) {
			regions = append(regions, region.Add(image.Pt(cell.left, 0)))
		}
	}
	return regions
}

func (t *blockText) offsetAt(point image.Point) int {
	switch {
	case point.Y < 0 || len(t.cells) == 0:
		return 0
	case point.Y >= t.height:
		return len(t.content)
	}
	nearest := t.cells[0]
	for _, cell := range t.cells {
		if cell.left <= point.X {
			nearest = cell
		}
	}
	return nearest.start + nearest.paragraph.OffsetAt(point.Sub(image.Pt(nearest.left, 0)))
}
