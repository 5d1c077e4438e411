package raster

import (
	"image"
	"image/color"
	"math"

	"gioui.org/f32"
	"gioui.org/op"
)

// Shadow is a blurred rounded rectangle. Lengths are in pixels.
type Shadow struct {
	// Rect is the shape before blurring; move it to drop the shadow.
	Rect   image.Rectangle
	Radius int
	// Blur is as in CSS: the shadow fades out this far beyond Rect.
	Blur  int
	Color color.NRGBA
}

func (Shadow) extendsGio() {}

// Add paints the shadow, which fills Rect too. It follows offsets and scaling
// but does not turn. Like paint.Fill, it replaces the brush.
func (s Shadow) Add(ops *op.Ops) { paintExtension(ops, s) }

type shadowKey struct {
	size         image.Point
	radius, blur int
}

func (c *cache) shadowMask(s Shadow, t f32.Affine2D) placedMask {
	rect := transformedBox(s.Rect, t).nearest()
	scaled := func(v int) int { return floor(float32(v)*magnification(t) + 0.5) }
	key := shadowKey{
		size:   rect.Size(),
		radius: max(min(scaled(s.Radius), rect.Dx()/2, rect.Dy()/2), 0),
		blur:   max(scaled(s.Blur), 1),
	}
	m, ok := c.shadows.get(key)
	if !ok {
		m = key.mask()
		c.shadows.put(key, m, len(m.coverage))
	}
	return placedMask{m, rect.Min}
}

// mask shades each pixel by its distance from the outline, which is a Gaussian
// blur along the sides and close to one at the corners. Only corners are stored.
func (k shadowKey) mask() *mask {
	if k.size.X == 0 || k.size.Y == 0 {
		return &mask{}
	}
	// A blur rounds a corner further.
	radius := min(math.Hypot(float64(k.radius), 0.6*float64(k.blur)), float64(min(k.size.X, k.size.Y))/2)
	corner := k.blur + max(int(math.Ceil(radius)), k.blur)
	bounds := image.Rectangle{Max: k.size}.Inset(-k.blur)
	m := newMask(bounds,
		stretch{at: corner, extra: max(bounds.Dx()-2*corner-1, 0)},
		stretch{at: corner, extra: max(bounds.Dy()-2*corner-1, 0)})
	width, height := m.stride, len(m.coverage)/m.stride
	firstCentre := float64(k.blur) + radius - 0.5
	for y := range (height + 1) / 2 {
		top, bottom := m.coverage[y*width:][:width], m.coverage[(height-1-y)*width:][:width]
		for x := range (width + 1) / 2 {
			dx, dy := firstCentre-float64(x), firstCentre-float64(y)
			outside := math.Hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - radius
			top[x] = falloff(outside / float64(k.blur))
			top[width-1-x] = top[x]
		}
		copy(bottom, top)
	}
	return m
}

// falloff is a blurred edge: opaque at -1 and clear at 1, two standard deviations each way.
func falloff(distance float64) uint8 {
	const erfOfSqrt2 = 0.9544997361036416
	edge := math.Erf(min(max(distance, -1), 1)*math.Sqrt2) / erfOfSqrt2
	return uint8((1-edge)/2*opaque + 0.5)
}
