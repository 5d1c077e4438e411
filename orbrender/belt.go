package orbrender

import "math"

// beltStep is a position around a belt, with the harmonics that ripple it.
type beltStep struct{ angle, third, fifth angle }

func newBeltSteps(n int) []beltStep {
	steps := make([]beltStep, n)
	for i := range steps {
		radians := turn(i, n)
		steps[i] = beltStep{newAngle(radians), newAngle(3 * radians), newAngle(5 * radians)}
	}
	return steps
}

// lane is one of a belt's parallel rings at one moment.
type lane struct {
	offset       float64 // from the belt's middle, along its axis
	edge         float64 // 0 in the middle and 1 outermost
	third, fifth angle   // the phases of the ripple
}

func (m *model) lane(index int, phase float64) lane {
	middle := float64(m.groups-1) / 2
	offset := float64(index) - middle
	return lane{0.075 * offset, math.Abs(offset) / middle, newAngle(0.22*float64(index) - 1.7*phase), newAngle(1.1 * phase)}
}

func (l *lane) ripple(step *beltStep) float64 {
	return 0.16*step.third.plus(l.third).sin + 0.07*step.fifth.plus(l.fifth).sin
}

func (m *model) addBeltDot(s *scene, view *camera, l *lane, v vector) {
	at, near := view.project(v)
	s.addDot(at, (1.1+1.7*near)*(1-0.25*l.edge)*m.dotRadius, 0.48+0.44*near-0.18*l.edge, 0.4+0.6*near)
}

// creating is a broad rippling belt, bright in front and faint behind.
func (m *model) creating(s *scene, phase float64) {
	m.addBackdrop(s, m.camera(0, 0.3, 0.39))
	view := m.camera(0, 0.85, 0.39)
	for index := range m.groups {
		l := m.lane(index, phase)
		for i := range m.steps {
			step := &m.steps[i]
			m.addBeltDot(s, &view, &l, vector{step.angle.cos, step.angle.sin, l.offset + l.ripple(step)}.unit())
		}
	}
}

// pausing is the belt seen head-on: a flat ring with a wandering edge.
func (m *model) pausing(s *scene, phase float64) {
	view := m.camera(0, 0, 0.39)
	for index := range m.groups {
		l := m.lane(index, phase)
		fit := 1 / ((1 + 0.1955*m.swell) * math.Sqrt(1+l.offset*l.offset))
		for i := range m.steps {
			step := &m.steps[i]
			m.addBeltDot(s, &view, &l, vector{step.angle.cos, step.angle.sin, l.offset}.times((1+m.swell*l.ripple(step))*fit))
		}
	}
}
