package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentik/internal/bench"
	"agentik/internal/demo"
	"agentik/internal/proc"
	"agentik/internal/swaytest"
	"agentik/monitor"
)

// watch is a running `agentik sessions --watch --json`.
type watch struct {
	t       swaytest.T
	command *exec.Cmd
	lines   chan line
}

type line struct {
	text string
	at   time.Time
}

func startWatch(t swaytest.T, program string, stage *demo.Stage) *watch {
	command := exec.Command(program, "sessions", "--watch", "--json")
	command.Env, command.Stderr = append(stage.Environ(), "XDG_RUNTIME_DIR="+stage.Home), os.Stderr
	out, err := command.StdoutPipe()
	bench.Check(t, err)
	w := &watch{t, command, make(chan line, 64)}
	bench.Check(t, command.Start())
	go func() {
		defer close(w.lines)
		for reader := bufio.NewReaderSize(out, 1<<16); ; {
			text, err := reader.ReadString('\n')
			if err != nil {
				return
			}
			w.lines <- line{text, time.Now()}
		}
	}()
	return w
}

func (w *watch) stop() {
	_ = w.command.Process.Kill() // it may have ended
	for range w.lines {
	}
	_ = w.command.Wait() // it reports the kill
}

// await returns when the line arrived that first has a session in a state.
func (w *watch) await(id string, state monitor.State) time.Time {
	for deadline := time.After(20 * time.Second); ; {
		select {
		case l, open := <-w.lines:
			if !open {
				w.t.Fatalf("agentik ended")
			}
			if start := strings.Index(l.text, `{"id":"`+id); start >= 0 && gjson.Get(l.text[start:], "state").Str == string(state) {
				return l.at
			}
		case <-deadline:
			w.t.Fatalf("session %s never became %s", id, state)
		}
	}
}

// cost is what the kernel has counted for the process so far.
type cost struct {
	cpu         time.Duration
	read        float64
	children    int
	childFaults string // page faults of its ended children: it moves if there was any
}

func (w *watch) cost() cost {
	const childFaultsColumn = 8
	pid := w.command.Process.Pid
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	bench.Check(w.t, err)
	_, columns, _ := strings.Cut(string(stat), ") ")
	return cost{bench.CPU(pid), bench.Counter(pid, "io", "rchar"), len(proc.System{}.Children(pid)), strings.Fields(columns)[childFaultsColumn]}
}
