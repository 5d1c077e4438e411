package typeset

import (
	"image"
	"image/color"
	"slices"

	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"golang.org/x/image/math/fixed"

	"agentik/shell/raster"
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
	stamps     []raster.Stamp // not yet painted
}

func newPen(fonts *Fonts, size image.Point, lineHeight int, textSize float32, glyphs int) *pen {
	p := &pen{fonts: fonts, ops: new(op.Ops), width: size.X, lineHeight: lineHeight}
	p.stamps = make([]raster.Stamp, 0, glyphs)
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
	p.flush()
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
}

func (p *pen) drawCluster(c *cluster, x fixed.Int26_6) {
	if p.ink != c.span.Color {
		p.flush()
		p.ink = c.span.Color
	}
	for i := range c.glyphs {
		glyph := &c.glyphs[i]
		left := (x + glyph.X + glyph.Offset.X + subpixel/2) &^ (subpixel - 1)
		origin := image.Pt(left.Floor(), p.top+p.baseline-glyph.Offset.Y.Round())
		if stamp := p.fonts.masks.of(c.shaper, glyph, left-fixed.I(origin.X)); stamp.Sprite != nil {
			stamp.At = stamp.At.Add(origin)
			p.stamps = append(p.stamps, stamp)
		} else if c.shaper == p.fonts.system { // a colour emoji has no outline
			moved := op.Offset(origin).Push(p.ops)
			c.shaper.Bitmaps(alone(glyph)).Add(p.ops)
			moved.Pop()
		}
	}
}

// flush paints the glyphs gathered so far, which are of one line and one colour.
func (p *pen) flush() {
	if len(p.stamps) > 0 {
		raster.AddStamps(p.ops, slices.Clip(p.stamps), p.ink)
		p.stamps = p.stamps[len(p.stamps):]
	}
}
