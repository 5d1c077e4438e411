package surface

import (
	"image"
	"time"

	"agentik/shell/canvas"
	"agentik/shell/wayland"
)

const frameInterval = time.Second / 60

// atOnce is a time that is always due.
var atOnce = time.Unix(1, 0)

// frames is the state of a surface's drawing.
type frames struct {
	buffers    buffers
	callback   wayland.Callback // exists while the compositor has yet to show the last commit
	mustCommit bool             // a configure or a new shape awaits an answer, even while hidden
	notBefore  time.Time        // caps the rate on fast outputs
	solid      image.Rectangle  // the input region, in logical pixels
}

// nextFrame returns when to draw, or zero if that waits on an event.
func (s *Surface) nextFrame() time.Time {
	if s.closed() || !s.configured() || s.awaiting || !s.buffers.available() {
		return time.Time{}
	}
	if s.mustCommit {
		return atOnce
	}
	at, wanted := s.canvas.NextFrame()
	switch {
	case !wanted || s.callback.Exists():
		return time.Time{}
	case s.screen().fast() && at.Before(s.notBefore):
		return s.notBefore
	case at.IsZero():
		return atOnce
	}
	return at
}

func (s *Surface) drawIfDue(now time.Time) {
	if due(s.nextFrame(), now) {
		s.enter(s.draw)
	}
}

func (s *Surface) draw(c *canvas.Canvas, now time.Time) {
	wanted, answering := s.wantedShape(), s.mustCommit
	s.mustCommit = false
	s.pace(now)
	c.Resize(wanted.scale.pixels(wanted.bounds.Size()), wanted.scale.factor())
	damage := c.Frame(now)
	if s.closed() {
		return
	}
	first := !s.drawn()
	if wanted.bounds.Size() != s.shape.bounds.Size() || wanted.scale != s.shape.scale {
		s.resize(wanted)
		damage = []image.Rectangle{{Max: c.Size()}}
	}
	s.shape = wanted
	solid := wanted.scale.logical(c.Solid().Intersect(image.Rectangle{Max: c.Size()}))
	newRegion := first || solid != s.solid
	if newRegion {
		s.setInputRegion(solid)
	}
	// A view that wants a frame at once is held to the compositor's pace, even if it drew nothing new.
	at, again := c.NextFrame()
	if len(damage) > 0 || newRegion || answering || again && !at.After(now) {
		if err := s.commit(damage, answering); err != nil {
			s.fail(err)
			return
		}
	}
	s.display.seat.textInput.describe(s, now)
}

// pace keeps to a steady beat, so that a late timer does not lower the rate.
func (s *Surface) pace(now time.Time) {
	if s.notBefore = s.notBefore.Add(frameInterval); now.Sub(s.notBefore) > 0 || s.notBefore.Sub(now) > frameInterval {
		s.notBefore = now.Add(frameInterval)
	}
}

func (s *Surface) resize(to shape) {
	s.buffers.free()
	if s.viewport.Exists() {
		s.viewport.SetDestination(int32(to.bounds.Dx()), int32(to.bounds.Dy()))
	} else {
		s.content.SetBufferScale(int32(to.scale / unscaled))
	}
}

func (s *Surface) setInputRegion(solid image.Rectangle) {
	s.solid = solid
	var region wayland.Region
	s.display.compositor.CreateRegion(&region)
	region.Add(int32(solid.Min.X), int32(solid.Min.Y), int32(solid.Dx()), int32(solid.Dy()))
	s.content.SetInputRegion(&region)
	region.Destroy()
}

func (s *Surface) commit(damage []image.Rectangle, withBackdrop bool) error {
	if len(damage) > 0 {
		b, err := s.buffers.take(&s.display.shm, s.canvas.Size())
		if err != nil {
			return err
		}
		s.canvas.Paint(b.pixels)
		s.content.Attach(&b.wl, 0, 0)
	}
	for _, r := range damage {
		s.content.DamageBuffer(int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()))
	}
	s.content.Frame(&s.callback)
	s.content.Commit()
	if withBackdrop && s.config.Modal {
		// After the content, so that the two appear together.
		return s.backdrop.show(&s.display.shm, s.shape.area, s.shape.bounds.Min)
	}
	return nil
}
