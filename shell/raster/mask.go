package raster

import "image"

// mask is the coverage of a shape. One column and one row of it may stand for
// many equal ones, so a rounded rectangle of any size stores only its corners.
type mask struct {
	bounds   image.Rectangle
	coverage []uint8
	stride   int
	x, y     stretch
	// wide and tall are fully covered. Together they make the cross that a
	// rounded rectangle's corners leave.
	wide, tall image.Rectangle
}

// stretch says that the stored line at repeats extra more times. Both count from the mask's edge.
type stretch struct{ at, extra int }

// stored maps a line of the full mask to the stored one.
func (s stretch) stored(line int) int {
	if line <= s.at {
		return line
	}
	return max(s.at, line-s.extra)
}

func newMask(bounds image.Rectangle, x, y stretch) *mask {
	width, height := bounds.Dx()-x.extra, bounds.Dy()-y.extra
	if x.extra == 0 {
		x.at = width / 2
	}
	if y.extra == 0 {
		y.at = height / 2
	}
	return &mask{bounds: bounds, coverage: make([]uint8, width*height), stride: width, x: x, y: y}
}

// findSolid sets wide and tall from the coverage.
func (m *mask) findSolid() {
	solid := func(x, y int) bool {
		i := y*m.stride + x
		return x >= 0 && x < m.stride && y >= 0 && i < len(m.coverage) && m.coverage[i] == opaque
	}
	if !solid(m.x.at, m.y.at) {
		return
	}
	reach := func(dx, dy int) int {
		n := 0
		for solid(m.x.at+dx*(n+1), m.y.at+dy*(n+1)) {
			n++
		}
		return n
	}
	centre := image.Rect(0, 0, m.x.extra+1, m.y.extra+1).Add(m.bounds.Min).Add(image.Pt(m.x.at, m.y.at))
	m.wide, m.tall = centre, centre
	m.wide.Min.X -= reach(-1, 0)
	m.wide.Max.X += reach(1, 0)
	m.tall.Min.Y -= reach(0, -1)
	m.tall.Max.Y += reach(0, 1)
}

// placedMask is a mask moved by whole pixels.
type placedMask struct {
	*mask
	origin image.Point
}

// solidPart returns a rectangle within area that the mask covers fully.
func (m placedMask) solidPart(area image.Rectangle) image.Rectangle {
	wide, tall := area.Intersect(m.wide.Add(m.origin)), area.Intersect(m.tall.Add(m.origin))
	if areaOf(wide) > areaOf(tall) {
		return wide
	}
	return tall
}

// run returns the coverage of row y from x up to end, which is at most limit:
// one value for each pixel or, if values is nil, one level for them all.
func (m placedMask) run(x, y, limit int) (values []uint8, level uint8, end int) {
	left := m.bounds.Min.X + m.origin.X
	row := m.coverage[m.y.stored(y-m.bounds.Min.Y-m.origin.Y)*m.stride:]
	from, to := x-left, limit-left
	switch pastStretch := m.x.at + m.x.extra + 1; {
	case m.x.extra == 0 || from >= pastStretch:
		return row[from-m.x.extra : to-m.x.extra], opaque, limit
	case from < m.x.at:
		to = min(to, m.x.at)
		return row[from:to], opaque, left + to
	default:
		return nil, row[m.x.at], left + min(to, pastStretch)
	}
}
