package orbrender

import "math"

// hoop is a tilted circle with beads racing round it.
type hoop struct {
	u, v         vector // span its plane
	radius       float64
	start, speed float64 // of the first bead
	track        []vector
}

func newHoops(count, trackDots int) []hoop {
	hoops := make([]hoop, count)
	for i := range hoops {
		a, b, c := hash(float64(i), 1.7), hash(float64(i), 5.2), hash(float64(i), 8.9)
		normal := onSphere(2*b-1, 2*math.Pi*a)
		u := vector{-normal.y, normal.x, 0}.unit()
		h := hoop{u: u, v: normal.cross(u), radius: 0.45 + 0.52*a, start: 6 * b, speed: 0.25 + 0.55*c}
		if c <= 0.5 {
			h.speed = -h.speed
		}
		for step := range trackDots {
			h.track = append(h.track, h.direction(turn(step, trackDots)))
		}
		hoops[i] = h
	}
	return hoops
}

func (h *hoop) direction(radians float64) vector {
	a := newAngle(radians)
	return h.u.times(a.cos).plus(h.v.times(a.sin))
}

// working is bright beads racing round faint tilted hoops.
func (m *model) working(s *scene, phase float64) {
	const beads = 3
	whole := m.camera(0.12*phase, 0.3, 0.41)
	for i := range m.hoops {
		h, view := &m.hoops[i], whole
		view.radius *= h.radius // so that nearness spans each hoop
		for _, direction := range h.track {
			at, near := view.project(direction)
			s.addDot(at, 0.9*m.dotRadius, m.trackStrength, 0.2+0.3*near)
		}
		for bead := range beads {
			at, near := view.project(h.direction(h.start + h.speed*phase + turn(bead, beads)))
			s.addDot(at, (1.2+1.6*near)*m.dotRadius, 0.7+0.22*near, 1)
		}
	}
}
