package typeset

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"gioui.org/f32"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"golang.org/x/image/math/fixed"

	"agentik/shell/raster"
)

const (
	// subpixel is a quarter of a pixel, which looks even and needs only four masks for each glyph.
	subpixel fixed.Int26_6 = 16

	maxMaskBytes = 1 << 20
	// maskOverhead is about what a mask costs besides its pixels.
	maskOverhead = 300
)

// masks holds the glyphs that have been drawn. Paragraphs keep their own, so all can be forgotten at any time.
type masks struct {
	known map[maskKey]raster.Stamp
	bytes int

	ops      op.Ops
	renderer *raster.Renderer
}

type maskKey struct {
	shaper *text.Shaper
	glyph  text.GlyphID // which includes the size
	shift  int64
}

// of returns a glyph's mask, placed relative to its origin. One with no outline has no sprite.
func (m *masks) of(shaper *text.Shaper, glyph *text.Glyph, shift fixed.Int26_6) raster.Stamp {
	key := maskKey{shaper, glyph.ID, int64(shift)}
	stamp, found := m.known[key]
	if !found {
		if m.known == nil || m.bytes > maxMaskBytes {
			*m = masks{known: map[maskKey]raster.Stamp{}, renderer: new(raster.Renderer)}
		}
		stamp = m.draw(shaper, glyph, shift)
		m.known[key] = stamp
	}
	return stamp
}

func (m *masks) draw(shaper *text.Shaper, glyph *text.Glyph, shift fixed.Int26_6) raster.Stamp {
	exact := glyph.Bounds.Add(fixed.Point26_6{X: shift})
	bounds := image.Rect(exact.Min.X.Floor(), exact.Min.Y.Floor(), exact.Max.X.Ceil(), exact.Max.Y.Ceil())
	origin := f32.Pt(float32(shift)/64-float32(bounds.Min.X), -float32(bounds.Min.Y))
	m.bytes += bounds.Dx()*bounds.Dy() + maskOverhead

	m.ops.Reset()
	op.Affine(f32.AffineId().Offset(origin)).Add(&m.ops)
	paint.FillShape(&m.ops, color.NRGBA{A: 0xff}, clip.Outline{Path: shaper.Shape(alone(glyph))}.Op())
	m.renderer.Load(&m.ops, bounds.Size())
	drawn := m.renderer.Image()
	if !slices.ContainsFunc(drawn.Pix, func(value uint8) bool { return value > 0 }) {
		return raster.Stamp{}
	}
	sprite := new(raster.Sprite)
	sprite.Resize(bounds.Size())
	draw.Draw(sprite.Redraw(), drawn.Rect, drawn, image.Point{}, draw.Src)
	return raster.Stamp{Sprite: sprite, At: bounds.Min}
}

// alone is a glyph without its place in the line.
func alone(glyph *text.Glyph) []text.Glyph { return []text.Glyph{{ID: glyph.ID, Bounds: glyph.Bounds}} }
