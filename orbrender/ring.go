package orbrender

import (
	"image"
	"math"
)

// AttentionRing replaces the contents of dst with the ring that pulses, once a
// second, around the orb of a session that needs the user.
func AttentionRing(dst *image.Alpha, size, scale, seconds float64) {
	side, pulse := size*scale, 0.5+0.5*math.Sin(2*math.Pi*seconds)
	on := newSheet(dst)
	on.ring((0.425+0.025*pulse)*side, 0.035*side, func(point) float64 { return 0.38 + 0.32*pulse })
}

// ProgressRing replaces the contents of dst with a faint ring, of which the
// fraction done is solid, clockwise from the top.
func ProgressRing(dst *image.Alpha, size, scale, done float64) {
	const trackInk = 0.22
	side := size * scale
	radius, sweep := 0.375*side, 2*math.Pi*clamp(done)
	on := newSheet(dst)
	on.ring(radius, 0.125*side, func(p point) float64 {
		if done >= 1 {
			return 1
		}
		// Measure along the ring from the middle of the arc, to smooth both ends.
		offCentre := math.Abs(math.Remainder(math.Atan2(p.x, -p.y)-sweep/2, 2*math.Pi)) * radius
		halfArc := sweep / 2 * radius
		return mix(trackInk, 1, overlap(0, 0.5-offCentre-halfArc, 0.5-offCentre+halfArc))
	})
}

// ring draws a centred circle, with the ink that inkAt gives for each offset from the centre.
func (s *sheet) ring(radius, width float64, inkAt func(point) float64) {
	inner, outer := radius-width/2, radius+width/2
	nearest, farthest := max(inner-0.5, 0), outer+0.5
	for y := range s.height {
		for x := range s.width {
			p := point{float64(x) + 0.5 - s.centre.x, float64(y) + 0.5 - s.centre.y}
			if squared := p.x*p.x + p.y*p.y; squared > nearest*nearest && squared < farthest*farthest {
				pixelStart := math.Sqrt(squared) - 0.5
				cover(&s.pixels[y*s.stride+x], inkAt(p)*overlap(0, inner-pixelStart, outer-pixelStart))
			}
		}
	}
}
