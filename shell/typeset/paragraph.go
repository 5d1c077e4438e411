package typeset

import (
	"image"
	"strings"

	"gioui.org/op"
	"golang.org/x/image/math/fixed"
)

// Frame is the room that a paragraph has, in pixels.
type Frame struct {
	Width      int
	LineHeight int
	MaxLines   int  // zero for any number; what is cut gets an ellipsis
	Fill       bool // take the whole width, so that right-to-left text starts at the right
	Right      bool
	Centered   bool
}

// Paragraph is text that has been laid out. It can be drawn any number of times.
type Paragraph struct {
	Size image.Point

	drawing    op.CallOp
	lineHeight int
	lines      [][]box
}

// box is where a cluster lies on its line.
type box struct {
	start, end  int32
	left, right int32
	rightToLeft bool
}

// Layout shapes and wraps spans, of which there must be at least one.
func (f *Fonts) Layout(spans []Span, frame Frame) *Paragraph {
	var whole strings.Builder
	for _, span := range spans {
		whole.WriteString(span.Text)
	}
	content := whole.String()
	rightToLeft := spans[0].Face != Mono && startsRightToLeft(content)
	f.clusters, f.glyphs = f.clusters[:0], f.glyphs[:0]
	offset := 0
	for i := range spans {
		f.clusters = f.shape(f.clusters, &spans[i], offset, rightToLeft)
		offset += len(spans[i].Text)
	}
	width := fixed.I(frame.Width)
	lines, cut := wrap(f.clusters, content, width, frame.MaxLines)
	if cut {
		mark := spans[len(spans)-1]
		mark.Text = "…"
		lines[len(lines)-1] = withEllipsis(lines[len(lines)-1], f.shape(nil, &mark, len(content), rightToLeft), width)
	}

	paragraph := &Paragraph{Size: image.Pt(0, len(lines)*frame.LineHeight), lineHeight: frame.LineHeight}
	shown := 0
	for _, line := range lines {
		shown += len(line)
		paragraph.Size.X = max(paragraph.Size.X, min(advanceOf(line), width).Ceil())
	}
	if frame.Fill {
		paragraph.Size.X = frame.Width
	}
	pen := newPen(f, paragraph.Size, frame.LineHeight, spans[0].Size, shown)
	for _, line := range lines {
		var x fixed.Int26_6
		switch spare := fixed.I(paragraph.Size.X) - advanceOf(line); {
		case frame.Centered:
			x = max(0, spare/2)
		case frame.Right || rightToLeft:
			x = spare
		}
		reorder(line, rightToLeft)
		boxes := place(line, x)
		paragraph.lines = append(paragraph.lines, boxes)
		pen.drawLine(line, boxes, x)
	}
	paragraph.drawing = pen.finish()
	return paragraph
}

func place(line []cluster, x fixed.Int26_6) []box {
	boxes := make([]box, len(line))
	for i := range line {
		c := &line[i]
		boxes[i] = box{int32(c.start), int32(c.end), int32(x.Round()), int32((x + c.advance).Round()), c.rightToLeft}
		if c.newline {
			boxes[i].end = boxes[i].start // the caret stays on this line
		}
		x += c.advance
	}
	return boxes
}

// Draw adds the paragraph at the current origin.
func (p *Paragraph) Draw(ops *op.Ops) { p.drawing.Add(ops) }

// OffsetAt is the byte offset of the caret position nearest to a point.
func (p *Paragraph) OffsetAt(point image.Point) int {
	row := min(max(point.Y/p.lineHeight, 0), len(p.lines)-1)
	for row > 0 && len(p.lines[row]) == 0 {
		row--
	}
	line := p.lines[row]
	for i, box := range line {
		if point.X >= int(box.right) && i < len(line)-1 {
			continue
		}
		if leftHalf := 2*point.X < int(box.left+box.right); leftHalf != box.rightToLeft {
			return int(box.start)
		}
		return int(box.end)
	}
	return 0
}

// Regions are the rectangles that cover the text between two byte offsets.
func (p *Paragraph) Regions(start, end int) []image.Rectangle {
	var regions []image.Rectangle
	for row, line := range p.lines {
		for _, box := range line {
			if int(box.start) < start || int(box.start) >= end {
				continue
			}
			region := image.Rect(int(box.left), row*p.lineHeight, int(box.right), (row+1)*p.lineHeight)
			if last := len(regions) - 1; last >= 0 && regions[last].Max == image.Pt(region.Min.X, region.Max.Y) {
				regions[last].Max = region.Max
			} else {
				regions = append(regions, region)
			}
		}
	}
	return regions
}
