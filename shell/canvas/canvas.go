// Package canvas runs one Gio view without a window system: it feeds the view
// input, lays it out when needed and paints what changed. It reads no clock.
package canvas

import (
	"image"
	"time"

	"gioui.org/io/input"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"agentik/shell/raster"
)

// View is something to show.
type View interface {
	// Layout handles input and draws. It runs only after Invalidate, after
	// input, or when an op.InvalidateCmd is due. Its constraints are exactly
	// the canvas's size. It returns the part, in pixels, that takes input.
	Layout(gtx layout.Context) (solid image.Rectangle)
	// Animate runs on every frame, after Layout if that ran. It redraws the
	// view's sprites and reports whether it wants another frame.
	Animate(now time.Time) (moving bool)
}

// Canvas holds one view's input state, operations and renderer. It belongs to one goroutine.
type Canvas struct {
	view     View
	router   input.Router
	ops      op.Ops
	renderer raster.Renderer

	size  image.Point
	scale float32
	solid image.Rectangle

	invalid  bool // the view needs a layout
	unloaded bool // the renderer has not seen the last layout
	moving   bool
	waking   bool // the view asked for a layout at wakeAt
	wakeAt   time.Time

	epoch time.Time // of pointer timestamps
	ime   imeState
}

// New returns a canvas for view. Give it a size before the first frame.
func New(view View) *Canvas {
	return &Canvas{view: view, scale: 1, invalid: true}
}

// Resize sets the size in pixels, and how many pixels make one logical pixel.
func (c *Canvas) Resize(size image.Point, scale float32) {
	if size != c.size || scale != c.scale {
		c.size, c.scale, c.invalid = size, scale, true
	}
}

// Size returns the size in pixels.
func (c *Canvas) Size() image.Point { return c.size }

// Scale returns how many pixels make one logical pixel.
func (c *Canvas) Scale() float32 { return c.scale }

// Invalidate says that what the view shows has changed.
func (c *Canvas) Invalidate() { c.invalid = true }

// NextFrame reports whether a frame is wanted, and when. The zero time means at once.
func (c *Canvas) NextFrame() (at time.Time, wanted bool) {
	if c.invalid || c.unloaded || c.moving {
		return time.Time{}, true
	}
	return c.wakeAt, c.waking
}

// Frame advances the view to now and returns the rectangles that differ from
// the previous frame. They are valid until the next call.
func (c *Canvas) Frame(now time.Time) (damage []image.Rectangle) {
	if c.invalid || c.waking && !c.wakeAt.After(now) {
		c.layout(now)
	}
	if c.unloaded {
		c.renderer.Load(&c.ops, c.size)
		c.unloaded = false
	}
	c.moving = c.view.Animate(now)
	return c.renderer.Damage()
}

// Paint brings buffer up to the last frame, whichever frame it showed before.
func (c *Canvas) Paint(buffer *raster.Buffer) { c.renderer.Paint(buffer) }

// Image returns the last frame as a new image.
func (c *Canvas) Image() *image.RGBA { return c.renderer.Image() }

// Solid returns the part, in pixels, that takes input.
func (c *Canvas) Solid() image.Rectangle { return c.solid }

// Semantics returns the labelled parts of the last layout as a tree, root first.
func (c *Canvas) Semantics() []input.SemanticNode { return c.router.AppendSemantics(nil) }

func (c *Canvas) layout(now time.Time) {
	c.invalid = false // first, since the view may call Invalidate
	c.ops.Reset()
	c.solid = c.view.Layout(layout.Context{
		Ops:         &c.ops,
		Now:         now,
		Source:      c.router.Source(),
		Metric:      unit.Metric{PxPerDp: c.scale, PxPerSp: c.scale},
		Constraints: layout.Exact(c.size),
	})
	c.router.Frame(&c.ops)
	c.unloaded = true
	c.wakeAt, c.waking = c.router.WakeupTime()
}

// eventsWaiting reports whether the router holds events for the view. Layout
// has already taken any other reason to wake.
func (c *Canvas) eventsWaiting() bool {
	_, waiting := c.router.WakeupTime()
	return waiting
}

// settle lays out until the view has taken its events, so that the next one
// meets the focus and selection that they left.
func (c *Canvas) settle(now time.Time) {
	const maxPasses = 4 // an event, the focus change it causes, and that one's effects
	for range maxPasses {
		if !c.invalid && !c.eventsWaiting() {
			return
		}
		c.layout(now)
	}
}
