// Package monitortest holds what tests of the monitor and of its users share.
package monitortest

import (
	"slices"
	"sync"

	"agentik/internal/proc"
)

// Process is a made-up or captured process.
type Process struct {
	proc.Process
	Args  []string
	Cwd   string
	Stdin string
	Open  []string
	Ports []int
}

// Table is a proc.Table of the processes that a test puts in it. Its zero value is empty.
type Table struct {
	mu        sync.Mutex
	processes []Process
	onExit    map[*func()]int
}

// Start adds a process, or replaces the facts about one.
func (t *Table) Start(p Process) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.processes = append(slices.DeleteFunc(t.processes, func(old Process) bool { return old.PID == p.PID }), p)
}

// Kill removes a process.
func (t *Table) Kill(pid int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.processes = slices.DeleteFunc(t.processes, func(p Process) bool { return p.PID == pid })
	for exited, watched := range t.onExit {
		if watched == pid {
			delete(t.onExit, exited)
			(*exited)()
		}
	}
}

func (t *Table) where(match func(Process) bool) []proc.Process {
	t.mu.Lock()
	defer t.mu.Unlock()
	var found []proc.Process
	for _, p := range t.processes {
		if match(p) {
			found = append(found, p.Process)
		}
	}
	return found
}

func (t *Table) get(pid int) Process {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.processes, func(p Process) bool { return p.PID == pid }); i >= 0 {
		return t.processes[i]
	}
	return Process{}
}

// All implements proc.Table.
func (t *Table) All() []proc.Process { return t.where(func(Process) bool { return true }) }

// Process implements proc.Table.
func (t *Table) Process(pid int) (proc.Process, bool) {
	p := t.get(pid)
	return p.Process, p.PID != 0
}

// Children implements proc.Table.
func (t *Table) Children(pid int) []proc.Process {
	return t.where(func(p Process) bool { return p.Parent == pid })
}

// Args implements proc.Table.
func (t *Table) Args(pid int) []string { return t.get(pid).Args }

// Cwd implements proc.Table.
func (t *Table) Cwd(pid int) string { return t.get(pid).Cwd }

// Stdin implements proc.Table.
func (t *Table) Stdin(pid int) string { return t.get(pid).Stdin }

// OpenFiles implements proc.Table.
func (t *Table) OpenFiles(pid int) []string { return t.get(pid).Open }

// Ports implements proc.Table.
func (t *Table) Ports(pid int) []int { return t.get(pid).Ports }

// Namespace implements proc.Table.
func (*Table) Namespace() string { return "pid:[1]" }

// OnExit implements proc.Table.
func (t *Table) OnExit(p proc.Process, exited func()) (func(), error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.ContainsFunc(t.processes, func(living Process) bool { return living.PID == p.PID }) {
		exited()
		return func() {}, nil
	}
	if t.onExit == nil {
		t.onExit = map[*func()]int{}
	}
	t.onExit[&exited] = p.PID
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.onExit, &exited)
	}, nil
}
