// Command monitor measures the monitor through `agentik sessions --watch`, on scripted agents in a scratch home.
package main

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"syscall"
	"time"

	"agentik/internal/bench"
	"agentik/internal/demo"
	"agentik/internal/swaytest"
	"agentik/monitor"
	"agentik/monitor/harnesses"
)

// The Noctalia plugin needs its shell to run, so its two figures are constants here.
const (
	pluginPoll = time.Second
	pluginCPU  = 71 * time.Millisecond // each second
)

const (
	usual           = 15 // live sessions
	historyJournals = 20_000
	historyBytes    = 1 << 30
	largeJournal    = 200 << 20
	changes         = 300
	kills           = 100
)

func main() {
	quiet := flag.Duration("quiet", 10*time.Second, "how long to watch quiet agents")
	flag.Parse()
	bench.Main(func(t swaytest.T, bin string) {
		home := bench.Scratch(t)
		writeHistory(t, home)
		r := rig{t: t, program: filepath.Join(bin, "agentik"), stage: demo.NewStage(home), quiet: *quiet}
		defer func() { bench.Check(t, r.stage.Close()) }()
		r.measureCrowd(usual)
		r.measureCrowd(10 * usual)
		for _, agent := range r.agents[usual:] {
			agent.Kill()
		}
		r.measureLargeJournal()
	})
}

// flush keeps the writeback of large fixtures from stalling the agents' own writes, which are part of each delay.
func flush() { syscall.Sync() }

type rig struct {
	t       swaytest.T
	program string
	stage   *demo.Stage
	quiet   time.Duration
	agents  []*demo.Agent
}

func (r *rig) measureCrowd(live int) {
	more, err := r.stage.Crowd(live - len(r.agents))
	bench.Check(r.t, err)
	r.agents = append(r.agents, more...)
	bench.Heading(fmt.Sprintf("Monitor: %d live sessions, beside %d old journals of %d MiB in all", live, historyJournals, historyBytes>>20))
	flush()
	w := r.watch("start to first list")
	defer w.stop()
	r.measureQuiet(w)
	r.measureChanges(w, "a change")
	r.measureKills(w)
}

func (r *rig) watch(what string) *watch {
	began := time.Now()
	w := startWatch(r.t, r.program, r.stage)
	r.t.Cleanup(w.stop) // if the benchmark fails first
	bench.Figure(what, bench.Milliseconds(w.await(r.agents[0].ID, monitor.Running).Sub(began)), "ms")
	return w
}

func (r *rig) measureQuiet(w *watch) {
	time.Sleep(2 * time.Second) // the last looks that follow a start
	before := w.cost()
	time.Sleep(r.quiet)
	after := w.cost()
	bench.Ratio("quiet: CPU", bench.Milliseconds(after.cpu-before.cpu)/r.quiet.Seconds(), "ms/s", "the plugin", bench.Milliseconds(pluginCPU), 1.0/100)
	reportNone("quiet: bytes read", after.read != before.read)
	reportNone("quiet: processes started", after.childFaults != before.childFaults || after.children > 0)
	bench.Figure("quiet: resident", bench.Resident(w.command.Process.Pid), "MiB")
}

// measureChanges ends a turn and begins the next, in each of the first agents in turn.
func (r *rig) measureChanges(w *watch, what string) {
	before := w.cost()
	var delays []time.Duration
	for i := range changes / 2 {
		agent := r.agents[i%len(demo.Harnesses)]
		for _, change := range []struct {
			make func(string)
			to   monitor.State
		}{{agent.Finish, monitor.Waiting}, {agent.Prompt, monitor.Running}} {
			time.Sleep(5 * time.Millisecond)
			began := time.Now()
			change.make("Some words")
			delays = append(delays, w.await(agent.ID, change.to).Sub(began))
		}
	}
	reportDelays(what, delays)
	after := w.cost()
	bench.Figure(what+", CPU", bench.Milliseconds(after.cpu-before.cpu)/changes, "ms")
	bench.Figure(what+", read", (after.read-before.read)/changes, "bytes")
}

func (r *rig) measureKills(w *watch) {
	var delays []time.Duration
	for i := range kills {
		agent, err := r.stage.Start(demo.Role{Harness: demo.Harnesses[i%len(demo.Harnesses)], Project: "doomed"})
		bench.Check(r.t, err)
		agent.Prompt("Run the slow tests")
		w.await(agent.ID, monitor.Running)
		began := time.Now()
		agent.Kill()
		delays = append(delays, w.await(agent.ID, monitor.Failed).Sub(began))
	}
	reportDelays("a kill -9", delays)
}

// measureLargeJournal changes sessions while the monitor is still reading one of them from its start.
func (r *rig) measureLargeJournal() {
	bench.Heading(fmt.Sprintf("Monitor: %d live sessions, one with a journal of %d MiB", usual, largeJournal>>20))
	large, small := r.agents[0], r.agents[len(demo.Harnesses)]
	grow(r.t, large, largeJournal)
	grow(r.t, small, 1<<20)

	reader := harnesses.Monitor(r.stage.Options())
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	bench.Check(r.t, reader.Run(ctx, func(monitor.Snapshot) { stop() }))
	bench.Figure("its last transcript page", r.openTranscript(reader, large), "ms")
	bench.Figure("the same for a journal of 1 MiB", r.openTranscript(reader, small), "ms")

	flush()
	w := r.watch("start to its state")
	defer w.stop()
	r.measureChanges(w, "a change while it is read")
}

func (r *rig) openTranscript(reader *monitor.Monitor, agent *demo.Agent) (median float64) {
	times := make([]time.Duration, 21)
	for i := range times {
		began := time.Now()
		_, err := reader.Transcript(context.Background(), monitor.Key{Harness: agent.Harness, ID: agent.ID}, monitor.PageRequest{})
		times[i] = time.Since(began)
		bench.Check(r.t, err)
	}
	return bench.Percentile(times, 0.5)
}

func reportDelays(what string, delays []time.Duration) {
	bench.Figure(what+", median", bench.Percentile(delays, 0.5), "ms")
	bench.Ratio(what+", p99", bench.Percentile(delays, 0.99), "ms", "the plugin's poll", bench.Milliseconds(pluginPoll), 1.0/20)
}

func reportNone(what string, some bool) {
	verdict := "none: met"
	if some {
		verdict = "some: MISSED"
	}
	fmt.Printf("  %-52s %s\n", what, verdict)
}
