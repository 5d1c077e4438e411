package typeset

import (
	"image"
	"image/color"

	"gioui.org/f32"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"golang.org/x/image/math/fixed"
)

// capHeight is Roboto's, as a fraction of its size. Capitals are centred in the line.
const capHeight = 0.71

// pen records the drawing of one paragraph, line by line.
type pen struct {
	fonts      *Fonts
	ops        *op.Ops
	recording  op.MacroOp
	bounds     clip.Stack
	width      int
	top        int
	lineHeight int
	baseline   int // from top
	ink        color.NRGBA
}

func newPen(fonts *Fonts, size image.Point, lineHeight int, textSize float32) *pen {
	p := &pen{fonts: fonts, ops: new(op.Ops), width: size.X, lineHeight: lineHeight}
	p.baseline = int((float32(lineHeight)+textSize*capHeight)/2 + 0.5)
	p.recording = op.Record(p.ops)
	// Overhanging glyphs get a little room, but nothing can spill over other text.
	overhang := lineHeight / 8
	p.bounds = clip.Rect(image.Rectangle{Max: size}.Inset(-overhang)).Push(p.ops)
	return p
}

func (p *pen) finish() op.CallOp {
	p.bounds.Pop()
	return p.recording.Stop()
}

func (p *pen) drawLine(line []cluster, boxes []box, x fixed.Int26_6) {
	for start, end := 0, 0; start < len(line); start = end {
		for end < len(line) && line[end].span == line[start].span {
			end++
		}
		p.decorate(line[start].span, int(boxes[start].left), int(boxes[end-1].right))
	}
	for i := range line {
		if !line[i].blank {
			p.drawCluster(&line[i], x)
		}
		x += line[i].advance
	}
	p.top += p.lineHeight
}

func (p *pen) decorate(span *Span, left, right int) {
	thickness := max(1, int(span.Size/14+0.5))
	switch {
	case span.Band:
		p.fill(image.Rect(0, 0, p.width, p.lineHeight), 0, span.Background)
	case span.Background.A > 0:
		p.fill(image.Rect(left-2*thickness, thickness, right+2*thickness, p.lineHeight-thickness), 4*thickness, span.Background)
	}
	if span.Underline {
		p.fill(image.Rect(left, p.baseline+2*thickness, right, p.baseline+3*thickness), 0, span.Color)
	}
	if span.Struck {
		middle := p.baseline - int(span.Size*0.3)
		p.fill(image.Rect(left, middle, right, middle+thickness), 0, span.Color)
	}
}

func (p *pen) fill(area image.Rectangle, radius int, with color.NRGBA) {
	paint.FillShape(p.ops, with, clip.UniformRRect(area.Add(image.Pt(0, p.top)), radius).Op(p.ops))
	p.ink = with
}

func (p *pen) drawCluster(c *cluster, x fixed.Int26_6) {
	for _, glyph := range c.glyphs {
		if p.ink != c.span.Color {
			p.ink = c.span.Color
			paint.ColorOp{Color: p.ink}.Add(p.ops)
		}
		// Quarter pixels look even, and need only four masks for each glyph.
		const quarter = 16
		left := (x + glyph.X + glyph.Offset.X + quarter/2) &^ (quarter - 1)
		origin := f32.Pt(float32(left)/64, float32(p.top+p.baseline-glyph.Offset.Y.Round()))
		alone := []text.Glyph{{ID: glyph.ID, Bounds: glyph.Bounds}}
		moved := op.Affine(f32.AffineId().Offset(origin)).Push(p.ops)
		outline := clip.Outline{Path: c.shaper.Shape(alone)}.Op().Push(p.ops)
		paint.PaintOp{}.Add(p.ops)
		outline.Pop()
		if c.shaper == p.fonts.system {
			c.shaper.Bitmaps(alone).Add(p.ops)
			p.ink = color.NRGBA{} // a colour emoji leaves its image as the paint
		}
		moved.Pop()
	}
}
