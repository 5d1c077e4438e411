package raster

import "image"

// region covers an area with a few disjoint rectangles, erring on the large side.
type region struct {
	rects [16]image.Rectangle
	count int
}

func (g *region) rectangles() []image.Rectangle { return g.rects[:g.count] }

func (g *region) addAll(other *region) {
	for _, r := range other.rectangles() {
		g.add(r)
	}
}

func (g *region) add(r image.Rectangle) {
	if r.Empty() {
		return
	}
	for {
		i := g.partnerFor(r)
		if i < 0 {
			break
		}
		if r.In(g.rects[i]) {
			return
		}
		r = r.Union(g.rects[i])
		g.count--
		g.rects[i] = g.rects[g.count]
	}
	g.rects[g.count] = r
	g.count++
}

// partnerFor picks the rectangle that r must merge with: one that it
// overlaps or, when there is no room, the one that wastes least. It may be -1.
func (g *region) partnerFor(r image.Rectangle) int {
	for i, other := range g.rectangles() {
		if r.Overlaps(other) {
			return i
		}
	}
	if g.count < len(g.rects) {
		return -1
	}
	best, leastWaste := -1, 0
	for i, other := range g.rectangles() {
		if waste := areaOf(r.Union(other)) - areaOf(other); best < 0 || waste < leastWaste {
			best, leastWaste = i, waste
		}
	}
	return best
}

func areaOf(r image.Rectangle) int { return r.Dx() * r.Dy() }
