package orbrender

import "math"

const maxNodes = 41

type node struct {
	vector
	at   point
	near float64
}

// connecting is drifting nodes joined by hairlines, with travelling sparks.
func (m *model) connecting(s *scene, phase float64) {
	view := m.camera(0.12*phase, 0.32, 0.4)
	var storage [maxNodes]node
	nodes := storage[:len(m.spiral)]
	for i, home := range m.spiral {
		n, seed := &nodes[i], float64(i)
		drift := vector{
			noise(0.31*seed+9, 0.24*phase) - 0.5,
			noise(0.53*seed+27, 0.21*phase) - 0.5,
			noise(0.77*seed+55, 0.27*phase) - 0.5,
		}
		n.vector = home.plus(drift.times(0.6)).unit()
		n.at, n.near = view.project(n.vector)
		pulse := 1 + 0.25*math.Sin(1.4*phase+2.7*seed)
		s.addDot(n.at, (1.4+1.8*n.near)*pulse*m.dotRadius, 0.45+0.45*n.near, 1)
	}
	m.link(s, nodes)
	for spark := range m.groups {
		seed := float64(spark)
		clock := 0.55*phase + 7.31*seed
		pick := func(salt float64) int {
			return int(float64(len(nodes))*clamp(hash(math.Floor(clock), salt))) % len(nodes)
		}
		from, to := pick(3.1*seed+1.7), pick(5.7*seed+4.2)
		if from != to {
			chord := nodes[to].minus(nodes[from].vector)
			at, near := view.project(nodes[from].plus(chord.times(fraction(clock))).unit())
			s.addDot(at, (2.1+1.8*near)*m.dotRadius, 0.95, 0.5+0.5*near)
		}
	}
}

func (m *model) link(s *scene, nodes []node) {
	s.linkWidth = max(0.6, 0.8*m.unit)
	for i, a := range nodes {
		for _, b := range nodes[:i] {
			if apart := a.minus(b.vector).length(); apart < m.reach {
				opacity := (1 - apart/m.reach) * (0.3 + 0.55*(a.near+b.near)/2)
				s.addLink(a.at, b.at, 0.58, clamp(opacity*m.linkGain))
			}
		}
	}
}
