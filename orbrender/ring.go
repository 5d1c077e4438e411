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
	on.ring((0.425+0.025*pulse)*side, 0.035*side, 0.38+0.32*pulse)
}

// ring draws a centred circle.
func (s *sheet) ring(radius, width, ink float64) {
	inner, outer := radius-width/2, radius+width/2
	nearest, farthest := max(inner-0.5, 0), outer+0.5
	for y := range s.height {
		for x := range s.width {
			p := point{float64(x) + 0.5 - s.centre.x, float64(y) + 0.5 - s.centre.y}
			if squared := p.x*p.x + p.y*p.y; squared > nearest*nearest && squared < farthest*farthest {
				pixelStart := math.Sqrt(squared) - 0.5
				cover(&s.pixels[y*s.stride+x], ink*overlap(0, inner-pixelStart, outer-pixelStart))
			}
		}
	}
}
