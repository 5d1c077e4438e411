package surface

import (
	"errors"
	"fmt"
	"image"
	"runtime/debug"
	"time"

	"agentik/shell/canvas"
	"agentik/shell/wayland"
)

// ErrClosed means that the compositor took the surface away, usually with its output.
var ErrClosed = errors.New("the compositor closed the surface")

// PanicError is a panic in a view, which ends only that view's surface.
type PanicError struct {
	Value string
	Stack []byte
}

func (e *PanicError) Error() string { return "the view panicked: " + e.Value }

// Surface shows one view. Once it is closed, its methods do nothing.
type Surface struct {
	display *Display
	config  Config
	canvas  *canvas.Canvas // nil once closed
	inView  bool           // a view that reconfigures its surface must not be entered again
	output  *output        // nil until the compositor has chosen

	content    wayland.Surface
	backdrop   backdrop
	shields    []*shield
	root       *wayland.Surface // the layer surface's own: the backdrop if modal, else content
	layer      wayland.LayerSurface
	viewport   wayland.Viewport
	fractional wayland.FractionalScale

	requested layerState
	granted   image.Point // the layer surface's size; zero until configured
	preferred scale       // zero until the compositor says
	shape     shape       // as last drawn
	awaiting  bool        // the first frame waits to learn where the pointer is
	frames
}

// Open shows view. Any failure, such as an absent output, comes through config.OnClosed.
func (d *Display) Open(config Config, view canvas.View) *Surface {
	s := &Surface{display: d, config: config, canvas: canvas.New(view)}
	first := d.findOutput(func(o *output) bool { return config.Output == "" || o.name == config.Output })
	if first == nil {
		s.fail(ErrNoOutput)
		return s
	}
	var chosen *wayland.Output
	if config.Output != "" {
		s.output, chosen = first, &first.wl
	}
	s.root = &s.content
	d.compositor.CreateSurface(&s.content)
	if config.Modal {
		s.backdrop.create(&d.globals)
		s.root = &s.backdrop.wl
	}
	s.listen()
	if d.fractionalScales.Exists() && d.viewporter.Exists() {
		d.viewporter.GetViewport(&s.viewport, &s.content)
		d.fractionalScales.GetFractionalScale(&s.fractional, s.root)
	}
	d.surfaces = append(d.surfaces, s)
	state := s.wantedState()
	if config.Modal && state.layer == LayerOverlay {
		s.raiseShields()
	}
	d.layerShell.GetLayerSurface(&s.layer, s.root, chosen, state.layer, config.Namespace)
	s.request(state)
	if config.Modal {
		s.backdrop.adopt(&d.globals, &s.content)
	}
	d.conn.Flush() // the compositor can answer while the caller goes on
	return s
}

func (s *Surface) listen() {
	s.layer.OnConfigure = func(serial, width, height uint32) {
		s.layer.AckConfigure(serial)
		s.granted = grantedSize(width, height)
		s.mustCommit = true
		if s.config.NearPointer && len(s.shields) > 0 && !s.drawn() {
			s.awaitPointer()
		}
	}
	s.layer.OnClosed = func() { s.fail(ErrClosed) }
	s.fractional.OnPreferredScale = func(preferred uint32) {
		s.preferred = scale(preferred)
		s.refit()
	}
	// A modal surface's content can hang over onto a neighbouring output, and its backdrop cannot.
	s.root.OnEnter = func(wl *wayland.Output) {
		if entered := s.display.findOutput(func(o *output) bool { return &o.wl == wl }); entered != nil && s.config.Output == "" {
			s.output = entered
			s.refit()
		}
	}
}

// Invalidate has the view laid out again for the next frame.
func (s *Surface) Invalidate() {
	if !s.closed() {
		s.canvas.Invalidate()
	}
}

// Configure moves or resizes the surface.
func (s *Surface) Configure(p Placement) {
	p.centerX = s.config.centerX
	s.config.Placement = p
	s.refit()
}

// Output names the surface's screen. If the compositor chooses, it is empty until just after the first frame.
func (s *Surface) Output() string {
	if s.output == nil {
		return ""
	}
	return s.output.name
}

// Close removes the surface and lets go of its buffers and its view. A view
// may close its own surface. [Display.Sync] tells when it has left the screen.
func (s *Surface) Close() {
	if !s.closed() {
		s.detach()
		s.destroy() // last, or sway leaves the input method on
	}
}

// detach ends the surface on our side.
func (s *Surface) detach() {
	s.canvas = nil
	s.destroyShields()
	s.display.remove(s)
	s.display.seat.forget(s)
}

// destroy ends it on the compositor's.
func (s *Surface) destroy() {
	s.layer.Destroy()
	s.fractional.Destroy()
	s.viewport.Destroy()
	s.backdrop.destroy()
	s.content.Destroy()
	s.buffers.free()
}

func (s *Surface) closed() bool { return s.canvas == nil }

func (s *Surface) fail(err error) {
	if !s.closed() {
		s.Close()
		s.reportClosed(err)
	}
}

func (s *Surface) reportClosed(err error) {
	if s.config.OnClosed != nil {
		s.display.Post(func() { s.config.OnClosed(err) })
	}
}

// enter is the only way into the view. It contains a panic, and then does what the view asked of the seat.
func (s *Surface) enter(work func(c *canvas.Canvas, now time.Time)) {
	if s == nil || s.closed() || s.inView {
		return
	}
	s.inView = true
	defer func() {
		s.inView = false
		if value := recover(); value != nil {
			s.fail(&PanicError{Value: fmt.Sprint(value), Stack: debug.Stack()})
		}
	}()
	c, seat := s.canvas, &s.display.seat
	work(c, time.Now())
	if text, ok := c.Copied(); ok {
		seat.clipboard.copy(text)
	}
	if c.WantsPaste() {
		seat.clipboard.paste(s.paste)
	}
	if seat.mouse.at.surface == s {
		seat.mouse.setCursor(c.Cursor())
	}
}

func (s *Surface) paste(text string) {
	s.enter(func(c *canvas.Canvas, now time.Time) { c.Paste(now, text) })
}
