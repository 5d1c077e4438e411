package surface

import (
	"image"
	"time"

	"gioui.org/f32"
	"gioui.org/io/pointer"

	"agentik/shell/canvas"
	"agentik/shell/wayland"
)

// spot is where the pointer or a finger is. The zero value is on none of our surfaces.
type spot struct {
	surface  *Surface
	wl       *wayland.Surface // its content, its backdrop or a shield
	position f32.Point        // logical, on wl
}

func (d *Display) spotOn(wl *wayland.Surface, x, y wayland.Fixed) spot {
	at := spot{surface: d.surfaceOf(wl), wl: wl}
	at.move(x, y)
	return at
}

func (p *spot) move(x, y wayland.Fixed) { p.position = f32.Pt(x.Float(), y.Float()) }

// onContent returns the position in the content's logical pixels.
func (p *spot) onContent() f32.Point {
	switch origin := p.surface.shape.bounds.Min; p.wl {
	case &p.surface.content:
		return p.position
	case p.surface.root:
		return p.position.Sub(f32.Pt(float32(origin.X), float32(origin.Y)))
	default:
		return f32.Pt(-1, -1)
	}
}

// dismisses reports whether a press here is outside a modal view, and if so tells the view's owner.
func (p *spot) dismisses() bool {
	s, at := p.surface, p.onContent()
	inside := at.X >= 0 && at.Y >= 0 && image.Pt(int(at.X), int(at.Y)).In(s.solid)
	if !s.config.Modal || inside {
		return false
	}
	if s.config.OnDismiss != nil {
		s.display.Post(s.config.OnDismiss)
	}
	return true
}

// send gives the view an event that happened here. Its scroll is in logical pixels.
func (p *spot) send(event pointer.Event) {
	p.surface.enter(func(c *canvas.Canvas, now time.Time) {
		event.Position, event.Scroll = p.onContent().Mul(c.Scale()), event.Scroll.Mul(c.Scale())
		c.Pointer(now, event)
	})
}

// leave ends any hover or drag.
func (p *spot) leave() {
	left := p.surface
	*p = spot{}
	left.enter((*canvas.Canvas).PointerLeft)
}
