// This benchmark times the panel's frames at scale 2, on real journals and with no compositor.
package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"agentik/internal/bench"
	"agentik/internal/demo"
	"agentik/internal/swaytest"
	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/shell"
	"agentik/shell/state"
)

const (
	frames     = 600
	scrollStep = 24 // logical pixels in a frame: a brisk swipe
)

func main() {
	debug.SetGCPercent(shell.PanelGCPercent)
	bench.Main(func(t swaytest.T, _ string) {
		bench.Check(t, os.Setenv("XDG_CACHE_HOME", bench.Scratch(t)))
		bench.Heading("The panel at scale 2")
		scrollSessions(t)
		scrollTranscript(t)
		openTranscripts(t)
	})
}

func newStage(t swaytest.T) *demo.Stage {
	stage := demo.NewStage(bench.Scratch(t))
	t.Cleanup(func() { bench.Check(t, stage.Close()) })
	return stage
}

func show(stage *demo.Stage, agent *demo.Agent) *screen {
	source := harnesses.Monitor(stage.Options())
	at := state.Place{Tab: state.TabSessions}
	if agent != nil {
		at.Page, at.Session = state.PageActivity, monitor.Key{Harness: agent.Harness, ID: agent.ID}
	}
	return newScreen(source, source.Scan(context.Background(), monitor.LiveAndRecent), at)
}

func scrollSessions(t swaytest.T) {
	stage := newStage(t)
	_, err := stage.Crowd(200)
	bench.Check(t, err)
	s := show(stage, nil)
	s.frame(0)
	bench.TimeFrames("scrolling 200 sessions", frames, func(frame int) {
		s.frame(float32(scrollStep * (1 - 2*(frame/400))))
	})
}

// reply makes Markdown that is never the same twice, so that no cache of ours can flatter it.
func reply() string {
	words := func(count int) string {
		var text strings.Builder
		for range count {
			for range 2 + rand.IntN(8) {
				text.WriteByte(byte('a' + rand.IntN(26)))
			}
			text.WriteByte(' ')
		}
		return strings.TrimSpace(text.String())
	}
	switch rand.IntN(4) {
	case 0:
		return fmt.Sprintf("## %s\n\n- %s\n- `%s` %s", words(3), words(12), words(1), words(20))
	case 1:
		return fmt.Sprintf("%s\n\n```diff\n-%s\n+%s\n %s\n```", words(10), words(6), words(7), words(5))
	default:
		return fmt.Sprintf("%s **%s** %s.", words(rand.IntN(60)), words(2), words(10))
	}
}

func talker(t swaytest.T, messages int) (*demo.Stage, *demo.Agent) {
	stage := newStage(t)
	agent, err := stage.Start(demo.Role{Harness: monitor.OMP, Project: "shop"})
	bench.Check(t, err)
	agent.Prompt("Talk")
	for range messages {
		agent.Say(reply())
	}
	return stage, agent
}

func scrollTranscript(t swaytest.T) {
	s := show(talker(t, 100_000))
	s.open()
	bench.TimeFrames("scrolling 100,000 messages", frames, func(int) { s.frame(-scrollStep) })

	stage, agent := talker(t, 0)
	agent.Say(strings.Repeat("w", 5000) + strings.Repeat(" "+reply(), 40_000))
	s = show(stage, agent)
	s.open()
	bench.TimeFrames("scrolling a 10 MB message", frames/2, func(int) { s.frame(-scrollStep) })
}

func openTranscripts(t swaytest.T) {
	stage, agent := talker(t, 2000)
	open := func() float64 {
		source := harnesses.Monitor(stage.Options())
		ctx, stop := context.WithCancel(context.Background())
		defer stop()
		snapshots := make(chan monitor.Snapshot, 64)
		go func() { _ = source.Run(ctx, func(snapshot monitor.Snapshot) { snapshots <- snapshot }) }()
		snapshot := <-snapshots
		for len(snapshot.Sessions) == 0 || snapshot.Sessions[0].Tokens.Total() == 0 {
			snapshot = <-snapshots
		}
		var times []time.Duration
		for range 15 {
			at := state.Place{Tab: state.TabSessions, Page: state.PageActivity, Session: snapshot.Sessions[0].Key()}
			times = append(times, newScreen(source, snapshot, at).open())
		}
		return bench.Percentile(times, 0.5)
	}
	small := open()
	text, err := os.ReadFile(agent.Journal)
	bench.Check(t, err)
	journal, err := os.OpenFile(agent.Journal, os.O_APPEND|os.O_WRONLY, 0)
	bench.Check(t, err)
	defer journal.Close()
	records := []byte(strings.SplitN(string(text), "\n", 5)[4]) // without the header
	for range 1 << 30 / len(records) {
		_, err := journal.Write(records)
		bench.Check(t, err)
	}
	bench.Check(t, journal.Sync())
	bench.Ratio("opening a 1 GiB transcript, fonts and all", open(), "ms", "a 1 MiB one", small, 1.25)
}
