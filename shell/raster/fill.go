package raster

import (
	"cmp"
	"image"
	"image/draw"
	"slices"

	"gioui.org/f32"
	"golang.org/x/image/vector"
)

const (
	// A mask past either limit is cut to the viewport.
	maxMaskSide = 4096
	maxMaskArea = 1 << 20
	// Outlines with more points than this are text or icons, which do not stretch.
	maxStretchPoints = 400
	minStretch       = 8
)

// filler turns shapes into masks. It reuses its working memory.
type filler struct {
	flattener  flattener
	stroker    stroker
	cut        [2]polylines
	busy       []interval
	rasterizer vector.Rasterizer
}

// fill returns the mask of s under t, and whether it holds only the part in visible.
func (f *filler) fill(s shape, t f32.Affine2D, visible image.Rectangle) (m *mask, cropped bool) {
	outline := f.outline(s, t)
	bounds := boxAround(outline.points).outer()
	x := f.findStretch(outline, horizontal, bounds.Min.X)
	y := f.findStretch(outline, vertical, bounds.Min.Y)
	width, height := bounds.Dx()-x.extra, bounds.Dy()-y.extra
	if cropped = max(width, height) > maxMaskSide || width*height > maxMaskArea; cropped {
		bounds, x, y = bounds.Intersect(visible), stretch{}, stretch{}
		outline = f.crop(outline, bounds)
	}
	m = newMask(bounds, x, y)
	if len(m.coverage) > 0 {
		f.rasterize(outline, m)
		m.findSolid()
	}
	return m, cropped
}

// outline returns the polygons that bound s, in pixels.
func (f *filler) outline(s shape, t f32.Affine2D) *polylines {
	tolerance := flatness / magnification(t)
	f.flattener.trace(s, tolerance)
	outline := &f.flattener.polylines
	if s.strokeWidth > 0 {
		f.stroker.outline(outline, s.strokeWidth, tolerance)
		outline = &f.stroker.polylines
	}
	for i, p := range outline.points {
		p = t.Transform(p)
		if !(abs(p.X)+abs(p.Y) < farthest) { // also true for NaN
			outline.reset()
			break
		}
		outline.points[i] = p
	}
	return outline
}

func (f *filler) rasterize(outline *polylines, m *mask) {
	stored := image.Rect(0, 0, m.stride, len(m.coverage)/m.stride)
	corner := toFloat(m.bounds.Min)
	z := &f.rasterizer
	z.Reset(stored.Dx(), stored.Dy())
	z.DrawOp = draw.Src
	for polygon := range outline.all() {
		for i, p := range polygon {
			x, y := m.x.shrink(p.X-corner.X), m.y.shrink(p.Y-corner.Y)
			if i == 0 {
				z.MoveTo(x, y)
			} else {
				z.LineTo(x, y)
			}
		}
		z.ClosePath()
	}
	z.Draw(&image.Alpha{Pix: m.coverage, Stride: m.stride, Rect: stored}, stored, image.Opaque, image.Point{})
	if m.x.extra > 0 || m.y.extra > 0 {
		snapExtremes(m.coverage)
	}
}

// snapExtremes removes rounding errors that would cost a stretched mask its flat fill.
func snapExtremes(coverage []uint8) {
	for i, c := range coverage {
		switch c {
		case 1:
			coverage[i] = 0
		case opaque - 1:
			coverage[i] = opaque
		}
	}
}

// shrink maps a coordinate of the full mask to the stored one.
func (s stretch) shrink(v float32) float32 {
	if at := float32(s.at); s.extra > 0 && v > at {
		return max(at, v-float32(s.extra))
	}
	return v
}

// axis picks one coordinate of a point.
type axis bool

const horizontal, vertical axis = false, true

func (a axis) of(p f32.Point) float32 {
	if a == vertical {
		return p.Y
	}
	return p.X
}

type interval struct{ from, to int }

// findStretch finds the longest span of pixels along an axis that only edges
// parallel to that axis cross. Coverage cannot vary along such a span.
func (f *filler) findStretch(outline *polylines, along axis, edge int) stretch {
	if len(outline.points) > maxStretchPoints {
		return stretch{}
	}
	const parallel = 1.0 / 512
	across := !along
	f.busy = f.busy[:0]
	for polygon := range outline.all() {
		from := polygon[len(polygon)-1]
		for _, to := range polygon {
			if abs(across.of(to)-across.of(from)) > parallel {
				a, b := along.of(from), along.of(to)
				f.busy = append(f.busy, interval{floor(min(a, b)), ceil(max(a, b))})
			}
			from = to
		}
	}
	slices.SortFunc(f.busy, func(a, b interval) int { return cmp.Compare(a.from, b.from) })
	var longest stretch
	free := edge
	for _, busy := range f.busy {
		if extra := busy.from - free - 1; extra >= max(minStretch, longest.extra) {
			longest = stretch{at: free - edge, extra: extra}
		}
		free = max(free, busy.to)
	}
	return longest
}

// crop cuts polygons to r, one side at a time.
func (f *filler) crop(outline *polylines, r image.Rectangle) *polylines {
	a, b := &f.cut[0], &f.cut[1]
	keepSide(a, outline, horizontal, float32(r.Min.X), 1)
	keepSide(b, a, horizontal, float32(r.Max.X), -1)
	keepSide(a, b, vertical, float32(r.Min.Y), 1)
	keepSide(b, a, vertical, float32(r.Max.Y), -1)
	return b
}

// keepSide sets kept to the part of the polygons that lies from border on, in the direction of sign.
func keepSide(kept, polygons *polylines, along axis, border, sign float32) {
	kept.reset()
	for polygon := range polygons.all() {
		kept.begin()
		from := polygon[len(polygon)-1]
		for _, to := range polygon {
			fromDepth, toDepth := sign*(along.of(from)-border), sign*(along.of(to)-border)
			if (fromDepth < 0) != (toDepth < 0) {
				kept.add(lerp(from, to, fromDepth/(fromDepth-toDepth)))
			}
			if toDepth >= 0 {
				kept.add(to)
			}
			from = to
		}
	}
}
