package raster

import (
	"math"
	"slices"

	"gioui.org/f32"
)

// stroker outlines polylines with round joins and caps, as Gio does.
type stroker struct {
	polylines
	radius, tolerance float32
}

func (s *stroker) outline(lines *polylines, width, tolerance float32) {
	s.reset()
	s.radius, s.tolerance = width/2, tolerance
	for line := range lines.all() {
		if len(line) < 2 {
			continue
		}
		if last := len(line) - 1; line[0] == line[last] {
			s.loop(line[:last])
			slices.Reverse(line)
			s.loop(line[:last])
			continue
		}
		s.begin()
		s.side(line)
		slices.Reverse(line)
		s.side(line)
	}
}

// loop traces one side of a closed line.
func (s *stroker) loop(line []f32.Point) {
	s.begin()
	n := len(line)
	for i, p := range line {
		s.join(line[(i+n-1)%n], p, line[(i+1)%n])
	}
}

// side traces one side of an open line, and the cap at its end.
func (s *stroker) side(line []f32.Point) {
	last := len(line) - 1
	for i := 1; i < last; i++ {
		s.join(line[i-1], line[i], line[i+1])
	}
	s.arc(line[last], normal(line[last].Sub(line[last-1])), math.Pi)
}

func (s *stroker) join(previous, at, next f32.Point) {
	in, out := at.Sub(previous), next.Sub(at)
	before, after := normal(in), normal(out)
	sine, cosine := cross(before, after), dot(before, after)
	// The two offset edges meet this far along the line from the corner.
	overshoot := s.radius * abs(sine) / (1 + cosine)
	gentle := cosine > 0 && length(f32.Pt(s.radius, overshoot))-s.radius < s.tolerance
	inner := sine < 0
	switch {
	case gentle, inner && overshoot <= min(length(in), length(out)):
		s.add(at.Add(before.Add(after).Mul(s.radius / (1 + cosine))))
	case inner: // the edges are too short to meet; the fill hides this detour
		s.add(at.Add(before.Mul(s.radius)))
		s.add(at)
		s.add(at.Add(after.Mul(s.radius)))
	default:
		s.arc(at, before, float32(math.Atan2(float64(abs(sine)), float64(cosine))))
	}
}

// arc turns clockwise around centre, starting in the unit direction from.
func (s *stroker) arc(centre, from f32.Point, angle float32) {
	steps := min(max(ceil(angle*sqrt(s.radius/(8*s.tolerance))), 1), maxCurveStep)
	turn := f32.AffineId().Rotate(f32.Point{}, angle/float32(steps))
	spoke := from.Mul(s.radius)
	for range steps + 1 {
		s.add(centre.Add(spoke))
		spoke = turn.Transform(spoke)
	}
}

// normal returns the unit vector to the left of direction, with y down.
func normal(direction f32.Point) f32.Point {
	return f32.Pt(direction.Y, -direction.X).Div(length(direction))
}
