// This benchmark measures the pill, with 15 live sessions, beside Waybar and yambar on one headless sway.
package main

import (
	"os"
	"os/exec"
	"sync"
	"time"

	"agentik/internal/bench"
	"agentik/internal/e2e"
	"agentik/internal/swaytest"
)

const (
	sessions = 15
	warmUp   = 6 * time.Second
	window   = 15 * time.Second
	starts   = 9
)

func main() {
	if len(os.Args) == 2 {
		printLabels(os.Args[1])
		return
	}
	bench.Main(func(t swaytest.T, bin string) {
		swaytest.Need(t, "waybar", "yambar")
		d := e2e.NewDesk(t, bin)
		agents, err := d.Stage.Crowd(sessions)
		d.Check(err)
		for _, agent := range agents {
			agent.Say("## Plan\n\nA **bold** step, some `code` and a table.\n\n|a|b|\n|-|-|\n|1|2|\n\n```go\nfunc main() {}\n```")
		}
		waybarStart := startUp(t, d)
		running(d)
		toggle(t, d, waybarStart)
	})
}

// cost returns a program's CPU in ms/s and its mean resident memory.
func cost(process *e2e.Process) (cpu, resident float64) {
	pid := process.Process.Pid
	time.Sleep(warmUp)
	before, began := bench.CPU(pid), time.Now()
	const samples = 15
	for range samples {
		time.Sleep(window / samples)
		resident += bench.Resident(pid) / samples
	}
	return bench.Milliseconds(bench.CPU(pid)-before) / time.Since(began).Seconds(), resident
}

func running(d *e2e.Desk) {
	// All three run at once, so that whatever else the machine does touches them alike.
	yambar, waybar, app := d.Background(yambar(d)), d.Background(waybar(d)), d.Start()
	defer app.Kill()
	var yambarCPU, waybarCPU, waybarMemory float64
	var peers sync.WaitGroup
	peers.Go(func() { yambarCPU, _ = cost(yambar) })
	peers.Go(func() { waybarCPU, waybarMemory = cost(waybar) })
	cpu, resident := cost(app)
	peers.Wait()
	yambar.Kill()
	waybar.Kill()
	bench.Heading("The pill at 60 Hz, 15 live sessions")
	bench.Ratio("CPU", cpu, "ms/s", "yambar", yambarCPU, 0.5)
	bench.Ratio("CPU", cpu, "ms/s", "Waybar", waybarCPU, 0.25)
	bench.Ratio("resident memory", resident, "MiB", "Waybar", waybarMemory, 0.5)
	bench.Figure("of which not mapped from files", bench.Counter(app.Process.Pid, "status", "RssAnon")/1024, "MiB")

	for range 3 {
		d.Do("panel-open")
		d.WaitPanel()
		for _, key := range []string{"End", "Return", "Escape", "Right", "Right", "Right", "Right", "Right", "Right"} {
			d.Key(key)
			time.Sleep(100 * time.Millisecond)
		}
		d.Do("panel-close")
	}
	_, resident = cost(app)
	bench.Ratio("resident memory after every tab has been used", resident, "MiB", "Waybar", waybarMemory, 0.5)
}

// tapped starts a program and returns when it has drawn its first frame.
func tapped(t swaytest.T, d *e2e.Desk, cmd *exec.Cmd) (*e2e.Process, *tap, time.Duration) {
	wire := newTap(t, d.Socket)
	cmd.Env = append(cmd.Env, "WAYLAND_DISPLAY="+wire.socket)
	began := time.Now()
	process := d.Background(cmd)
	select {
	case drawn := <-wire.layerFrames:
		return process, wire, drawn.Sub(began)
	case <-process.Exited:
		t.Fatalf("%s drew nothing: %s", cmd.Path, process.Said())
		return nil, nil, 0
	}
}

func frameRate(wire *tap) float64 {
	const length = 3 * time.Second
	time.Sleep(time.Second)
	before := wire.frames.Load()
	time.Sleep(length)
	return float64(wire.frames.Load()-before) / length.Seconds()
}

func startUp(t swaytest.T, d *e2e.Desk) (waybarStart float64) {
	bench.Heading("Start-up and frame rate")
	measure := func(name string, program func() *exec.Cmd) float64 {
		var times []time.Duration
		for run := range starts {
			process, wire, took := tapped(t, d, program())
			if times = append(times, took); run == starts-1 {
				bench.Figure(name+" draws", frameRate(wire), "frames/s")
			}
			process.Kill()
		}
		return bench.Percentile(times, 0.5)
	}
	measure("yambar", func() *exec.Cmd { return yambar(d) })
	waybarStart = measure("Waybar", func() *exec.Cmd { return waybar(d) })
	ours := measure("Agentik", func() *exec.Cmd { return d.Agentik() })
	bench.Ratio("start to first frame, median", ours, "ms", "Waybar", waybarStart, 0.5)
	return waybarStart
}

func toggle(t swaytest.T, d *e2e.Desk, waybarStart float64) {
	d.Configure("reduce_motion = true\n")
	app, wire, _ := tapped(t, d, d.Agentik())
	defer app.Kill()
	var times []time.Duration
	for range starts {
		time.Sleep(time.Second) // until the last opening's memory has been given back
		select {
		case <-wire.cardFrames:
		default:
		}
		began := time.Now()
		d.Do("panel-toggle")
		times = append(times, (<-wire.cardFrames).Sub(began))
		d.Do("panel-toggle")
	}
	bench.Heading("The panel, and Reduce motion")
	bench.Ratio("panel-toggle to first frame, median", bench.Percentile(times, 0.5), "ms", "Waybar's start", waybarStart, 0.5)
	bench.Figure("with the panel closed, Agentik draws", frameRate(wire), "frames/s")
	cpu, _ := cost(app)
	const pluginCPU = 71 // ms/s, which cannot be measured here: the plugin needs Noctalia
	bench.Ratio("CPU", cpu, "ms/s", "the Noctalia plugin's recorded figure", pluginCPU, 0.01)
}
