package orbrender

const (
	maxDots  = 566 // Creating, at the largest level
	maxLinks = 160 // more than Connecting ever needs

	minRadius  = 0.3
	minOpacity = 0.02
)

// dot is a disc. Its ink is its opacity in the mask.
type dot struct{ x, y, radius, ink float32 }

type link struct {
	from, to point
	ink      float64
}

// scene is one frame of an orb, small enough for the stack. It has one colour, so order does not matter.
type scene struct {
	dots      [maxDots]dot
	links     [maxLinks]link
	dotCount  int
	linkCount int
	linkWidth float64
	boldness  float64
}

func (s *scene) addDot(at point, radius, strength, opacity float64) {
	if opacity < minOpacity {
		return
	}
	if radius < minRadius {
		radius = minRadius
	}
	s.dots[s.dotCount] = dot{float32(at.x), float32(at.y), float32(radius * s.boldness), float32(clamp(strength) * opacity)}
	s.dotCount++
}

func (s *scene) addLink(from, to point, strength, opacity float64) {
	if opacity >= minOpacity && s.linkCount < maxLinks {
		s.links[s.linkCount] = link{from, to, strength * opacity}
		s.linkCount++
	}
}

// paint draws the scene with scale pixels to each of its own.
func (s *scene) paint(on sheet, scale float64) {
	place := func(p point) point { return point{on.centre.x + p.x*scale, on.centre.y + p.y*scale} }
	for _, l := range s.links[:s.linkCount] {
		on.line(place(l.from), place(l.to), s.linkWidth*scale, l.ink)
	}
	for _, d := range s.dots[:s.dotCount] {
		on.disc(place(point{float64(d.x), float64(d.y)}), float64(d.radius)*scale, float64(d.ink))
	}
}
