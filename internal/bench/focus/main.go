// This benchmark times `agentik focus` beside a bare swaymsg, and measures what quiet machines cost.
package main

import (
	"fmt"
	"os/exec"
	"strings"
	"time"

	"agentik/compositor"
	"agentik/internal/bench"
	"agentik/internal/e2e"
	"agentik/internal/proc"
	"agentik/internal/swaytest"
	"agentik/monitor"
)

const (
	runs        = 41
	hosts       = 20
	settle      = 4 * time.Second
	quietWindow = 10 * time.Second
)

func main() {
	bench.Main(func(t swaytest.T, bin string) {
		jumps(t, bin)
		quietHosts(t, bin)
	})
}

func jumps(t swaytest.T, bin string) {
	d := e2e.NewDesk(t, bin)
	d.Configure("reduce_motion = true\n")
	direct, window := d.AgentInFoot(monitor.Claude, "shop")
	tmux := d.Tmux()
	inPane := tmux.Agent(monitor.Claude, "shop", "new-session", "-d", "-s", "work")
	tmux.Attach("work")
	away := d.Window("foot", "cat")
	swaymsg := func(id compositor.WindowID) *exec.Cmd { return d.Program("swaymsg", "[con_id="+string(id)+"] focus") }

	// Runs alternate, so that both sides meet the same load.
	compare := func(args ...string) (ours, bare float64) {
		var samples [2][]time.Duration
		for range runs {
			for side, cmd := range []*exec.Cmd{d.Agentik(args...), swaymsg(window)} {
				d.Check(swaymsg(away).Run())
				time.Sleep(20 * time.Millisecond) // for sway to repaint
				began := time.Now()
				d.Check(cmd.Run())
				samples[side] = append(samples[side], time.Since(began))
			}
		}
		return bench.Percentile(samples[0], 0.5), bench.Percentile(samples[1], 0.5)
	}
	sessions := 2
	for _, wanted := range []int{15, 150} {
		_, err := d.Stage.Crowd(wanted - sessions)
		d.Check(err)
		sessions = wanted
		bench.Heading(fmt.Sprintf("agentik focus, %d live sessions, median", sessions))
		ours, bare := compare("focus", direct.ID)
		bench.Ratio("a window, without the pill", ours, "ms", "swaymsg", bare, 5)
		app := d.Start()
		d.Wait("every session", func() bool { return len(d.Sessions().Sessions) == sessions })
		ours, bare = compare("focus", direct.ID)
		bench.Ratio("a window", ours, "ms", "swaymsg", bare, 5)
		ours, bare = compare("focus", inPane.ID)
		bench.Ratio("a tmux pane", ours, "ms", "swaymsg", bare, 5)
		ours, _ = compare("panel-close")
		bench.Figure("of which starting agentik and one empty call", ours, "ms")
		app.Kill()
	}
}

func quietHosts(t swaytest.T, bin string) {
	d, far := e2e.NewDesk(t, bin), e2e.NewTerminal(t, bin)
	d.ServeSSH(far)()
	far.Agent(monitor.Claude, "build")
	// A process started for tmux would show among the reads, which include those of children.
	tmux := d.Tmux()
	tmux.Agent(monitor.OMP, "shop", "new-session", "-d", "-s", "work")
	tmux.Attach("work")
	config := "reduce_motion = true\n"
	for _, count := range []int{0, hosts} {
		var remotes strings.Builder
		for i := range count {
			fmt.Fprintf(&remotes, "[[remote]]\nhost = \"build%d\"\n", i)
		}
		d.Configure(config + remotes.String())
		app := d.Start()
		d.Wait("every host", func() bool { return len(d.Sessions().Sessions) == 1+count })
		time.Sleep(settle)
		pid := app.Process.Pid
		cpu, links, reads := bench.CPU(pid), linksCPU(pid), bench.Counter(pid, "io", "syscr")
		time.Sleep(quietWindow)
		bench.Heading(fmt.Sprintf("At rest with Reduce motion, %d quiet hosts", count))
		bench.Figure("CPU", bench.Milliseconds(bench.CPU(pid)-cpu)/quietWindow.Seconds(), "ms/s")
		bench.Figure("reads", (bench.Counter(pid, "io", "syscr")-reads)/quietWindow.Seconds(), "a second")
		bench.Figure("CPU of the ssh processes", bench.Milliseconds(linksCPU(pid)-links)/quietWindow.Seconds(), "ms/s")
		bench.Figure("resident memory, without those", bench.Resident(pid), "MiB")
		app.Kill()
	}
}

func linksCPU(app int) (total time.Duration) {
	for _, link := range proc.Descendants(proc.System{}, app) {
		total += bench.CPU(link.PID)
	}
	return total
}
