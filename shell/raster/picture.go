package raster

import (
	"image"

	"gioui.org/f32"
	"gioui.org/op/paint"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// bitmap is the image of a paint.ImageOp. Gio makes a new handle whenever the pixels may differ.
type bitmap struct {
	pixels *image.RGBA
	handle *int
	filter paint.ImageFilter
}

// pictureKey names a resampled bitmap. Moving it by whole pixels does not change it.
type pictureKey struct {
	handle    *int
	filter    paint.ImageFilter
	transform f32.Affine2D
	bounds    image.Rectangle
}

// picture is a bitmap at its final size and angle, moved by whole pixels.
type picture struct {
	*plane
	origin image.Point
}

func (p picture) shade(scratch []pixel, x, y int) []pixel {
	x -= p.origin.X
	return p.row(y-p.origin.Y, x, x+len(scratch))
}

// picture returns b under t, unless none of it is within clip.
func (c *cache) picture(b bitmap, t f32.Affine2D, clip, viewport image.Rectangle) (picture, bool) {
	source := image.Rectangle{Max: b.pixels.Rect.Size()}
	t, origin := splitOffset(t)
	if isAxisAligned(t) {
		t, origin = snapToPixels(source, t, origin)
	}
	bounds := transformedBox(source, t).nearest()
	if !isAxisAligned(t) {
		bounds = bounds.Inset(-1)
	}
	if !isInvertible(t) || !bounds.Add(origin).Overlaps(clip) {
		return picture{}, false
	}
	if areaOf(bounds) > maxMaskArea {
		bounds = bounds.Intersect(viewport.Sub(origin))
	}
	key := pictureKey{b.handle, b.filter, t, bounds}
	resampled, ok := c.pictures.get(key)
	if !ok {
		resampled = b.resample(t, bounds)
		c.pictures.put(key, resampled, len(resampled.pixels)*BytesPerPixel)
	}
	return picture{resampled, origin}, true
}

// snapToPixels adjusts an upright transform so that the edges of source fall
// on pixel borders, which keeps an image sharp and its size steady.
func snapToPixels(source image.Rectangle, t f32.Affine2D, origin image.Point) (f32.Affine2D, image.Point) {
	sx, _, ox, _, sy, oy := t.Elems()
	size := toFloat(source.Size())
	snapped := f32.Pt(float32(floor(sx*size.X+0.5))/size.X, float32(floor(sy*size.Y+0.5))/size.Y)
	return f32.AffineId().Scale(f32.Point{}, snapped), origin.Add(f32.Pt(ox, oy).Round())
}

func (b bitmap) resample(t f32.Affine2D, bounds image.Rectangle) *plane {
	source := *b.pixels
	source.Rect = source.Rect.Sub(source.Rect.Min)
	if !isAxisAligned(t) {
		// A clear border lets the filter smooth the slanted edges.
		border := min(ceil(1/magnification(t)), max(source.Rect.Dx(), source.Rect.Dy()))
		padded := image.NewRGBA(source.Rect.Inset(-border))
		draw.Draw(padded, source.Rect, &source, image.Point{}, draw.Src)
		source = *padded
	}
	// BiLinear widens with the reduction, so a large emoji shrinks without aliasing.
	var filter draw.Transformer = draw.BiLinear
	if b.filter == paint.FilterNearest || t == f32.AffineId() {
		filter = draw.NearestNeighbor
	}
	sx, hx, ox, hy, sy, oy := t.Elems()
	matrix := f64.Aff3{float64(sx), float64(hx), float64(ox), float64(hy), float64(sy), float64(oy)}
	scaled := image.NewRGBA(bounds)
	filter.Transform(scaled, matrix, &source, source.Rect, draw.Src, nil)

	result := &plane{pixels: make([]pixel, areaOf(bounds)), bounds: bounds}
	for i := range result.pixels {
		rgba := scaled.Pix[4*i : 4*i+4]
		result.pixels[i] = packPixel(rgba[0], rgba[1], rgba[2], rgba[3])
	}
	return result
}
