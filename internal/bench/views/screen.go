package main

import (
	"context"
	"time"

	"agentik/internal/bench"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/panel"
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
			page := panel.Prepare(s.source.Transcript(context.Background(), load.Transcript.Session, load.Request))
			s.loaded <- func() { load.Transcript.Apply(load.Request, page) }
		}()
	}
}

// frame scrolls by logical pixels, lays out and paints.
func (s *screen) frame(scroll float32) {
	s.now = s.now.Add(bench.Frame)
	select {
	case apply := <-s.loaded:
		apply()
	default:
	}
	s.canvas.Scroll(s.now, scroll)
	s.canvas.Draw(s.now)
}

// open draws until the first page of a transcript shows, and returns how long that took.
func (s *screen) open() time.Duration {
	began := time.Now()
	s.frame(0)
	(<-s.loaded)()
	s.frame(0)
	return time.Since(began)
}
