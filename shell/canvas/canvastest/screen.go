// Package canvastest drives a view in a plain test, on fake time and with no compositor.
package canvastest

import (
	"image"
	"testing"
	"time"

	"agentik/shell/canvas"
	"agentik/shell/raster"
)

// FramePeriod is the time between two frames.
const FramePeriod = time.Second / 60

// Start is the time at which every Screen begins.
var Start = time.Date(2027, time.January, 2, 14, 2, 0, 0, time.UTC)

// Screen shows one view. Each action draws the frames that follow from it, without moving the clock.
type Screen struct {
	Canvas *canvas.Canvas
	// Now is the fake time.
	Now time.Time
	// Clipboard receives what the view copies, and is what it pastes.
	Clipboard string
	// Frames counts the frames in which something changed.
	Frames int

	t       testing.TB
	buffer  *raster.Buffer
	pointer image.Point
}

// New shows view at a logical size and a scale, and draws its first frame.
func New(t testing.TB, view canvas.View, size image.Point, scale float32) *Screen {
	s := &Screen{Canvas: canvas.New(view), Now: Start, t: t}
	s.Resize(size, scale)
	return s
}

// Resize sets the logical size and the scale.
func (s *Screen) Resize(size image.Point, scale float32) {
	pixels := image.Pt(int(float32(size.X)*scale+0.5), int(float32(size.Y)*scale+0.5))
	s.buffer = raster.NewBuffer(make([]byte, pixels.X*pixels.Y*raster.BytesPerPixel), pixels)
	s.Canvas.Resize(pixels, scale)
	s.draw()
}

// Refresh lays the view out again. Call it after changing what the view shows.
func (s *Screen) Refresh() {
	s.Canvas.Invalidate()
	s.draw()
}

// Advance moves the clock by d, drawing each frame that the view asks for on the way.
func (s *Screen) Advance(d time.Duration) {
	end := s.Now.Add(d)
	for s.Now.Before(end) {
		at, wanted := s.Canvas.NextFrame()
		if !wanted || at.After(end) {
			break
		}
		s.Now = s.Now.Add(min(max(at.Sub(s.Now), FramePeriod), end.Sub(s.Now)))
		s.frame()
	}
	s.Now = end
}

// Idle reports whether the view wants no frame, now or later.
func (s *Screen) Idle() bool {
	_, wanted := s.Canvas.NextFrame()
	return !wanted
}

// Image returns what is on the screen, as repainting the damage alone left it.
func (s *Screen) Image() *image.RGBA {
	s.Canvas.Paint(s.buffer)
	return s.buffer.Image()
}

// draw draws a frame, and a second if the view wants one at once, as it does after a focus change.
func (s *Screen) draw() {
	s.frame()
	if at, wanted := s.Canvas.NextFrame(); wanted && !at.After(s.Now) {
		s.frame()
	}
}

func (s *Screen) frame() {
	if s.Canvas.WantsPaste() {
		s.Canvas.Paste(s.Now, s.Clipboard)
	}
	if len(s.Canvas.Frame(s.Now)) > 0 {
		s.Frames++
	}
	if text, ok := s.Canvas.Copied(); ok {
		s.Clipboard = text
	}
}
