package acp

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"agentik/internal/plain"
	"agentik/internal/proc"
)

// Command says how an agent is started.
type Command struct {
	Argv []string
	Env  []string
	Dir  string
}

const (
	gentleWait = 2 * time.Second // from closing its input to SIGTERM
	exitWait   = time.Second     // from SIGTERM to SIGKILL, and for its last output
)

// guarded runs its arguments beside a guard in the same process group. The guard waits on a pipe
// that only Agentik holds, so even a killed Agentik takes the group with it.
// It gets none of the agent's keys, which the agent's commands could read in /proc.
const guarded = `/usr/bin/env -i PATH="$PATH" /bin/sh -c \
	'trap "" TERM; read _; sleep 2; kill -TERM 0; sleep 1; kill -KILL 0' <&3 >/dev/null 2>&1 3<&- &
exec "$@" 3<&-`

type process struct {
	command  *exec.Cmd
	input    *input
	output   *os.File
	lifeline *os.File
	errors   *tail
	exited   chan struct{}

	mu    sync.Mutex // guards known
	known []proc.Process
}

func start(command Command, log io.Writer) (*process, error) {
	theirInput, ourInput, inputErr := os.Pipe()
	ourOutput, theirOutput, outputErr := os.Pipe()
	guardEnd, lifeline, guardErr := os.Pipe()
	defer closeAll(theirInput, theirOutput, guardEnd)
	p := &process{
		command:  exec.Command("/bin/sh", append([]string{"-c", guarded, "agentik"}, command.Argv...)...),
		input:    &input{file: ourInput},
		output:   ourOutput,
		lifeline: lifeline,
		errors:   &tail{},
		exited:   make(chan struct{}),
	}
	p.command.Dir, p.command.Env = command.Dir, command.Env
	p.command.Stdin, p.command.Stdout, p.command.Stderr = theirInput, theirOutput, io.MultiWriter(p.errors, log)
	p.command.ExtraFiles = []*os.File{guardEnd}
	p.command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // no terminal to read from, no Ctrl+C but ours
	p.command.WaitDelay = exitWait / 4
	err := errors.Join(inputErr, outputErr, guardErr)
	if err == nil {
		err = p.command.Start()
	}
	if err != nil {
		closeAll(ourInput, ourOutput, lifeline)
		return nil, fmt.Errorf("could not be started: %w", err)
	}
	go func() {
		_ = p.command.Wait()                                   // fate reads the outcome
		_ = p.output.SetReadDeadline(time.Now().Add(exitWait)) // a child may hold the pipe open
		close(p.exited)
	}()
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// tree also remembers the descendants, since those in groups of their own outlive a signal to ours.
func (p *process) tree() []int {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.known = slices.DeleteFunc(p.known, func(old proc.Process) bool { return !lives(old) })
	if !p.waitExit(0) {
		for _, found := range proc.Descendants(proc.System{}, p.command.Process.Pid) {
			if !slices.ContainsFunc(p.known, func(old proc.Process) bool { return old.PID == found.PID }) {
				p.known = append(p.known, found)
			}
		}
	}
	pids := []int{p.command.Process.Pid}
	for _, descendant := range p.known {
		pids = append(pids, descendant.PID)
	}
	return pids
}

func lives(old proc.Process) bool {
	now, alive := proc.System{}.Process(old.PID)
	return alive && now.Ticks == old.Ticks
}

func (p *process) end() {
	p.tree()
	group := -p.command.Process.Pid // the guard keeps this number from being used again
	p.input.file.Close()
	if !p.waitExit(gentleWait) {
		_ = syscall.Kill(group, syscall.SIGTERM)
		p.waitExit(exitWait)
	}
	survivors := p.tree()[1:]
	_ = syscall.Kill(group, syscall.SIGKILL)
	for _, pid := range survivors {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	<-p.exited
	closeAll(p.lifeline, p.output)
}

func (p *process) waitExit(limit time.Duration) bool {
	select {
	case <-p.exited:
	case <-time.After(limit):
	}
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// fate says why the output has ended.
func (p *process) fate() string {
	if !p.waitExit(exitWait) {
		return "closed its output"
	}
	if status, ok := p.command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return fmt.Sprintf("was ended by signal %d (%v)", int(status.Signal()), status.Signal())
	}
	return fmt.Sprintf("exited with status %d", p.command.ProcessState.ExitCode())
}

// input is the agent's standard input.
type input struct {
	file   *os.File
	broken atomic.Bool
}

func (in *input) Write(message []byte) (int, error) {
	n, err := in.file.Write(message)
	if err != nil {
		in.broken.Store(true)
	}
	return n, err
}

// abandon fails the write that is under way, and all later ones.
func (in *input) abandon() {
	in.broken.Store(true)
	_ = in.file.SetWriteDeadline(time.Now())
}

// tail keeps the end of the agent's standard error.
type tail struct {
	mu   sync.Mutex // guards kept
	kept []byte
}

func (t *tail) Write(text []byte) (int, error) {
	const size = 4096
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, text[max(0, len(text)-size):]...)
	t.kept = t.kept[max(0, len(t.kept)-size):]
	return len(text), nil
}

// last returns the final lines, without those of a stack trace.
func (t *tail) last() string {
	const lines = 4
	t.mu.Lock()
	defer t.mu.Unlock()
	var said []string
	for line := range strings.Lines(string(t.kept)) {
		if line = plain.Line(line, 160); line != "" && !strings.HasPrefix(line, "at ") {
			said = append(said, line)
		}
	}
	return strings.Join(said[max(0, len(said)-lines):], " ")
}
