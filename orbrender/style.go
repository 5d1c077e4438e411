package orbrender

import "math"

// detail is a level of detail. Small orbs have fewer, fatter dots.
type detail uint8

const (
	small detail = iota
	medium
	large

	detailCount
)

// designSizes are the logical sizes that the levels were tuned for.
var designSizes = [detailCount]float64{20, 32, 64}

func detailFor(size float64) detail {
	switch {
	case size < 26:
		return small
	case size < 48:
		return medium
	default:
		return large
	}
}

// style holds the numbers of one kind at one level of detail.
type style struct {
	rate    float64 // phase per second
	dotSize float64
	groups  int // hoops, latitude steps, sparks, strands or lanes
	dots    int // in each group; or in all, if there are no groups or they are sparks
	haze    int // dots in the backdrop

	trackStrength float64 // working
	beamRate      float64 // searching
	unlitOpacity  float64 // searching
	borderNudge   float64 // verifying
	reach         float64 // connecting: nodes nearer than this are linked
	linkGain      float64 // connecting
	twist         float64 // integrating: half turns from the equator to a pole
	swell         float64 // pausing
	boldness      float64 // added to every radius, as a fraction of it
}

// styles are Thinking Orbs' numbers, and ours for Finished.
var styles = [kindCount][detailCount]style{
	Working: {
		{rate: 3.9, dotSize: 2.4, groups: 3, dots: 10, trackStrength: 0.28},
		{rate: 2.9072, dotSize: 1.6849, groups: 5, dots: 17, trackStrength: 0.28},
		{rate: 1.885, dotSize: 1, groups: 12, dots: 40, trackStrength: 0.28},
	},
	Searching: {
		{rate: 2.665, dotSize: 1.75, groups: 6, dots: 14, beamRate: 5.202, unlitOpacity: 0.45},
		{rate: 2.3803, dotSize: 1.4769, groups: 7, dots: 19, beamRate: 5.07612, unlitOpacity: 0.45},
		{rate: 2.015, dotSize: 1.15, groups: 11, dots: 29, beamRate: 4.896, unlitOpacity: 0.45},
	},
	Verifying: {
		{rate: 1.95, dotSize: 1.9, groups: 4, dots: 12},
		{rate: 1.8964, dotSize: 1.4951, groups: 6, dots: 16},
		{rate: 1.82, dotSize: 1.05, groups: 9, dots: 24},
	},
	AwaitingInput: {
		{rate: 3.998, dotSize: 1.6, groups: 5, dots: 13},
		{rate: 4.1512, dotSize: 1.3232, groups: 6, dots: 16},
		{rate: 4.388, dotSize: 1, groups: 9, dots: 23},
	},
	Connecting: {
		{rate: 6.63, dotSize: 1.52, groups: 1, dots: 8, reach: 0.72, linkGain: 1},
		{rate: 5.0104, dotSize: 1.2571, groups: 2, dots: 15, reach: 0.72, linkGain: 1},
		{rate: 3.315, dotSize: 0.95, groups: 7, dots: maxNodes, reach: 0.72, linkGain: 1},
	},
	Integrating: {
		{rate: 2.75, dotSize: 1.36, groups: 3, dots: 6, haze: 17, twist: 3},
		{rate: 2.2234, dotSize: 1.2011, groups: 3, dots: 11, haze: 31, twist: 3},
		{rate: 1.625, dotSize: 1, groups: 3, dots: 26, haze: 75, twist: 3},
	},
	Creating: {
		{rate: 3.12, dotSize: 1.073, groups: 10, dots: 20, haze: 8},
		{rate: 2.7776, dotSize: 0.9766, groups: 9, dots: 27, haze: 15},
		{rate: 2.34, dotSize: 0.85, groups: 12, dots: 44, haze: 38},
	},
	Pausing: {
		{rate: 3.78, dotSize: 1.622, groups: 8, dots: 15, swell: 0.565},
		{rate: 3.5517, dotSize: 1.31, groups: 8, dots: 23, swell: 0.4751},
		{rate: 3.24, dotSize: 0.956, groups: 11, dots: 44, swell: 0.368},
	},
	Planning: {
		{rate: 2.08, dotSize: 1.011, dots: 18},
		{rate: 2.2057, dotSize: 0.6916, dots: 20},
		{rate: 2.405, dotSize: 0.395, dots: 24},
	},
	Finished: {
		{rate: 1, dotSize: 1.9, dots: 28},
		{rate: 1, dotSize: 1.5, dots: 48},
		{rate: 1, dotSize: 1.2, dots: 120},
	},
}

// legibleStyle adjusts the two small levels, where Thinking Orbs' own are dim or read as noise.
func legibleStyle(kind Kind, level detail) style {
	s := styles[kind][level]
	// Else the last bit of a cosine, which varies by CPU, picks the slab of a dot on a border.
	s.borderNudge = 1e-9
	if level == large {
		return s
	}
	if kind != Working && kind != Creating && kind != Planning {
		s.boldness = [...]float64{small: 0.3, medium: 0.2}[level]
	}
	switch kind {
	case Working:
		s.dots, s.trackStrength = [...]int{small: 20, medium: 28}[level], 0.6
	case Searching:
		s.unlitOpacity = 0.7
	case Connecting:
		s.dots, s.groups = [...]int{small: 10, medium: 16}[level], 2
		s.reach, s.linkGain = 4.6/math.Sqrt(float64(s.dots)), 2.5
	case Integrating:
		s.dots, s.haze, s.twist = [...]int{small: 12, medium: 18}[level], 0, 1
	}
	return s
}
