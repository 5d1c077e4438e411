package orbrender

import (
	"math"
	"sync"
)

// model is a style with everything worked out that does not depend on time.
// Lengths are logical pixels at the design size.
type model struct {
	style
	kind      Kind
	size      float64
	unit      float64 // of radii that ignore dotSize
	dotRadius float64 // of all other radii

	hoops    []hoop
	globe    []globeDot
	spiral   []vector
	backdrop []vector
	steps    []beltStep
	outlines *[outlineCount]outline
}

var models [kindCount][detailCount]struct {
	once  sync.Once
	model *model
}

func modelFor(kind Kind, level detail) *model {
	entry := &models[kind][level]
	entry.once.Do(func() { entry.model = newModel(kind, designSizes[level], legibleStyle(kind, level)) })
	return entry.model
}

func newModel(kind Kind, size float64, s style) *model {
	unit := math.Pow(size/300, 0.6)
	m := &model{style: s, kind: kind, size: size, unit: unit, dotRadius: s.dotSize * unit, backdrop: newSpiral(s.haze)}
	switch kind {
	case Working:
		m.hoops = newHoops(s.groups, s.dots)
	case Searching, Verifying, AwaitingInput:
		m.globe = newGlobe(s.groups, s.dots)
	case Connecting, Finished:
		m.spiral = newSpiral(s.dots)
	case Creating, Pausing:
		m.steps = newBeltSteps(s.dots)
	case Planning:
		m.outlines = newOutlines()
	}
	return m
}

// compose fills s with the orb at a phase. A table of functions would move s to the heap.
func (m *model) compose(s *scene, phase float64) {
	s.boldness = 1 + m.boldness
	switch m.kind {
	case Working:
		m.working(s, phase)
	case Searching:
		m.searching(s, phase)
	case Verifying:
		m.verifying(s, phase)
	case AwaitingInput:
		m.awaitingInput(s, phase)
	case Connecting:
		m.connecting(s, phase)
	case Integrating:
		m.integrating(s, phase)
	case Creating:
		m.creating(s, phase)
	case Pausing:
		m.pausing(s, phase)
	case Planning:
		m.planning(s, phase)
	case Finished:
		m.finished(s, phase)
	}
}
