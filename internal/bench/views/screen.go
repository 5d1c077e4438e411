package main

import (
	"context"
	"time"

	"gioui.org/f32"
	"gioui.org/io/pointer"

	"agentik/internal/bench"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/state"
)

// screen is a panel that is fed as the shell feeds it.
type screen struct {
	model  *state.Model
	canvas *bench.Panel
	now    time.Time

	source *monitor.Monitor
	loaded chan func()
}

func newScreen(source *monitor.Monitor, snapshot monitor.Snapshot, at state.Place) *screen {
	s := &screen{model: state.New(settings.Default()), now: time.Now(), source: source, loaded: make(chan func(), 1)}
	s.model.Observe(snapshot, s.now)
	s.canvas = bench.NewPanel(s.model, at, s.act)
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
	s.now = s.now.Add(bench.Frame)
	select {
	case apply := <-s.loaded:
		apply()
	default:
	}
	middle := s.canvas.Size().Div(2)
	s.canvas.Pointer(s.now, pointer.Event{
		Kind: pointer.Scroll, Source: pointer.Mouse,
		Position: f32.Pt(float32(middle.X), float32(middle.Y)), Scroll: f32.Pt(0, scroll*bench.Scale),
	})
	s.canvas.Draw(s.now)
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
