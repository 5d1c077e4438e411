// Package e2e runs the real binary on a private headless sway, among scripted agents in a
// scratch home. Its tests drive Agentik as a user would, and the benchmarks share its Desk.
package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"agentik/internal/demo"
	"agentik/internal/swaytest"
	"agentik/monitor"
)

// Build compiles commands, such as "agentik/cmd/agentik", into dir as they are released.
func Build(dir string, packages ...string) error {
	build := exec.Command("go", append([]string{"build", "-o", dir + "/"}, packages...)...)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if said, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build %v: %w\n%s", packages, err, said)
	}
	return nil
}

// Desk is one user's session. Programs run as the caller's user, like the stage's agents.
type Desk struct {
	*swaytest.Sway
	Stage *demo.Stage
	// Env is the whole environment of Agentik. Later entries win.
	Env []string

	t   swaytest.T
	bin string
}

// NewDesk starts sway, with any extra configuration, for the programs in bin.
func NewDesk(t swaytest.T, bin string, config ...string) *Desk {
	sway := swaytest.Start(t, config...)
	d := NewTerminal(t, bin)
	d.Sway = sway
	for _, variable := range sway.Env() {
		if strings.HasPrefix(variable, "SWAYSOCK=") {
			d.Env = append(d.Env, variable)
		}
	}
	d.Env = append(d.Env, "WAYLAND_DISPLAY="+sway.Socket)
	return d
}

// NewTerminal is a desk with no compositor.
func NewTerminal(t swaytest.T, bin string) *Desk {
	home, err := os.MkdirTemp("", "desk") // short, for the sake of socket paths
	d := &Desk{Stage: demo.NewStage(home), t: t, bin: bin}
	d.Check(err)
	t.Cleanup(func() {
		err := d.Stage.Close()
		os.RemoveAll(home)
		d.Check(err)
	})
	d.Env = append(d.Stage.Environ(), "XDG_RUNTIME_DIR="+home, "PATH="+bin+":/usr/bin:/bin", "LANG=C.UTF-8",
		"SHELL=/bin/sh", "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(home, "bus"))
	return d
}

// Check fails the test on an error.
func (d *Desk) Check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatalf("%v", err)
	}
}

// Program prepares a program to run with the desk's environment.
func (d *Desk) Program(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Dir = d.Env, d.Stage.Home
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}

// Agentik prepares a run of the binary.
func (d *Desk) Agentik(args ...string) *exec.Cmd {
	return d.Program(filepath.Join(d.bin, "agentik"), args...)
}

// Do runs a subcommand that must succeed, and returns its standard output.
func (d *Desk) Do(args ...string) string {
	d.t.Helper()
	cmd, messages := d.Agentik(args...), new(bytes.Buffer)
	cmd.Stderr = messages
	printed, err := cmd.Output()
	if err != nil {
		d.t.Fatalf("agentik %v: %v\n%s", args, err, messages)
	}
	return string(printed)
}

// Sessions is what `agentik sessions --json` prints.
func (d *Desk) Sessions() (snapshot monitor.Snapshot) {
	d.t.Helper()
	d.Check(json.Unmarshal([]byte(d.Do("sessions", "--json")), &snapshot))
	return snapshot
}

// Write puts a file in the home folder and returns its path.
func (d *Desk) Write(name, text string) string {
	d.t.Helper()
	path := filepath.Join(d.Stage.Home, name)
	d.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	d.Check(os.WriteFile(path, []byte(text), 0o700))
	return path
}

// Configure replaces the settings file.
func (d *Desk) Configure(text string) string { return d.Write(".config/agentik/config.toml", text) }

// Agent starts a scripted agent that is in a turn.
func (d *Desk) Agent(harness monitor.Harness, project string) *demo.Agent {
	d.t.Helper()
	agent, err := d.Stage.Start(demo.Role{Harness: harness, Project: project})
	d.Check(err)
	agent.Prompt("Work on " + project)
	return agent
}

// Process is a program that runs in the background until the test ends.
type Process struct {
	*exec.Cmd
	// Exited is closed when it has; Err then says how.
	Exited chan struct{}
	Err    error

	mutex  sync.Mutex // guards output
	output bytes.Buffer
}

// Background starts a program. What it prints is kept, unless the caller has sent that elsewhere.
func (d *Desk) Background(cmd *exec.Cmd) *Process {
	d.t.Helper()
	p := &Process{Cmd: cmd, Exited: make(chan struct{})}
	if cmd.Stdout == nil {
		cmd.Stdout = p
	}
	if cmd.Stderr == nil {
		cmd.Stderr = p
	}
	cmd.WaitDelay = 200 * time.Millisecond // a child in a session of its own may hold the pipes
	d.Check(cmd.Start())
	go func() {
		p.Err = cmd.Wait()
		close(p.Exited)
	}()
	d.t.Cleanup(p.Kill)
	return p
}

// Kill ends the process and its group as a crash would.
func (p *Process) Kill() {
	select {
	case <-p.Exited:
	default:
		_ = syscall.Kill(-p.Process.Pid, syscall.SIGKILL) // it may have just ended
		<-p.Exited
	}
}

func (p *Process) Write(text []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.output.Write(text)
}

// Said is what the process has printed so far.
func (p *Process) Said() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.output.String()
}

// Start runs the app and returns once it answers on its socket.
func (d *Desk) Start(args ...string) *Process {
	d.t.Helper()
	app := d.Background(d.Agentik(args...))
	d.Wait("Agentik to answer", func() bool {
		said, err := d.Agentik("panel-close").CombinedOutput()
		return err == nil && len(said) == 0
	})
	return app
}
