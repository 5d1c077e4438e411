package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"agentik/internal/bench"
	"agentik/internal/swaytest"
)

// rig runs programs on one history, with their own files kept apart from it.
type rig struct {
	t              swaytest.T
	bin, home, own string
}

func newRig(t swaytest.T, bin, home string) rig { return rig{t, bin, home, bench.Scratch(t)} }

func (r rig) command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(program, arguments...)
	command.Env = []string{"HOME=" + r.home, "PATH=" + os.Getenv("PATH"), "TOKSCALE_PRICING_CACHE_ONLY=1", "DO_NOT_TRACK=1"}
	for _, kind := range []string{"CONFIG", "STATE", "CACHE"} {
		command.Env = append(command.Env, "XDG_"+kind+"_HOME="+filepath.Join(r.own, kind))
	}
	return command
}

func (r rig) agentik(arguments ...string) func() *exec.Cmd {
	return func() *exec.Cmd { return r.command(filepath.Join(r.bin, "agentik"), arguments...) }
}

// forget removes every index.
func (r rig) forget() { bench.Check(r.t, os.RemoveAll(r.own)) }

type run struct {
	wall, cpu float64 // milliseconds
	peak      float64 // MiB
	printed   []byte
}

// measure returns the median of some runs, each after prepare.
func (r rig) measure(prepare func(), program func() *exec.Cmd) run {
	runs := make([]run, 5)
	syscall.Sync() // or the history's own write-back is measured
	for i := range runs {
		if prepare != nil {
			prepare()
		}
		runs[i] = r.once(program())
	}
	slices.SortFunc(runs, func(a, b run) int { return int(1000 * (a.wall - b.wall)) })
	return runs[len(runs)/2]
}

func (r rig) once(command *exec.Cmd) run {
	// A child's peak starts from that of the process that started it, so ours is reset first.
	debug.FreeOSMemory()
	bench.Check(r.t, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	var printed, said bytes.Buffer
	command.Stdout, command.Stderr = &printed, &said
	began := time.Now()
	if err := command.Run(); err != nil {
		r.t.Fatalf("%s: %v\n%s", strings.Join(command.Args, " "), err, said.String())
	}
	wall, ended := time.Since(began), command.ProcessState
	peak := float64(ended.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	return run{bench.Milliseconds(wall), bench.Milliseconds(ended.UserTime() + ended.SystemTime()), peak, printed.Bytes()}
}
