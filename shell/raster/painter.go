package raster

import "image"

const (
	// bandHeight keeps the rows being painted in the CPU's cache, and group layers small.
	bandHeight = 32
	// minOccluder is the smallest opaque area that is worth painting around.
	minOccluder = 2048
)

// shader is ink whose colour varies from pixel to pixel.
type shader interface {
	// shade returns the colours of row y from x on, as many as scratch holds. It may use scratch.
	shade(scratch []pixel, x, y int) []pixel
}

// painter paints display lists. It reuses its working memory.
type painter struct {
	buffer  *Buffer
	items   []item
	inBand  []int // the items outside groups, and the groups, that touch the band
	layers  [][]pixel
	masks   []placedMask
	shaded  []pixel
	product []uint8
	ramp    ramp
}

// repaint paints area of the buffer from scratch.
func (p *painter) repaint(buffer *Buffer, list *displayList, area image.Rectangle) {
	p.buffer, p.items = buffer, list.items
	p.shaded, p.product = resized(p.shaded, area.Dx()), resized(p.product, area.Dx())
	var painted image.Rectangle
	for y := area.Min.Y; y < area.Max.Y; y += bandHeight {
		band := image.Rect(area.Min.X, y, area.Max.X, min(y+bandHeight, area.Max.Y))
		p.inBand = p.inBand[:0]
		for i := 0; i < len(p.items); i += 1 + p.items[i].members {
			if bounds := p.items[i].bounds; bounds.Overlaps(band) {
				p.inBand = append(p.inBand, i)
				painted = painted.Union(bounds.Intersect(band))
			}
		}
		p.paintVisible(band, len(p.inBand))
	}
	buffer.written.add(painted)
	p.buffer, p.items = nil, nil
}

// paintVisible paints area, skipping what is hidden by one of the band's first candidates items.
func (p *painter) paintVisible(area image.Rectangle, candidates int) {
	if area.Empty() {
		return
	}
	for i := candidates - 1; i >= 0; i-- {
		solid := p.items[p.inBand[i]].opaquePart(area)
		if solid != area && areaOf(solid) < minOccluder {
			continue
		}
		p.paintEach(p.inBand[i:], solid)
		p.paintVisible(image.Rect(area.Min.X, area.Min.Y, area.Max.X, solid.Min.Y), i)
		p.paintVisible(image.Rect(area.Min.X, solid.Min.Y, solid.Min.X, solid.Max.Y), i)
		p.paintVisible(image.Rect(solid.Max.X, solid.Min.Y, area.Max.X, solid.Max.Y), i)
		p.paintVisible(image.Rect(area.Min.X, solid.Max.Y, area.Max.X, area.Max.Y), i)
		return
	}
	for _, written := range p.buffer.written.rectangles() {
		p.buffer.clear(area.Intersect(written))
	}
	p.paintEach(p.inBand, area)
}

func (p *painter) paintEach(indices []int, area image.Rectangle) {
	for _, i := range indices {
		p.paintItem(&p.buffer.plane, i, area, 0)
	}
}

func (p *painter) paintItem(target *plane, index int, area image.Rectangle, depth int) {
	it := &p.items[index]
	if area = area.Intersect(it.bounds); area.Empty() {
		return
	}
	switch {
	case it.isGroup():
		p.paintGroup(target, index, area, depth)
	case it.sprite != nil:
		p.paintSprite(target, it, area, it.sprite.color, placedMask{&it.sprite.mask, it.origin})
	case it.stamps != nil:
		for _, stamp := range it.stamps.all {
			p.paintSprite(target, it, area, it.stamps.color, placedMask{&stamp.Sprite.mask, it.origin.Add(stamp.At)})
		}
	default:
		p.masks = p.masks[:0]
		p.paintInk(target, it, area, it.color)
	}
}

func (p *painter) paintSprite(target *plane, it *item, area image.Rectangle, color pixel, m placedMask) {
	if area = area.Intersect(m.bounds.Add(m.origin)); !area.Empty() {
		p.masks = append(p.masks[:0], m)
		p.paintInk(target, it, area, color)
	}
}

// paintInk paints area through the item's masks and the current ones.
func (p *painter) paintInk(target *plane, it *item, area image.Rectangle, color pixel) {
	for _, m := range it.masks {
		if m.solidPart(area) != area {
			p.masks = append(p.masks, m)
		}
	}
	if len(p.masks) == 0 && color.alpha() == opaque {
		fillArea(target, area, color)
		return
	}
	if len(p.masks) > 0 {
		p.ramp.offer(color, target.row(area.Min.Y, area.Min.X, area.Max.X)[0], areaOf(area))
	}
	if len(p.masks) == 1 && it.shader == nil && p.masks[0].x.extra == 0 && p.masks[0].y.extra == 0 {
		p.paintGlyph(target, area, color, p.masks[0])
		return
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		p.paintRow(target.row(y, area.Min.X, area.Max.X), area.Min.X, y, color, it.shader)
	}
}

// paintGlyph is the common case of a flat colour through one mask that is stored whole.
func (p *painter) paintGlyph(target *plane, area image.Rectangle, color pixel, m placedMask) {
	area = area.Intersect(m.bounds.Add(m.origin))
	within := area.Min.Sub(m.origin).Sub(m.bounds.Min)
	start := within.Y*m.stride + within.X
	for y := area.Min.Y; y < area.Max.Y; y, start = y+1, start+m.stride {
		p.ramp.blend(target.row(y, area.Min.X, area.Max.X), color, m.coverage[start:start+area.Dx()])
	}
}

func fillArea(target *plane, area image.Rectangle, color pixel) {
	first := target.row(area.Min.Y, area.Min.X, area.Max.X)
	fill(first, color)
	for y := area.Min.Y + 1; y < area.Max.Y; y++ {
		copy(target.row(y, area.Min.X, area.Max.X), first)
	}
}

// paintGroup paints a group's members into a layer of their own, and fades that as one.
func (p *painter) paintGroup(target *plane, head int, area image.Rectangle, depth int) {
	if depth == len(p.layers) {
		p.layers = append(p.layers, nil)
	}
	p.layers[depth] = resized(p.layers[depth], areaOf(area))
	layer := plane{pixels: p.layers[depth], bounds: area}
	clear(layer.pixels)
	group := &p.items[head]
	for i := head + 1; i <= head+group.members; i += 1 + p.items[i].members {
		p.paintItem(&layer, i, area, depth+1)
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		blendPixels(target.row(y, area.Min.X, area.Max.X), layer.row(y, area.Min.X, area.Max.X), group.opacity)
	}
}

// paintRow paints row, which starts at (x, y), through the current masks.
func (p *painter) paintRow(row []pixel, x, y int, color pixel, shader shader) {
	for len(row) > 0 {
		values, level, n := p.coverage(x, y, len(row))
		switch {
		case level == 0:
		case shader != nil && values != nil:
			blendPixelsMasked(row[:n], shader.shade(p.shaded[:n], x, y), values)
		case shader != nil:
			blendPixels(row[:n], shader.shade(p.shaded[:n], x, y), level)
		case values != nil:
			p.ramp.blend(row[:n], color, values)
		default:
			blendColor(row[:n], color.times(level))
		}
		row, x = row[n:], x+n
	}
}

// coverage multiplies the current masks over n pixels from (x, y), where n is
// at most limit. It gives one value for each or, if values is nil, one level for all.
func (p *painter) coverage(x, y, limit int) (values []uint8, level uint8, n int) {
	level, n = opaque, limit
	for _, m := range p.masks {
		maskValues, maskLevel, end := m.run(x, y, x+n)
		n = end - x
		switch {
		case maskValues == nil:
			level = multiply(level, maskLevel)
		case values == nil:
			values = maskValues
		default:
			for i, c := range maskValues {
				p.product[i] = multiply(values[i], c)
			}
			values = p.product
		}
	}
	if values == nil || level == 0 {
		return nil, level, n
	}
	if level != opaque {
		for i, c := range values[:n] {
			p.product[i] = multiply(c, level)
		}
		values = p.product
	}
	return values[:n], opaque, n
}
