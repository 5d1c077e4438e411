// Command monitor measures the monitor through `agentik sessions --watch`, on scripted agents in a scratch home.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"agentik/internal/demo"
	"agentik/monitor"
	"agentik/monitor/harnesses"
)

// The Noctalia plugin needs its shell to run, so its two figures are constants here.
const (
	pluginPoll = time.Second
	pluginCPU  = 71 * time.Millisecond // each second

	latencyGoal = pluginPoll / 20
	cpuGoal     = pluginCPU / 100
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
	program := flag.String("agentik", "", "the program to measure; by default it is built")
	quiet := flag.Duration("quiet", 10*time.Second, "how long to watch quiet agents")
	flag.Parse()
	if err := run(*program, *quiet); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(program string, quiet time.Duration) (err error) {
	home, err := os.MkdirTemp("", "agentik-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
	if program == "" {
		program = filepath.Join(home, "bin", "agentik")
		build := exec.Command("go", "build", "-o", program, "./cmd/agentik")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return err
		}
	}
	if err := writeHistory(home); err != nil {
		return err
	}
	b := bench{program: program, stage: demo.NewStage(home), quiet: quiet}
	defer func() { err = errors.Join(err, b.stage.Close()) }()

	fmt.Printf("Monitor, beside %d old journals of %d MiB in all\n", historyJournals, historyBytes>>20)
	for _, live := range []int{usual, 10 * usual} {
		if err := b.crowd(live); err != nil {
			return err
		}
	}
	for _, agent := range b.agents[usual:] {
		agent.Kill()
	}
	return b.measureLargeJournal()
}

type bench struct {
	program string
	stage   *demo.Stage
	quiet   time.Duration
	agents  []*demo.Agent
}

func (b *bench) crowd(live int) error {
	more, err := b.stage.Crowd(live - len(b.agents))
	if err != nil {
		return err
	}
	b.agents = append(b.agents, more...)
	fmt.Printf("\n%d live sessions\n", live)
	w, err := b.watch("start to first list")
	if err != nil {
		return err
	}
	defer w.stop()
	return errors.Join(b.measureQuiet(w), b.measureChanges(w, "a change"), b.measureKills(w))
}

func (b *bench) watch(what string) (*watch, error) {
	began := time.Now()
	w, err := startWatch(b.program, b.stage)
	if err != nil {
		return nil, err
	}
	seen, err := w.await(b.agents[0].ID, monitor.Running)
	if err != nil {
		w.stop()
		return nil, err
	}
	report(what, "%s", milliseconds(seen.Sub(began)))
	return w, nil
}

func (b *bench) measureQuiet(w *watch) error {
	time.Sleep(2 * time.Second) // the last looks that follow a start
	before, err := w.cost()
	if err != nil {
		return err
	}
	time.Sleep(b.quiet)
	after, err := w.cost()
	cpu := time.Duration(float64(after.cpu-before.cpu) / b.quiet.Seconds())
	report("quiet: CPU", "%.3f ms/s, %.5f of the plugin's (goal 0.01: %s)",
		cpu.Seconds()*1000, float64(cpu)/float64(pluginCPU), verdict(cpu <= cpuGoal))
	read, started := after.read-before.read, after.childFaults != before.childFaults || after.children > 0
	report("quiet: bytes read", "%d (goal 0: %s)", read, verdict(read == 0))
	report("quiet: processes started", "%v (goal false: %s)", started, verdict(!started))
	report("quiet: resident", "%.1f MiB, of which %.1f MiB is not the program's file", float64(after.resident)/(1<<20), float64(after.anonymous)/(1<<20))
	return err
}

// measureChanges ends a turn and begins the next, in each of the first agents in turn.
func (b *bench) measureChanges(w *watch, what string) error {
	before, err := w.cost()
	if err != nil {
		return err
	}
	var delays []time.Duration
	for i := range changes / 2 {
		agent := b.agents[i%len(demo.Harnesses)]
		for _, change := range []struct {
			make func(string)
			to   monitor.State
		}{{agent.Finish, monitor.Waiting}, {agent.Prompt, monitor.Running}} {
			time.Sleep(5 * time.Millisecond)
			began := time.Now()
			change.make("Some words")
			seen, err := w.await(agent.ID, change.to)
			if err != nil {
				return err
			}
			delays = append(delays, seen.Sub(began))
		}
	}
	reportDelays(what, delays)
	after, err := w.cost()
	report("  each costs", "%s of CPU, %d bytes read", milliseconds((after.cpu-before.cpu)/changes), (after.read-before.read)/changes)
	return err
}

func (b *bench) measureKills(w *watch) error {
	var delays []time.Duration
	for i := range kills {
		agent, err := b.stage.Start(demo.Role{Harness: demo.Harnesses[i%len(demo.Harnesses)], Project: "doomed"})
		if err != nil {
			return err
		}
		agent.Prompt("Run the slow tests")
		if _, err := w.await(agent.ID, monitor.Running); err != nil {
			return err
		}
		began := time.Now()
		agent.Kill()
		seen, err := w.await(agent.ID, monitor.Failed)
		if err != nil {
			return err
		}
		delays = append(delays, seen.Sub(began))
	}
	reportDelays("a kill -9", delays)
	return nil
}

// measureLargeJournal changes sessions while the monitor is still reading one of them from its start.
func (b *bench) measureLargeJournal() error {
	fmt.Printf("\n%d live sessions, one with a journal of %d MiB\n", usual, largeJournal>>20)
	large, small := b.agents[0], b.agents[len(demo.Harnesses)]
	if err := errors.Join(grow(large, largeJournal), grow(small, 1<<20)); err != nil {
		return err
	}
	if err := b.measureTranscripts(large, small); err != nil {
		return err
	}
	w, err := b.watch("start to its state")
	if err != nil {
		return err
	}
	defer w.stop()
	return b.measureChanges(w, "a change, while it is read")
}

func (b *bench) measureTranscripts(large, small *demo.Agent) error {
	reader := harnesses.Monitor(b.stage.Options())
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	if err := reader.Run(ctx, func(monitor.Snapshot) { stop() }); err != nil {
		return err
	}
	report("its last transcript page", "%s; %s for a journal of 1 MiB", milliseconds(openTranscript(reader, large)), milliseconds(openTranscript(reader, small)))
	return nil
}

func openTranscript(reader *monitor.Monitor, agent *demo.Agent) time.Duration {
	var times []time.Duration
	for range 21 {
		began := time.Now()
		if _, err := reader.Transcript(context.Background(), monitor.Key{Harness: agent.Harness, ID: agent.ID}, monitor.PageRequest{}); err != nil {
			fmt.Fprintln(os.Stderr, "bench:", err)
		}
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	return times[len(times)/2]
}

func reportDelays(what string, delays []time.Duration) {
	slices.Sort(delays)
	median, p99 := delays[len(delays)/2], delays[(len(delays)*99-1)/100]
	report(what, "median %s, p99 %s, %.3f of the plugin's poll (goal 0.05: %s)",
		milliseconds(median), milliseconds(p99), float64(p99)/float64(pluginPoll), verdict(p99 <= latencyGoal))
}

func report(what, format string, values ...any) {
	fmt.Printf("  %-28s"+format+"\n", append([]any{what}, values...)...)
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}
