package raster

import (
	"image"
	"image/color"

	"gioui.org/f32"
	"gioui.org/op"
)

// Sprite is a tinted alpha mask whose pixels and tint can change without a
// new layout. The zero value is empty. It must not be copied once added.
type Sprite struct {
	image   image.Alpha
	mask    mask // shares the image's pixels
	color   pixel
	version uint64
}

func (*Sprite) extendsGio() {}

// Resize sets the size in pixels and, if that changes it, clears the mask. Call it before Add.
func (s *Sprite) Resize(size image.Point) {
	bounds := image.Rect(0, 0, max(size.X, 0), max(size.Y, 0))
	if bounds == s.image.Rect {
		return
	}
	coverage := resized(s.image.Pix, areaOf(bounds))
	clear(coverage)
	s.image = image.Alpha{Pix: coverage, Stride: bounds.Dx(), Rect: bounds}
	s.mask = mask{coverage: coverage, stride: bounds.Dx(), bounds: bounds}
	s.version++
}

// Size returns the size in pixels.
func (s *Sprite) Size() image.Point { return s.image.Rect.Size() }

// Redraw marks the sprite as changed and returns its mask, for the caller to draw into.
func (s *Sprite) Redraw() *image.Alpha {
	s.version++
	return &s.image
}

// SetTint sets the colour that the mask lets through.
func (s *Sprite) SetTint(tint color.NRGBA) {
	if c := premultiply(tint); c != s.color {
		s.color = c
		s.version++
	}
}

// Add paints the sprite with its top left corner at the current origin, under
// the current clip and opacity. Like paint.Fill, it replaces the brush.
func (s *Sprite) Add(ops *op.Ops) { paintExtension(ops, s) }

// place makes the item show the sprite under t.
func (s *Sprite) place(it *item, t f32.Affine2D) {
	switch rest, origin := splitOffset(t); {
	case rest == f32.AffineId():
		it.sprite, it.origin = s, origin
		it.bounds = it.bounds.Intersect(s.image.Rect.Add(origin))
	case isInvertible(t) && !s.image.Rect.Empty():
		it.shader = transformedSprite{s, t.Invert()}
		it.bounds = it.bounds.Intersect(transformedBox(s.image.Rect.Inset(-1), t).outer())
	default:
		it.bounds = image.Rectangle{}
	}
	it.key = mixKey(mixKey(it.key, s), t)
}

// transformedSprite samples a sprite that is scaled, turned or between pixels.
type transformedSprite struct {
	*Sprite
	toSprite f32.Affine2D
}

func (s transformedSprite) shade(scratch []pixel, x, y int) []pixel {
	half := f32.Pt(0.5, 0.5)
	at := func(x, y int) float32 { return float32(s.image.AlphaAt(x, y).A) }
	for i := range scratch {
		p := s.toSprite.Transform(toFloat(image.Pt(x+i, y)).Add(half)).Sub(half)
		left, top := floor(p.X), floor(p.Y)
		right, down := p.X-float32(left), p.Y-float32(top)
		above := at(left, top)*(1-right) + at(left+1, top)*right
		below := at(left, top+1)*(1-right) + at(left+1, top+1)*right
		scratch[i] = s.color.times(uint8(above*(1-down) + below*down + 0.5))
	}
	return scratch
}

// Stamp is the mask of a sprite that no longer changes, at an offset.
type Stamp struct {
	Sprite *Sprite
	At     image.Point
}

// stamps is many masks in one colour, such as a line of text.
type stamps struct {
	all    []Stamp
	bounds image.Rectangle
	color  pixel
}

func (*stamps) extendsGio() {}

// AddStamps paints them all as one operation, and keeps the slice. They can be moved, by whole
// pixels, but not scaled or turned.
func AddStamps(ops *op.Ops, all []Stamp, tint color.NRGBA) {
	s := &stamps{all: all, color: premultiply(tint)}
	for _, stamp := range all {
		s.bounds = s.bounds.Union(stamp.Sprite.image.Rect.Add(stamp.At))
	}
	paintExtension(ops, s)
}

func (s *stamps) place(it *item, t f32.Affine2D) {
	_, it.origin = splitOffset(t)
	it.stamps, it.bounds = s, it.bounds.Intersect(s.bounds.Add(it.origin))
	it.key = mixKey(mixKey(it.key, s), it.origin)
}
