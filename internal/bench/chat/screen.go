package main

import (
	"context"
	"path/filepath"
	"time"

	"agentik/chat"
	"agentik/internal/bench"
	"agentik/internal/loginenv"
	"agentik/internal/settings"
	"agentik/internal/swaytest"
	"agentik/monitor"
	"agentik/shell/panel"
	"agentik/shell/state"
)

// screen is one chat in the panel, fed as the shell feeds it.
type screen struct {
	t      swaytest.T
	home   string
	engine *chat.Engine
	chat   chat.ChatID

	model      *state.Model
	canvas     *bench.Panel
	transcript *state.Transcript
	loaded     chan func()
	loading    bool
}

func newScreen(t swaytest.T, bin string, agentFlags ...string) *screen {
	s := &screen{t: t, home: bench.Scratch(t), loaded: make(chan func(), 1)}
	config := settings.Default()
	config.Harness = map[string]settings.Harness{"scripted": {Command: append([]string{filepath.Join(bin, "scriptedagent")}, agentFlags...)}}
	s.engine = chat.New(chat.Options{Dir: s.home, Env: func() loginenv.Env { return loginenv.Env{"PATH=/usr/bin:/bin"} }})
	s.engine.Configure(config, monitor.Options{Home: s.home})
	s.model = state.New(config)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- s.engine.Run(ctx) }()
	t.Cleanup(func() {
		stop()
		bench.Check(t, <-ended)
	})
	return s
}

func (s *screen) start(start chat.Start) {
	var err error
	start.Harness, start.Cwd = "scripted", s.home
	s.chat, err = s.engine.Start(start)
	bench.Check(s.t, err)
}

func (s *screen) send(text string) { bench.Check(s.t, s.engine.Send(s.chat, chat.Message{Text: text})) }

func (s *screen) busy() bool {
	current, _ := s.engine.State().Chat(s.chat)
	if current.Status == chat.Failed {
		s.t.Fatalf("%s", current.Failure)
	}
	return current.Status.Busy()
}

func (s *screen) messages() (all []monitor.Message) {
	for request := (monitor.PageRequest{Direction: monitor.From, Limit: 1000}); ; {
		page, err := s.engine.Transcript(context.Background(), s.chat, request)
		bench.Check(s.t, err)
		if all, request.Cursor = append(all, page.Messages...), page.Next; !page.HasNewer {
			return all
		}
	}
}

func (s *screen) observe(now time.Time) {
	s.model.SetChats(s.engine.State())
	s.model.Observe(s.model.Chats().Merge(monitor.Snapshot{}), now)
}

func (s *screen) open() {
	for s.busy() {
		<-s.engine.Changed()
	}
	s.observe(time.Now())
	current, _ := s.model.Chats().Chat(s.chat)
	s.canvas = bench.NewPanel(s.model, state.Place{Page: state.PageSession, Session: current.Key}, s.act)
}

func (s *screen) act(action state.Action) {
	if load, isLoad := action.(state.LoadPage); isLoad {
		s.transcript, s.loading = load.Transcript, true
		go func() {
			page := panel.Prepare(s.engine.Transcript(context.Background(), s.chat, load.Request))
			s.loaded <- func() { load.Transcript.Apply(load.Request, page) }
		}()
	}
}

// play draws until the turn is over and all of it is shown, and reports each frame.
func (s *screen) play(drawn func(began time.Time, cost time.Duration)) {
	if s.canvas == nil {
		s.open()
	}
	ticks := time.NewTicker(bench.Frame)
	defer ticks.Stop()
	for busy := true; busy || s.loading; {
		<-ticks.C
		busy = s.busy()
		began := time.Now()
		select {
		case apply := <-s.loaded:
			s.loading = false
			apply()
		default:
		}
		s.observe(began)
		s.canvas.Draw(began)
		drawn(began, time.Since(began))
	}
}

// lastShown is the agent's text at the end of the drawn transcript.
func (s *screen) lastShown() string {
	if last := s.transcript.Entries[len(s.transcript.Entries)-1]; last.Role == monitor.RoleAssistant {
		return last.Text
	}
	return ""
}
