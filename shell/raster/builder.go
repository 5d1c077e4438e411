package raster

import (
	"hash/maphash"
	"image"
	"image/color"

	"gioui.org/f32"
	"gioui.org/op/paint"
)

// brush is what the next paint operation paints with.
type brush struct {
	color color.NRGBA
	// source replaces the colour. It is a paint.LinearGradientOp, a bitmap, a
	// *Sprite, *stamps or a Shadow.
	source any
}

// clipLevel is one entry of the clip stack.
type clipLevel struct {
	bounds image.Rectangle // within those of every level below
	// A level that is not a rectangle of whole pixels has a shape. Its mask
	// is made at the first paint, since most clips only bound input.
	shaped    bool
	shape     shape
	transform f32.Affine2D
	mask      placedMask
}

// openGroup is one entry of the opacity stack.
type openGroup struct {
	head   int // index of its item, or -1 if it needs none
	key    uint64
	hidden bool
}

// builder runs Gio's drawing state machine and produces a display list.
type builder struct {
	list     *displayList
	viewport image.Rectangle
	cache    cache

	brush      brush
	transform  f32.Affine2D
	transforms []f32.Affine2D
	saved      map[int]f32.Affine2D
	clips      []clipLevel
	groups     []openGroup
	groupCount int
}

var keySeed = maphash.MakeSeed()

// mixKey returns a key that depends on both key and value.
func mixKey[T comparable](key uint64, value T) uint64 {
	return maphash.Comparable(keySeed, struct {
		key   uint64
		value T
	}{key, value})
}

func (b *builder) begin(list *displayList, size image.Point) {
	b.list, b.viewport = list, image.Rectangle{Max: size}
	b.transforms = b.transforms[:0]
	b.groups, b.groupCount = append(b.groups[:0], openGroup{head: -1}), 0
	b.restart(f32.AffineId())
	b.cache.beginFrame()
}

func (b *builder) end() {
	for len(b.groups) > 1 {
		b.popOpacity()
	}
	clear(b.saved)
	clear(b.clips[:cap(b.clips)])
	b.brush = brush{}
	b.cache.trim()
}

func (b *builder) restart(transform f32.Affine2D) {
	b.transform = transform
	b.brush = brush{color: color.NRGBA{A: opaque}}
	b.clips = append(b.clips[:0], clipLevel{bounds: b.viewport})
}

func (b *builder) applyTransform(t f32.Affine2D, push bool) {
	if push {
		b.transforms = append(b.transforms, b.transform)
	}
	b.transform = b.transform.Mul(t)
}

func (b *builder) popTransform() {
	last := len(b.transforms) - 1
	b.transform, b.transforms = b.transforms[last], b.transforms[:last]
}

func (b *builder) save(id int) {
	if b.saved == nil {
		b.saved = make(map[int]f32.Affine2D)
	}
	b.saved[id] = b.transform
}

// load starts a deferred recording, which keeps its transform and nothing else.
func (b *builder) load(id int) { b.restart(b.saved[id]) }

func (b *builder) clipBounds() image.Rectangle { return b.clips[len(b.clips)-1].bounds }

func (b *builder) pushClip(s shape) {
	bounds, exact := s.pixelBounds(b.transform)
	b.clips = append(b.clips, clipLevel{
		bounds: bounds.Intersect(b.clipBounds()),
		shaped: !exact, shape: s, transform: b.transform,
	})
}

func (b *builder) popClip() { b.clips = b.clips[:len(b.clips)-1] }

func (b *builder) group() openGroup { return b.groups[len(b.groups)-1] }

func (b *builder) pushOpacity(opacity float32) {
	level := uint8(opacity*opaque + 0.5)
	g := openGroup{head: -1, key: b.group().key, hidden: b.group().hidden || level == 0}
	if level != opaque && !g.hidden {
		b.groupCount++
		g.head, g.key = len(b.list.items), mixKey(g.key, [2]int{b.groupCount, int(level)})
		b.list.items = append(b.list.items, item{key: g.key, opacity: level})
	}
	b.groups = append(b.groups, g)
}

func (b *builder) popOpacity() {
	g := b.group()
	b.groups = b.groups[:len(b.groups)-1]
	if g.head < 0 {
		return
	}
	head, members := &b.list.items[g.head], b.list.items[g.head+1:]
	head.members = len(members)
	for i := range members {
		head.bounds = head.bounds.Union(members[i].bounds)
	}
	if len(members) == 0 {
		b.list.items = b.list.items[:g.head]
	}
}

func (b *builder) paint() {
	it := item{bounds: b.clipBounds(), key: b.group().key}
	if it.bounds.Empty() || b.group().hidden {
		return
	}
	firstMask := len(b.list.masks)
	b.setInk(&it)
	b.applyClips(&it)
	if it.bounds.Empty() {
		b.list.masks = b.list.masks[:firstMask]
		return
	}
	it.masks = b.list.masks[firstMask:]
	it.key = mixKey(it.key, it.bounds)
	b.list.items = append(b.list.items, it)
	if s, ok := b.brush.source.(*Sprite); ok {
		b.list.sprites = append(b.list.sprites, shownSprite{s, it.bounds, s.version})
	}
}

// setInk gives the item the brush, and narrows its bounds to what the brush can reach.
func (b *builder) setInk(it *item) {
	switch source := b.brush.source.(type) {
	case nil:
		it.setColor(b.brush.color)
	case paint.LinearGradientOp:
		g := newGradient(source, b.transform)
		it.shader, it.key = g, mixKey(it.key, g)
	case bitmap:
		if p, ok := b.cache.picture(source, b.transform, it.bounds, b.viewport); ok {
			it.shader, it.key = p, mixKey(it.key, p)
			it.bounds = it.bounds.Intersect(p.bounds.Add(p.origin))
		} else {
			it.bounds = image.Rectangle{}
		}
	case *Sprite:
		source.place(it, b.transform)
	case *stamps:
		source.place(it, b.transform)
	case Shadow:
		it.setColor(source.Color)
		b.addMask(it, b.cache.shadowMask(source, b.transform))
	}
}

func (it *item) setColor(c color.NRGBA) {
	it.color = premultiply(c)
	it.key = mixKey(it.key, it.color)
	if c.A == 0 {
		it.bounds = image.Rectangle{}
	}
}

func (b *builder) applyClips(it *item) {
	for i := len(b.clips) - 1; i >= 0 && !it.bounds.Empty(); i-- {
		level := &b.clips[i]
		if !level.shaped {
			continue
		}
		if level.mask.mask == nil {
			level.mask = b.cache.shapeMask(level.shape, level.transform, b.viewport)
		}
		b.addMask(it, level.mask)
	}
}

func (b *builder) addMask(it *item, m placedMask) {
	it.bounds = it.bounds.Intersect(m.bounds.Add(m.origin))
	if m.solidPart(it.bounds) == it.bounds {
		return // as for all the text on a rounded card
	}
	b.list.masks = append(b.list.masks, m)
	it.key = mixKey(it.key, m)
}
