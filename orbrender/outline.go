package orbrender

import "math"

const (
	outlineCount  = 3
	outlinePoints = 160
)

// outline is a closed shape, clockwise from top centre, in fractions of the orb's size.
type outline [outlinePoints]point

func newOutlines() *[outlineCount]outline {
	var circle, triangle, square outline
	for i := range circle {
		a := newAngle(turn(i, outlinePoints))
		circle[i] = point{0.348 * a.sin, -0.348 * a.cos}
	}
	spaceEvenly(triangle[:], []point{{0, -0.377}, {0.348, 0.232}, {-0.348, 0.232}})
	const half = 0.29
	spaceEvenly(square[:], []point{{0, -half}, {half, -half}, {half, half}, {-half, half}, {-half, -half}})
	return &[...]outline{circle, triangle, square}
}

// spaceEvenly sets points to equal steps around a polygon, from its first corner.
func spaceEvenly(points, polygon []point) {
	var sides [outlinePoints]float64
	next := func(corner int) point {
		if corner+1 == len(polygon) {
			return polygon[0]
		}
		return polygon[corner+1]
	}
	perimeter := 0.0
	for i, corner := range polygon {
		sides[i] = corner.distance(next(i))
		perimeter += sides[i]
	}
	side, along := 0, 0.0
	for i := range points {
		for along > sides[side] && side < len(polygon)-1 {
			along -= sides[side]
			side++
		}
		points[i] = polygon[side].towards(next(side), along/sides[side])
		along += perimeter / float64(len(points))
	}
}

// planning is a dotted outline that becomes a circle, a triangle and a square in turn.
func (m *model) planning(s *scene, phase float64) {
	const hold, morph = 1.4, 0.9
	position := fraction(phase/(outlineCount*(hold+morph))) * outlineCount
	current, elapsed := max(int(position), 0)%outlineCount, fraction(position)*(hold+morph)
	from, to := &m.outlines[current], &m.outlines[(current+1)%outlineCount]
	progress := ease(clamp((elapsed - hold) / morph))
	var blended, dots outline
	for i := range blended {
		blended[i] = from[i].towards(to[i], progress)
	}
	spaceEvenly(dots[:m.dots], blended[:])
	scale := m.size * (1 + 0.02*math.Sin(3.1*elapsed))
	for _, p := range dots[:m.dots] {
		s.addDot(point{p.x * scale, p.y * scale}, 0.0411*m.dotSize*m.size, 0.9, 1)
	}
}
