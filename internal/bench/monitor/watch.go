package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentik/internal/demo"
	"agentik/internal/proc"
	"agentik/monitor"
)

// watch is a running `agentik sessions --watch --json`.
type watch struct {
	command *exec.Cmd
	lines   chan line
}

type line struct {
	text string
	at   time.Time
}

func startWatch(program string, stage *demo.Stage) (*watch, error) {
	command := exec.Command(program, "sessions", "--watch", "--json")
	command.Env, command.Stderr = append(stage.Environ(), "XDG_RUNTIME_DIR="+stage.Home), os.Stderr
	out, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	w := &watch{command, make(chan line, 64)}
	if err := command.Start(); err != nil {
		return nil, err
	}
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
	return w, nil
}

func (w *watch) stop() {
	_ = w.command.Process.Kill() // it may have ended
	for range w.lines {
	}
	_ = w.command.Wait() // it reports the kill
}

// await returns when the line arrived that first has a session in a state.
func (w *watch) await(id string, state monitor.State) (time.Time, error) {
	for deadline := time.After(20 * time.Second); ; {
		select {
		case l, open := <-w.lines:
			if !open {
				return time.Time{}, errors.New("agentik ended")
			}
			if start := strings.Index(l.text, `{"id":"`+id); start >= 0 && gjson.Get(l.text[start:], "state").Str == string(state) {
				return l.at, nil
			}
		case <-deadline:
			return time.Time{}, fmt.Errorf("session %s never became %s", id, state)
		}
	}
}

// cost is what the kernel has counted for the process so far.
type cost struct {
	cpu                 time.Duration
	read                int64
	resident, anonymous int64
	children            int
	childFaults         string // page faults of its ended children: it moves if there was any
}

func (w *watch) cost() (cost, error) {
	const kibibyte, childFaultsColumn = 1024, 8
	pid := w.command.Process.Pid
	dir := "/proc/" + strconv.Itoa(pid)
	var faults []error
	text := func(path string) string {
		content, err := os.ReadFile(path)
		faults = append(faults, err)
		return string(content)
	}
	after := func(text, label string) int64 {
		var n int64
		_, rest, _ := strings.Cut(text, label)
		_, err := fmt.Sscan(rest, &n)
		faults = append(faults, err)
		return n
	}
	status := text(dir + "/status")
	c := cost{
		read:      after(text(dir+"/io"), "rchar:"),
		resident:  after(status, "VmRSS:") * kibibyte,
		anonymous: after(status, "RssAnon:") * kibibyte,
		children:  len(proc.System{}.Children(pid)),
	}
	if _, columns, found := strings.Cut(text(dir+"/stat"), ") "); found {
		c.childFaults = strings.Fields(columns)[childFaultsColumn]
	}
	threads, _ := filepath.Glob(dir + "/task/*/schedstat")
	for _, path := range threads {
		c.cpu += time.Duration(after(text(path), ""))
	}
	return c, errors.Join(faults...)
}
