package orbrender

import "math"

// integrating is dots climbing spirals from pole to pole.
func (m *model) integrating(s *scene, phase float64) {
	view := m.camera(0.4*phase, 0.3, 0.38)
	m.addBackdrop(s, view)
	ripple, spacing := newAngle(0.8*phase), newAngle(turn(1, m.groups))
	for i := range m.dots {
		height := 0.96 * (2*fraction(float64(i)/float64(m.dots)+0.045*phase) - 1)
		radius, poleFade := math.Sqrt(1-height*height), clamp(10*(1-math.Abs(height)))
		longitude := newAngle(m.twist * math.Pi * height)
		for range m.groups {
			v := vector{radius * longitude.cos, height, radius * longitude.sin}
			at, near := view.project(v.times(1 + 0.075*longitude.plus(longitude).plus(ripple).sin))
			s.addDot(at, (1.2+1.8*near)*m.dotRadius, 0.45+0.45*near, (0.45+0.55*near)*poleFade)
			longitude = longitude.plus(spacing)
		}
	}
}

// addBackdrop adds a faint sphere of dots.
func (m *model) addBackdrop(s *scene, view camera) {
	for _, v := range m.backdrop {
		at, near := view.project(v)
		s.addDot(at, 0.8*m.unit, 0.22, 0.1+0.22*near)
	}
}
