// Package proc reads this user's processes. It never reads a process's environment or memory.
package proc

import (
	"path/filepath"
	"strings"
	"time"
)

// Process is one living process of this user. PID and Ticks together are never reused within a boot.
type Process struct {
	PID     int
	Parent  int
	Comm    string
	Ticks   uint64 // the start time since boot, as the kernel counts it
	Started time.Time
}

// clockSlack covers the coarse clocks behind start times and file times.
const clockSlack = 50 * time.Millisecond

// AliveAt reports whether the process had started by t, and so could have done what happened then.
func (p Process) AliveAt(t time.Time) bool { return !t.Before(p.Started.Add(-clockSlack)) }

// Table is the seam through which the monitor sees processes. Reads of a process that
// has gone return zero values: that is an answer, not a fault.
type Table interface {
	// All lists the living processes.
	All() []Process
	// Process returns one, unless it is gone, a zombie or another user's.
	Process(pid int) (Process, bool)
	Children(pid int) []Process
	Args(pid int) []string
	Cwd(pid int) string
	// Stdin is what descriptor 0 is open on.
	Stdin(pid int) string
	// OpenFiles lists the paths that the process holds open.
	OpenFiles(pid int) []string
	// Ports lists the TCP ports on which the process listens.
	Ports(pid int) []int
	// Namespace names the pid namespace in which the numbers hold, as "pid:[inode]".
	Namespace() string
	// OnExit calls exited, from another goroutine, when the process ends, unless stop is called first.
	OnExit(p Process, exited func()) (stop func(), err error)
}

// Runs reports whether p is the named program, either natively or as a script in an interpreter.
func Runs(table Table, p Process, program string) bool {
	if p.Comm == program {
		return true
	}
	if !isInterpreter(p.Comm) {
		return false
	}
	args := table.Args(p.PID)
	for _, arg := range args[min(1, len(args)):] {
		if !strings.HasPrefix(arg, "-") {
			return strings.TrimSuffix(filepath.Base(arg), ".js") == program
		}
	}
	return false
}

// Node names its main thread, and so the process, "MainThread" from version 24 on.
func isInterpreter(comm string) bool {
	return comm == "bun" || strings.HasSuffix(comm, "MainThread") ||
		strings.HasPrefix(comm, "node") || strings.HasPrefix(comm, "python")
}

// Descendants lists every process below pid.
func Descendants(table Table, pid int) []Process {
	found := table.Children(pid)
	for i := 0; i < len(found); i++ {
		found = append(found, table.Children(found[i].PID)...)
	}
	return found
}

// Flag returns the value that args give to one of the named options, as "--name value" or "--name=value".
func Flag(args []string, names ...string) string {
	for i, arg := range args {
		for _, name := range names {
			if value, ok := strings.CutPrefix(arg, name+"="); ok {
				return value
			}
			if arg == name && i+1 < len(args) {
				return args[i+1]
			}
		}
	}
	return ""
}
