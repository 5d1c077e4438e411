// Soak puts one Agentik through a month's worth of events in a few minutes, and fails if its memory,
// goroutines, descriptors or watches grow.
package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"agentik/internal/bench"
	"agentik/internal/demo"
	"agentik/internal/e2e"
	"agentik/internal/swaytest"
	"agentik/shell/state"
)

const (
	rounds           = 10
	sessionsPerRound = 300
	openingsPerRound = 100
)

type usage struct {
	memory               float64 // MiB that are the process's own
	descriptors, watches int
}

func main() {
	bench.Main(func(t swaytest.T, bin string) {
		d := e2e.NewDesk(t, bin)
		_, err := d.Stage.Crowd(15)
		d.Check(err)
		fresh := d.Start()
		round(d, fresh, 0)
		measure(fresh)
		goroutinesAtFirst := countGoroutines(d, fresh)

		app := d.Start()
		var first, last usage
		for i := 1; i <= rounds; i++ {
			round(d, app, i)
			if last = measure(app); i == 2 {
				first = last
			}
			fmt.Printf("round %2d: %.1f MiB of its own, %d descriptors, %d watches\n", i, last.memory, last.descriptors, last.watches)
		}
		goroutines := countGoroutines(d, app)
		fmt.Printf("goroutines: %d after one round, %d after %d\n", goroutinesAtFirst, goroutines, rounds)
		if last.memory > first.memory*1.3 || last.descriptors > first.descriptors+2 || last.watches > first.watches+2 || goroutines > goroutinesAtFirst+2 {
			t.Fatalf("something grows: from %+v to %+v", first, last)
		}
	})
}

func round(d *e2e.Desk, app *e2e.Process, number int) {
	for i := range sessionsPerRound {
		agent := d.Agent(demo.Harnesses[i%len(demo.Harnesses)], fmt.Sprint("project", i%20))
		agent.Run("Checking", "make test", "ok")
		agent.Say("Half way.")
		time.Sleep(5 * time.Millisecond)
		if i%2 == 0 {
			agent.Finish("Done. 完了")
		}
		time.Sleep(5 * time.Millisecond)
		agent.Kill()
	}
	for i := range openingsPerRound {
		d.Do("panel-open", string(state.Tabs[i%len(state.Tabs)]))
		if i%len(state.Tabs) == 0 {
			d.WaitPanel()
			d.Key("End", "Return")
		}
		time.Sleep(20 * time.Millisecond)
		d.Do("panel-close")
	}
	for _, scale := range []string{"2", "1"} {
		d.Msg("output", swaytest.Output, "scale", scale)
		d.Configure(fmt.Sprintf("notify_cooldown = %d%s\n[harness.pi]\nenabled = %v\n", number+1, scale, scale == "1"))
		time.Sleep(200 * time.Millisecond)
	}
	d.Check(app.Process.Signal(syscall.SIGSTOP)) // as in a suspend
	d.Agent(demo.Harnesses[0], "asleep").Kill()
	time.Sleep(time.Second)
	d.Check(app.Process.Signal(syscall.SIGCONT))
	d.Wait("only the lasting sessions to be live", func() bool {
		live := 0
		for _, session := range d.Sessions().Sessions {
			if session.State.Live() {
				live++
			}
		}
		return live == 15
	})
}

func measure(app *e2e.Process) usage {
	time.Sleep(3 * time.Second) // until memory has been given back
	pid := app.Process.Pid
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", pid))
	return usage{bench.Counter(pid, "status", "RssAnon") / 1024, len(descriptors), bench.Watches(pid)}
}

// countGoroutines ends the process, which is the only way to ask.
func countGoroutines(d *e2e.Desk, app *e2e.Process) int {
	d.Check(app.Process.Signal(syscall.SIGQUIT))
	<-app.Exited
	return strings.Count(app.Said(), "\ncreated by ") - strings.Count(app.Said(), "\ncreated by runtime.")
}
