package orbrender

import "math"

// vector is a place in model space: y is up and z points at the viewer.
type vector struct{ x, y, z float64 }

func (v vector) plus(w vector) vector   { return vector{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vector) minus(w vector) vector  { return vector{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vector) times(k float64) vector { return vector{v.x * k, v.y * k, v.z * k} }
func (v vector) length() float64        { return math.Sqrt(v.x*v.x + v.y*v.y + v.z*v.z) }
func (v vector) unit() vector           { return v.times(1 / (v.length() + 1e-12)) }

func (v vector) cross(w vector) vector {
	return vector{v.y*w.z - v.z*w.y, v.z*w.x - v.x*w.z, v.x*w.y - v.y*w.x}
}

// onSphere returns the point of the unit sphere at a height and a longitude.
func onSphere(height, longitude float64) vector {
	sin, cos := math.Sincos(longitude)
	radius := math.Sqrt(1 - height*height)
	return vector{radius * cos, height, radius * sin}
}

// newSpiral spreads n points evenly over the unit sphere.
func newSpiral(n int) []vector {
	goldenAngle := math.Pi * (3 - math.Sqrt(5))
	points := make([]vector, n)
	for i := range points {
		points[i] = onSphere(1-float64(2*i+1)/float64(n), float64(i)*goldenAngle)
	}
	return points
}

// angle holds a sine and a cosine, so that angles add without trigonometry.
type angle struct{ sin, cos float64 }

func newAngle(radians float64) angle {
	sin, cos := math.Sincos(radians)
	return angle{sin, cos}
}

func (a angle) plus(b angle) angle {
	return angle{a.sin*b.cos + a.cos*b.sin, a.cos*b.cos - a.sin*b.sin}
}

// turn returns the angle of step i of n around a circle.
func turn(i, n int) float64 { return 2 * math.Pi * float64(i) / float64(n) }

// point is a place in logical pixels from the orb's centre, with y down.
type point struct{ x, y float64 }

func (p point) towards(q point, f float64) point {
	return point{p.x + (q.x-p.x)*f, p.y + (q.y-p.y)*f}
}

func (p point) distance(q point) float64 {
	return math.Sqrt((q.x-p.x)*(q.x-p.x) + (q.y-p.y)*(q.y-p.y))
}

// camera looks at model space without perspective.
type camera struct {
	yaw, tilt angle
	radius    float64 // of the unit sphere, in logical pixels
}

// camera returns a view in which the unit sphere's radius is a fraction of the orb's size.
func (m *model) camera(yaw, tilt, fraction float64) camera {
	return camera{newAngle(yaw), newAngle(tilt), fraction * m.size}
}

// project returns where v appears, and its nearness: 0 at the back of the unit sphere and 1 in front.
func (c *camera) project(v vector) (at point, nearness float64) {
	x, depth := v.x*c.yaw.cos+v.z*c.yaw.sin, v.z*c.yaw.cos-v.x*c.yaw.sin
	y, z := v.y*c.tilt.cos-depth*c.tilt.sin, v.y*c.tilt.sin+depth*c.tilt.cos
	return point{c.radius * x, -c.radius * y}, (z + 1) / 2
}

// hash returns a repeatable, random-looking number in [0, 1).
func hash(a, b float64) float64 { return fraction(43758.5453 * math.Sin(12.9898*a+78.233*b)) }

// noise interpolates hash smoothly between whole numbers.
func noise(a, b float64) float64 {
	i, j := math.Floor(a), math.Floor(b)
	across := ease(a - i)
	return mix(mix(hash(i, j), hash(i+1, j), across), mix(hash(i, j+1), hash(i+1, j+1), across), ease(b-j))
}

func fraction(v float64) float64  { return v - math.Floor(v) }
func ease(f float64) float64      { return f * f * (3 - 2*f) }
func mix(a, b, f float64) float64 { return a + (b-a)*f }

// clamp limits v to [0, 1]. It compares, since the built-in min and max are slow on floats.
func clamp(v float64) float64 {
	if v > 1 {
		return 1
	}
	if v > 0 {
		return v
	}
	return 0
}
