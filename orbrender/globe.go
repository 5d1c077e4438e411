package orbrender

import "math"

// globeDot is a point of a latitude and longitude grid on the unit sphere.
type globeDot struct {
	vector
	row       int
	longitude float64
}

func newGlobe(latitudeSteps, equatorDots int) []globeDot {
	var globe []globeDot
	for row := range latitudeSteps + 1 {
		latitude := newAngle(math.Pi*float64(row)/float64(latitudeSteps) - math.Pi/2)
		count := max(1, int(math.Round(float64(equatorDots)*latitude.cos)))
		for i := range count {
			globe = append(globe, globeDot{onSphere(latitude.sin, turn(i, count)), row, turn(i, count)})
		}
	}
	return globe
}

// searching is a dim globe crossed by a bright vertical beam.
func (m *model) searching(s *scene, phase float64) {
	const beamReach = 1.5 // radians; the glow is invisible beyond
	view := m.camera(0.5*phase, 0.4+0.06*math.Sin(0.35*phase), 0.41)
	beam := m.beamRate * phase
	for _, d := range m.globe {
		at, near := view.project(d.vector)
		offBeam := (fraction((d.longitude-beam)/(2*math.Pi)+0.5) - 0.5) * 2 * math.Pi
		glow := 0.0
		if near > 0.5 && math.Abs(offBeam) < beamReach {
			glow = (2*near - 1) * math.Exp(-offBeam*offBeam/0.18)
		}
		s.addDot(at, (0.6+1.7*near)*m.dotRadius+glow*m.unit, 0.38+0.54*near, mix(m.unlitOpacity, 1, glow))
	}
}

// awaitingInput is a globe whose latitudes swell and shrink.
func (m *model) awaitingInput(s *scene, phase float64) {
	view := m.camera(0.18*phase, 0.38, 0.437)
	row, wave := -1, 0.0
	for _, d := range m.globe {
		if d.row != row {
			row = d.row
			wave = 0.62*math.Sin(2.1*phase-0.52*float64(row)) + 0.38*math.Sin(1.27*phase+0.83*float64(row))
		}
		at, near := view.project(d.times(0.88 + 0.105*wave))
		crest := clamp(wave)
		s.addDot(at, (0.6+1.7*near)*(1+0.4*crest)*m.dotRadius, 0.34+0.56*near+0.1*crest, 1)
	}
}

// finished is a slowly turning sphere of twinkling dots.
func (m *model) finished(s *scene, phase float64) {
	view := m.camera(0.25*phase, 0.34, 0.38)
	twinkle, stagger := newAngle(math.Pi*phase), newAngle(2.7)
	for _, v := range m.spiral {
		at, near := view.project(v)
		s.addDot(at, (0.7+1.3*near)*(1+0.15*twinkle.sin)*m.dotRadius, 0.38+0.54*near, 1)
		twinkle = twinkle.plus(stagger)
	}
}
