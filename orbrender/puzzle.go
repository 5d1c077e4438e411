package orbrender

import "math"

type axis uint8

const (
	xAxis axis = iota
	yAxis
	zAxis
)

// move turns one of the four slabs along an axis by a quarter turn.
type move struct {
	axis      axis
	slab      float64
	direction float64 // 1 is right-handed
}

var scramble = [...]move{
	{xAxis, 3, -1}, {zAxis, 1, 1}, {zAxis, 0, -1}, {zAxis, 1, 1}, {yAxis, 0, 1}, {yAxis, 1, 1}, {zAxis, 3, 1},
	{yAxis, 2, -1}, {xAxis, 0, -1}, {yAxis, 3, 1}, {xAxis, 2, 1}, {xAxis, 3, 1}, {yAxis, 0, -1}, {zAxis, 2, 1},
}

// apply turns v by an angle if it lies in the move's slab, and reports whether it does.
func (m move) apply(v *vector, by angle, nudge float64) bool {
	along, a, b := v.x, &v.y, &v.z
	switch m.axis {
	case yAxis:
		along, a, b = v.y, &v.z, &v.x
	case zAxis:
		along, a, b = v.z, &v.x, &v.y
	}
	if low := m.slab/2 - 1; along+nudge < low || along+nudge >= low+0.5 {
		return false
	}
	sin := by.sin * m.direction
	*a, *b = *a*by.cos-*b*sin, *a*sin+*b*by.cos
	return true
}

// scrambleProgress returns how many moves are wholly made, how far the next is, and whether it is in play.
func scrambleProgress(phase float64) (made int, partial float64, playing bool) {
	const slotLength, rest, slots = 0.42, 1.2, 2 * len(scramble)
	const cycle = float64(slots)*slotLength + rest
	position := fraction(phase/cycle) * cycle / slotLength
	slot := int(position)
	left := 1 - clamp(fraction(position)/0.7)
	left = left * left * left // a move snaps, then holds
	switch {
	case slot < 0 || slot >= slots:
		return 0, 0, false
	case slot < len(scramble):
		return slot, 1 - left, true
	default:
		return slots - 1 - slot, left, true
	}
}

// verifying is a globe whose slices twist out of order, then back.
func (m *model) verifying(s *scene, phase float64) {
	view := m.camera(0.55*phase, 0.35+0.1*math.Sin(0.9*phase), 0.41)
	made, partial, playing := scrambleProgress(phase)
	quarter, turning := newAngle(math.Pi/2), newAngle(partial*math.Pi/2)
	for _, d := range m.globe {
		for _, move := range scramble[:made] {
			move.apply(&d.vector, quarter, m.borderNudge)
		}
		lit := 0.0
		if playing && scramble[made].apply(&d.vector, turning, m.borderNudge) {
			lit = 1
		}
		at, near := view.project(d.vector)
		s.addDot(at, (0.6+1.7*near+0.3*lit)*m.dotRadius, 0.38+0.54*near+0.14*lit, 1)
	}
}
