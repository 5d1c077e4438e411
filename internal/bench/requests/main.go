// This benchmark times `send status` and the hook against an empty Go program, and the panel under a flood of requests.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"agentik/chat/desk"
	"agentik/internal/bench"
	"agentik/internal/e2e"
	"agentik/internal/swaytest"
	"agentik/shell/state"
)

const (
	runs        = 100
	goal        = 8
	quietWindow = 5 * time.Second
)

func main() {
	bench.Main(func(t swaytest.T, bin string) {
		bench.Check(t, os.Setenv("XDG_CACHE_HOME", bench.Scratch(t)))
		commands(t, bin)
		frames(t)
	}, "agentik/internal/bench/requests/empty")
}

func commands(t swaytest.T, bin string) {
	d := e2e.NewDesk(t, bin)
	d.Configure("reduce_motion = true\n")
	_, err := d.Stage.Crowd(15)
	d.Check(err)
	// Runs alternate, so that both sides meet the same load.
	compare := func(what, input string, args ...string) {
		var samples [2][]time.Duration
		for range runs {
			for side, cmd := range []*exec.Cmd{d.Agentik(args...), d.Program(filepath.Join(bin, "empty"))} {
				cmd.Stdin = strings.NewReader(input)
				began := time.Now()
				d.Check(cmd.Run())
				samples[side] = append(samples[side], time.Since(began))
			}
		}
		bench.Ratio(what, bench.Percentile(samples[0], 0.5), "ms", "an empty Go program", bench.Percentile(samples[1], 0.5), goal)
	}
	const prompt = `{"hook_event_name":"PermissionRequest","session_id":"a","cwd":"/src","tool_name":"Bash","tool_input":{"command":"make"}}`
	bench.Heading("Statuses and requests, 15 live sessions, median")
	compare("the hook, with no Agentik running", prompt, "hook", "claude-permission-request")
	app := d.Start()
	d.Wait("every session", func() bool { return len(d.Sessions().Sessions) == 15 })
	compare("send status", "", "send", "status", "Running the tests")

	pid := app.Process.Pid
	rest := func(when string) {
		time.Sleep(state.ExpandFor + 2*time.Second)
		cpu := bench.CPU(pid)
		time.Sleep(quietWindow)
		bench.Figure("CPU "+when, bench.Milliseconds(bench.CPU(pid)-cpu)/quietWindow.Seconds(), "ms/s")
		bench.Figure("resident memory "+when, bench.Resident(pid), "MiB")
	}
	rest("with a status showing")
	withdraw := flood(t, desk.Client{Dir: filepath.Join(d.Stage.Home, "agentik")}, desk.MaxRequests)
	when := fmt.Sprintf("with %d requests pending", desk.MaxRequests)
	compare("send status "+when, "", "send", "status", "Running the tests")
	rest(when)
	withdraw()
	rest("after they have gone")
}
