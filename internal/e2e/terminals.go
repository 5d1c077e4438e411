package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"agentik/compositor"
	"agentik/compositor/sway"
	"agentik/internal/demo"
	"agentik/internal/loginenv"
	"agentik/internal/proc"
	"agentik/internal/swaytest"
	"agentik/monitor"
)

// AgentIn starts a scripted agent that is in a turn. Its process is a script, which run must start.
func (d *Desk) AgentIn(harness monitor.Harness, project string, run func(script string)) *demo.Agent {
	d.t.Helper()
	defer func() { d.Stage.Launch = nil }()
	d.Stage.Launch = func(command *exec.Cmd) (pid int) {
		folder, err := os.MkdirTemp(d.Stage.Home, "launch")
		d.Check(err)
		var held string
		for i, file := range command.ExtraFiles {
			held += fmt.Sprintf(" %d<'%s'", 3+i, file.Name())
		}
		run(d.Write(filepath.Base(folder)+"/agent",
			fmt.Sprintf("#!/bin/sh\ncd '%s' && echo $$ >'%s/pid' && exec '%s'%s\n", command.Dir, folder, command.Path, held)))
		d.Wait("the agent's process", func() bool {
			written, _ := os.ReadFile(filepath.Join(folder, "pid"))
			pid, _ = strconv.Atoi(strings.TrimSpace(string(written)))
			process, _ := proc.System{}.Process(pid)
			return process.Comm == filepath.Base(command.Path)
		})
		return pid
	}
	return d.Agent(harness, project)
}

// Windows lists sway's windows.
func (d *Desk) Windows() []compositor.Window {
	d.t.Helper()
	windows, err := sway.Compositor{Socket: loginenv.Env(d.Env).Value("SWAYSOCK")}.Windows(context.Background())
	d.Check(err)
	return windows
}

// Window runs a program that opens a window, and returns that window once it has the focus.
func (d *Desk) Window(program string, args ...string) (opened compositor.WindowID) {
	d.t.Helper()
	swaytest.Need(d.t, program)
	before := len(d.Windows())
	d.Background(d.Program(program, args...))
	d.Wait("a window of "+program, func() bool {
		windows := d.Windows()
		opened = compositor.Focused(windows)
		return len(windows) > before
	})
	return opened
}

// AgentInFoot starts an agent in a window of its own.
func (d *Desk) AgentInFoot(harness monitor.Harness, project string) (agent *demo.Agent, window compositor.WindowID) {
	d.t.Helper()
	agent = d.AgentIn(harness, project, func(script string) { window = d.Window("foot", script) })
	return agent, window
}

// Tmux is a private tmux server.
type Tmux struct {
	desk   *Desk
	socket string
}

// Tmux starts a server with no sessions. It stays in the foreground, and so among the desk's processes.
func (d *Desk) Tmux() Tmux {
	swaytest.Need(d.t, "tmux")
	server := Tmux{d, filepath.Join(d.Stage.Home, "tmux socket")}
	d.Background(d.Program("tmux", "-u", "-S", server.socket, "-f", os.DevNull, "-D"))
	d.Wait("tmux", func() bool { return d.Program("tmux", "-N", "-S", server.socket, "list-commands").Run() == nil })
	return server
}

// Do runs a tmux command and returns what it printed.
func (t Tmux) Do(args ...string) string {
	t.desk.t.Helper()
	said, err := t.desk.Program("tmux", append([]string{"-u", "-S", t.socket}, args...)...).CombinedOutput()
	if err != nil {
		t.desk.t.Fatalf("tmux %v: %v\n%s", args, err, said)
	}
	return strings.TrimSpace(string(said))
}

// Agent starts an agent in the pane that a tmux command makes.
func (t Tmux) Agent(harness monitor.Harness, project string, command ...string) *demo.Agent {
	return t.desk.AgentIn(harness, project, func(script string) { t.Do(append(command, script, "-")...) })
}

// Attach shows a session in a new window.
func (t Tmux) Attach(session string) compositor.WindowID {
	window := t.desk.Window("foot", "tmux", "-u", "-S", t.socket, "attach", "-t", session)
	t.desk.Wait("the tmux client", func() bool { return t.Do("list-clients", "-t", session) != "" })
	return window
}

// Shown is the pid in the pane that the one client shows.
func (t Tmux) Shown() int {
	pid, _ := strconv.Atoi(t.Do("list-clients", "-F", "#{pane_pid}"))
	return pid
}
