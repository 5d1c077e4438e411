package raster

import (
	"image"
	"math"

	"gioui.org/f32"
)

// subpixels is how many positions a shape can take within a pixel, each way.
const subpixels = 4

// farthest bounds coordinates, so that they convert to integers and their areas do not overflow.
const farthest = 1 << 28

// splitOffset takes the whole pixels out of t's offset and rounds the rest to a subpixel.
func splitOffset(t f32.Affine2D) (rest f32.Affine2D, whole image.Point) {
	sx, hx, ox, hy, sy, oy := t.Elems()
	whole.X, ox = splitCoordinate(ox)
	whole.Y, oy = splitCoordinate(oy)
	return f32.NewAffine2D(sx, hx, ox, hy, sy, oy), whole
}

func splitCoordinate(v float32) (whole int, fraction float32) {
	rounded := math.Floor(float64(bounded(v))*subpixels+0.5) / subpixels
	return int(math.Floor(rounded)), float32(rounded - math.Floor(rounded))
}

// bounded brings v, which may be infinite or not a number, within farthest.
func bounded(v float32) float32 {
	if v > -farthest {
		return min(v, farthest)
	}
	return -farthest
}

func isAxisAligned(t f32.Affine2D) bool {
	_, hx, _, hy, _, _ := t.Elems()
	return hx == 0 && hy == 0
}

// magnification returns about how much t lengthens a line, at most.
func magnification(t f32.Affine2D) float32 {
	sx, hx, _, hy, sy, _ := t.Elems()
	return max(length(f32.Pt(sx, hy)), length(f32.Pt(hx, sy)))
}

func isInvertible(t f32.Affine2D) bool {
	sx, hx, _, hy, sy, _ := t.Elems()
	determinant := abs(sx*sy - hx*hy)
	return determinant > 1e-9 && determinant < farthest
}

// box is a rectangle with fractional edges.
type box struct{ min, max f32.Point }

func boxAround(points []f32.Point) box {
	if len(points) == 0 {
		return box{}
	}
	b := box{points[0], points[0]}
	for _, p := range points[1:] {
		b.min.X, b.max.X = widen(b.min.X, b.max.X, p.X)
		b.min.Y, b.max.Y = widen(b.min.Y, b.max.Y, p.Y)
	}
	return b
}

// widen compares, since the built-in min and max are slow on floats.
func widen(low, high, v float32) (float32, float32) {
	if v < low {
		return v, high
	}
	if v > high {
		return low, v
	}
	return low, high
}

func transformedBox(r image.Rectangle, t f32.Affine2D) box {
	points := corners(r)
	for i, p := range points {
		points[i] = t.Transform(p)
	}
	return boxAround(points[:])
}

func corners(r image.Rectangle) [4]f32.Point {
	low, high := toFloat(r.Min), toFloat(r.Max)
	return [4]f32.Point{low, {X: high.X, Y: low.Y}, high, {X: low.X, Y: high.Y}}
}

// outer returns the pixels that b touches.
func (b box) outer() image.Rectangle {
	return image.Rectangle{
		Min: image.Pt(floor(b.min.X), floor(b.min.Y)),
		Max: image.Pt(ceil(b.max.X), ceil(b.max.Y)),
	}
}

// nearest moves each edge of b to the nearest pixel border.
func (b box) nearest() image.Rectangle {
	return image.Rect(floor(b.min.X+0.5), floor(b.min.Y+0.5), floor(b.max.X+0.5), floor(b.max.Y+0.5))
}

func toFloat(p image.Point) f32.Point { return f32.Pt(float32(p.X), float32(p.Y)) }
func floor(v float32) int             { return int(math.Floor(float64(bounded(v)))) }
func ceil(v float32) int              { return int(math.Ceil(float64(bounded(v)))) }
func abs(v float32) float32           { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }
func sqrt(v float32) float32          { return float32(math.Sqrt(float64(v))) }
func dot(a, b f32.Point) float32      { return a.X*b.X + a.Y*b.Y }
func cross(a, b f32.Point) float32    { return a.X*b.Y - a.Y*b.X }
func length(p f32.Point) float32      { return sqrt(dot(p, p)) }

func lerp(a, b f32.Point, t float32) f32.Point { return a.Add(b.Sub(a).Mul(t)) }
