// Package raster draws Gio's operations on the CPU and repaints only what changed.
//
// A frame has three steps: [Renderer.Load] when there was a new layout,
// [Renderer.Damage] to learn what changed, and [Renderer.Paint] to bring a
// buffer up to date. Colours blend in sRGB, premultiplied, as Wayland expects.
package raster

import (
	"image"

	"gioui.org/op"
)

// Renderer holds what one view last drew. The zero value is ready to use.
type Renderer struct {
	decoder decoder
	builder builder
	differ  differ
	painter painter

	shown, spare displayList
	pending      region

	// history holds the damage of the latest frames, for buffers that missed some.
	history [4]region
	frame   uint64
}

// Load replaces what is shown with ops, cut to size. It keeps no hold on ops.
func (r *Renderer) Load(ops *op.Ops, size image.Point) {
	r.shown.damageChangedSprites(&r.pending)
	r.builder.begin(&r.spare, size)
	r.decoder.decode(ops, &r.builder)
	r.builder.end()
	r.differ.compare(r.shown.items, r.spare.items, &r.pending)
	r.shown, r.spare = r.spare, r.shown
	r.spare.reset()
}

// Damage ends a frame and returns the rectangles that differ from the frame
// before, through Load or through sprites. They are valid until the next call.
func (r *Renderer) Damage() []image.Rectangle {
	r.shown.damageChangedSprites(&r.pending)
	if r.pending.count == 0 {
		return nil
	}
	r.frame++
	damage := r.damageOf(r.frame)
	*damage, r.pending.count = r.pending, 0
	return damage.rectangles()
}

func (r *Renderer) damageOf(frame uint64) *region {
	return &r.history[frame%uint64(len(r.history))]
}

// Paint repaints the parts of b that changed since b was last painted. Call it after Damage.
func (r *Renderer) Paint(b *Buffer) {
	var stale region
	if b.renderer == r && r.frame-b.frame <= uint64(len(r.history)) {
		for frame := b.frame + 1; frame <= r.frame; frame++ {
			stale.addAll(r.damageOf(frame))
		}
	} else {
		stale.addAll(&b.written)
		for i := range r.shown.items {
			stale.add(r.shown.items[i].bounds)
		}
	}
	b.renderer, b.frame = r, r.frame
	for _, area := range stale.rectangles() {
		r.painter.repaint(b, &r.shown, area.Intersect(b.bounds))
	}
}

// Image paints all that is shown into a new image.
func (r *Renderer) Image() *image.RGBA {
	size := r.builder.viewport.Size()
	b := NewBuffer(make([]byte, size.X*size.Y*BytesPerPixel), size)
	r.Paint(b)
	return b.Image()
}
