package main

import (
	"context"
	"image"
	"time"

	"gioui.org/f32"
	"gioui.org/io/pointer"

	"agentik/internal/bench"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/canvas"
	"agentik/shell/panel"
	"agentik/shell/raster"
	"agentik/shell/state"
	"agentik/shell/theme"
)

const scale = 2

// screen is a panel drawn into two buffers in turn, as on a compositor.
type screen struct {
	model   *state.Model
	view    *panel.View
	canvas  *canvas.Canvas
	buffers [2]*raster.Buffer
	now     time.Time
	frames  int

	source *monitor.Monitor
	loaded chan func()
}

func newScreen(source *monitor.Monitor, snapshot monitor.Snapshot, at state.Place) *screen {
	s := &screen{model: state.New(settings.Default()), now: time.Now(), source: source, loaded: make(chan func(), 1)}
	s.model.Observe(snapshot, s.now)
	look := theme.Look{Palette: theme.NewPalette(theme.Seed{Dark: true}), OrbSpeed: 1}
	s.view = panel.New(s.model, look, panel.Hanging, at, s.act)
	s.canvas = canvas.New(s.view)
	size := image.Pt(panel.Width+2*panel.ShadowRoom, panel.MaxHeight+2*panel.ShadowRoom).Mul(scale)
	s.canvas.Resize(size, scale)
	for i := range s.buffers {
		s.buffers[i] = raster.NewBuffer(make([]byte, size.X*size.Y*raster.BytesPerPixel), size)
	}
	return s
}

// act reads pages on another goroutine, as the shell does.
func (s *screen) act(action state.Action) {
	if load, isLoad := action.(state.LoadPage); isLoad {
		go func() {
			page := state.Prepare(s.source.Transcript(context.Background(), load.Transcript.Session, load.Request))
			s.loaded <- func() { load.Transcript.Apply(load.Request, page) }
		}()
	}
}

// frame scrolls by logical pixels, and returns how long input, layout and painting took.
func (s *screen) frame(scroll float32) time.Duration {
	began := time.Now()
	s.now, s.frames = s.now.Add(bench.Frame), s.frames+1
	select {
	case apply := <-s.loaded:
		apply()
	default:
	}
	middle := s.canvas.Size().Div(2)
	s.canvas.Pointer(s.now, pointer.Event{
		Kind: pointer.Scroll, Source: pointer.Mouse,
		Position: f32.Pt(float32(middle.X), float32(middle.Y)), Scroll: f32.Pt(0, scroll*scale),
	})
	s.canvas.Invalidate()
	s.canvas.Frame(s.now)
	s.canvas.Paint(s.buffers[s.frames%2])
	return time.Since(began)
}

// open draws until the first page of a transcript shows, and returns how long that took.
func (s *screen) open() time.Duration {
	began := time.Now()
	s.frame(0)
	(<-s.loaded)()
	s.frame(0)
	return time.Since(began)
}

// measure prints the cost of frames, which come at 60 Hz as they would on a screen.
func (s *screen) measure(what string, frames int, next func(frame int) time.Duration) {
	var times []time.Duration
	ticks := time.NewTicker(bench.Frame)
	defer ticks.Stop()
	for frame := range frames {
		<-ticks.C
		times = append(times, next(frame))
	}
	bench.Figure(what+", median", bench.Percentile(times, 0.5), "ms")
	bench.Ratio(what+", p99", bench.Percentile(times, 0.99), "ms", "a frame", bench.Milliseconds(bench.Frame), 1.0/3)
}
