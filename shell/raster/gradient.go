package raster

import (
	"gioui.org/f32"
	"gioui.org/op/paint"
)

// gradient shades from one colour to another along a line.
type gradient struct {
	from, to pixel
	// Pixel p is start + slope·p of the way.
	start float32
	slope f32.Point
}

func newGradient(op paint.LinearGradientOp, t f32.Affine2D) gradient {
	g := gradient{from: premultiply(op.Color1), to: premultiply(op.Color2)}
	direction := op.Stop2.Sub(op.Stop1)
	if direction == (f32.Point{}) || !isInvertible(t) {
		return g
	}
	direction = direction.Div(dot(direction, direction))
	inverse := t.Invert()
	sx, hx, _, hy, sy, _ := inverse.Elems()
	g.start = dot(inverse.Transform(f32.Pt(0.5, 0.5)).Sub(op.Stop1), direction)
	g.slope = f32.Pt(dot(f32.Pt(sx, hy), direction), dot(f32.Pt(hx, sy), direction))
	return g
}

func (g gradient) shade(scratch []pixel, x, y int) []pixel {
	rowStart := g.start + g.slope.Y*float32(y)
	from, to := g.from.lanes(), g.to.lanes()
	for i := range scratch {
		way := lanes(min(max(int((rowStart+g.slope.X*float32(x+i))*opaque+0.5), 0), opaque))
		scratch[i] = (from*(opaque-way) + to*way).over255()
	}
	return scratch
}
