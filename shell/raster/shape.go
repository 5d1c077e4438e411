package raster

import (
	"image"
	"iter"

	"gioui.org/f32"
)

// shape is a clip as Gio describes it: a path to fill or stroke, or else just its bounds.
type shape struct {
	bounds      image.Rectangle
	segments    []byte
	hash        uint64 // of the segments
	strokeWidth float32
}

// pixelBounds returns the pixels that s may touch under t, and whether it covers exactly those.
func (s shape) pixelBounds(t f32.Affine2D) (bounds image.Rectangle, exact bool) {
	t, origin := splitOffset(t)
	if s.segments != nil {
		// Gio rounds half a stroke's width to the nearest unit.
		return transformedBox(s.bounds.Inset(-1), t).outer().Add(origin), false
	}
	if s.bounds.Empty() {
		return image.Rectangle{}, true
	}
	edges := transformedBox(s.bounds, t)
	bounds = edges.outer()
	return bounds.Add(origin), isAxisAligned(t) && edges == box{toFloat(bounds.Min), toFloat(bounds.Max)}
}

// polylines is a list of runs of connected points.
type polylines struct {
	points []f32.Point
	starts []int
}

func (p *polylines) reset() { p.points, p.starts = p.points[:0], p.starts[:0] }

// begin starts a new run.
func (p *polylines) begin() { p.starts = append(p.starts, len(p.points)) }

func (p *polylines) add(point f32.Point) { p.points = append(p.points, point) }

// all yields each run that has points.
func (p *polylines) all() iter.Seq[[]f32.Point] {
	return func(yield func([]f32.Point) bool) {
		for i, start := range p.starts {
			end := len(p.points)
			if i+1 < len(p.starts) {
				end = p.starts[i+1]
			}
			if start < end && !yield(p.points[start:end]) {
				return
			}
		}
	}
}

const (
	// flatness is how far, in pixels, a line may stray from the curve it stands for.
	flatness     = 0.04
	maxCurveStep = 256
)

// flattener turns curves into polylines.
type flattener struct {
	polylines
	pen       f32.Point
	tolerance float32
}

func (f *flattener) trace(s shape, tolerance float32) {
	f.reset()
	f.tolerance = tolerance
	if s.segments != nil {
		traceSegments(s.segments, f)
		return
	}
	f.begin()
	for _, corner := range corners(s.bounds) {
		f.add(corner)
	}
}

func (f *flattener) moveTo(p f32.Point) {
	f.begin()
	f.add(p)
	f.pen = p
}

func (f *flattener) lineTo(p f32.Point) {
	if p != f.pen {
		f.add(p)
		f.pen = p
	}
}

func (f *flattener) quadTo(control, to f32.Point) {
	from := f.pen
	steps := f.stepsFor(bend(from, control, to) / 4)
	for i := 1; i < steps; i++ {
		t := float32(i) / float32(steps)
		f.lineTo(lerp(lerp(from, control, t), lerp(control, to, t), t))
	}
	f.lineTo(to)
}

func (f *flattener) cubicTo(first, second, to f32.Point) {
	from := f.pen
	steps := f.stepsFor(max(bend(from, first, second), bend(first, second, to)) * 3 / 4)
	for i := 1; i < steps; i++ {
		t := float32(i) / float32(steps)
		a, b, c := lerp(from, first, t), lerp(first, second, t), lerp(second, to, t)
		f.lineTo(lerp(lerp(a, b, t), lerp(b, c, t), t))
	}
	f.lineTo(to)
}

// stepsFor returns how many lines a curve needs, given the error of using one.
func (f *flattener) stepsFor(deviation float32) int {
	return min(ceil(sqrt(deviation/f.tolerance)), maxCurveStep)
}

func bend(a, b, c f32.Point) float32 { return length(a.Add(c).Sub(b.Mul(2))) }
