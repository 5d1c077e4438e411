// Package demo plays scripted agents in a scratch home. Each is a real process with the files that
// its harness would write, so the real monitor sees it. Demos, tests and benchmarks use it.
package demo

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"agentik/monitor"
	_ "agentik/monitor/database/sqlite" // for a monitor made from Options
)

// Stage is a scratch home and the agents in it. The agents end with the process that made it.
type Stage struct {
	Home string
	// Launch, if set, starts an agent's process in the stage's place, in a terminal say, and returns its pid.
	Launch func(*exec.Cmd) int

	mu     sync.Mutex // guards agents and serial
	agents []*Agent
	serial int
}

// NewStage makes a stage in home, which should be an empty scratch folder.
func NewStage(home string) *Stage { return &Stage{Home: home} }

// Environ returns the variables that point an Agentik process at the stage and hide all else from it.
// Give it these, with what it needs of the desktop, in place of the user's environment.
func (s *Stage) Environ() []string {
	return []string{"HOME=" + s.Home, monitor.ProcessRootVariable + "=" + strconv.Itoa(os.Getpid())}
}

// Options returns the options of a monitor that sees the stage and nothing else.
func (s *Stage) Options() monitor.Options {
	return monitor.Options{Home: s.Home, Getenv: func(name string) string {
		for _, variable := range s.Environ() {
			if value, found := strings.CutPrefix(variable, name+"="); found {
				return value
			}
		}
		return ""
	}}
}

// Close ends every agent, and returns what went wrong with any of them.
func (s *Stage) Close() error {
	s.mu.Lock()
	agents := s.agents
	s.agents = nil
	s.mu.Unlock()
	var faults []error
	for _, agent := range agents {
		agent.Kill()
		faults = append(faults, agent.Err())
	}
	return errors.Join(faults...)
}

// Role says what an agent is.
type Role struct {
	Harness monitor.Harness // one of Harnesses
	Project string
	Title   string
}

// Harnesses lists those that can be played.
var Harnesses = []monitor.Harness{monitor.Claude, monitor.OMP, monitor.Codex}

// Start starts an agent to which nothing has been said yet.
func (s *Stage) Start(role Role) (*Agent, error) {
	agent := s.newAgent(role)
	switch role.Harness {
	case monitor.Claude:
		agent.writer = &claudeWriter{Agent: agent}
	case monitor.OMP:
		agent.writer = &ompWriter{Agent: agent}
	case monitor.Codex:
		agent.writer = &codexWriter{Agent: agent}
	default:
		return nil, fmt.Errorf("no script for harness %q", role.Harness)
	}
	agent.check(os.MkdirAll(agent.Cwd, 0o700))
	agent.writer.open()
	s.mu.Lock()
	s.agents = append(s.agents, agent)
	s.mu.Unlock()
	return agent, agent.Err()
}

func (s *Stage) newAgent(role Role) *Agent {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.serial++
	// An odd multiplier spreads the serial, so that short prefixes of ids differ.
	const spread = 0x9e3779b1
	id := fmt.Sprintf("%08x-7c1e-4d52-9a60-%012x", uint32(s.serial)*spread, s.serial)
	return &Agent{Role: role, ID: id, Cwd: filepath.Join(s.Home, "src", role.Project), stage: s}
}

// Crowd starts n agents of all harnesses that are each in a tool call and write nothing more.
func (s *Stage) Crowd(n int) ([]*Agent, error) {
	projects := []string{"agentik", "website", "billing", "infra", "mobile", "search", "docs"}
	agents := make([]*Agent, n)
	for i := range agents {
		agent, err := s.Start(Role{Harnesses[i%len(Harnesses)], projects[i%len(projects)], "Chore " + strconv.Itoa(i+1)})
		if err != nil {
			return nil, err
		}
		agent.Prompt("Make the tests pass again")
		for _, name := range projects {
			agent.Run("Reading the sources", "cat "+name+"/main.go", strings.Repeat("package "+name+"\n", 80))
		}
		agent.Call("Running the tests", "go test ./...")
		if err := agent.Err(); err != nil {
			return nil, err
		}
		agents[i] = agent
	}
	return agents, nil
}

// spawn starts a process that is named after the harness, holds files open and does nothing.
// It is cat, waiting on a pipe that closes when we end.
func (a *Agent) spawn(name string, held ...string) {
	cat, err := exec.LookPath("cat")
	a.check(err)
	program := filepath.Join(a.stage.Home, ".local/libexec", name)
	a.check(os.MkdirAll(filepath.Dir(program), 0o700))
	if err := os.Symlink(cat, program); !errors.Is(err, os.ErrExist) {
		a.check(err)
	}
	command := &exec.Cmd{Path: program, Args: []string{"cat"}, Dir: a.Cwd, Env: []string{}}
	for _, path := range held {
		a.check(os.MkdirAll(filepath.Dir(path), 0o700))
		file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o600)
		a.check(err)
		defer file.Close()
		command.ExtraFiles = append(command.ExtraFiles, file)
	}
	if a.stage.Launch != nil {
		a.PID = a.stage.Launch(command)
		return
	}
	_, err = command.StdinPipe()
	a.check(err)
	if a.check(command.Start()); command.Process != nil {
		a.command, a.PID = command, command.Process.Pid
	}
}

func stamp() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }
