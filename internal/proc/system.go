package proc

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// System is the kernel's process table, read from /proc.
type System struct {
	// Root, if set, hides every process that does not descend from it. Demos and tests use
	// it so that they see only their own agents.
	Root int
}

// tick is USER_HZ, which is 100 on every Linux architecture.
const tick = 10 * time.Millisecond

func path(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// All implements Table.
func (s System) All() []Process {
	if s.Root != 0 {
		return Descendants(s, s.Root)
	}
	return readEach(names("/proc"))
}

// Process implements Table.
func (s System) Process(pid int) (Process, bool) {
	p, ok := read(pid)
	if !ok || s.Root == 0 {
		return p, ok
	}
	for ancestor := p; ok; ancestor, ok = read(ancestor.Parent) {
		if ancestor.Parent == s.Root {
			return p, true
		}
	}
	return Process{}, false
}

var kernelListsChildren = sync.OnceValue(func() bool {
	return unix.Access("/proc/thread-self/children", unix.R_OK) == nil
})

// Children implements Table.
func (System) Children(pid int) []Process {
	if !kernelListsChildren() {
		return slices.DeleteFunc(readEach(names("/proc")), func(p Process) bool { return p.Parent != pid })
	}
	var children []Process
	for _, thread := range names(path(pid, "task")) {
		listed, _ := os.ReadFile(path(pid, "task/"+thread+"/children"))
		children = append(children, readEach(strings.Fields(string(listed)))...)
	}
	return children
}

// Args implements Table.
func (System) Args(pid int) []string {
	line, _ := os.ReadFile(path(pid, "cmdline"))
	return strings.FieldsFunc(string(line), func(r rune) bool { return r == 0 })
}

// Cwd implements Table.
func (System) Cwd(pid int) string { return link(path(pid, "cwd")) }

// Stdin implements Table.
func (System) Stdin(pid int) string { return link(path(pid, "fd/0")) }

// Namespace implements Table.
func (System) Namespace() string { return link("/proc/self/ns/pid") }

// OpenFiles implements Table.
func (System) OpenFiles(pid int) []string {
	return slices.DeleteFunc(descriptors(pid), func(target string) bool { return !strings.HasPrefix(target, "/") })
}

// Ports implements Table.
func (System) Ports(pid int) []int {
	const localAddress, state, inode, listening = 1, 3, 9, "0A"
	table, _ := os.ReadFile(path(pid, "net/tcp"))
	open := descriptors(pid)
	var ports []int
	for row := range strings.Lines(string(table)) {
		columns := strings.Fields(row)
		if len(columns) <= inode || columns[state] != listening || !slices.Contains(open, "socket:["+columns[inode]+"]") {
			continue
		}
		_, hex, _ := strings.Cut(columns[localAddress], ":")
		if port, err := strconv.ParseUint(hex, 16, 16); err == nil {
			ports = append(ports, int(port))
		}
	}
	return ports
}

func descriptors(pid int) []string {
	targets := names(path(pid, "fd"))
	for i, number := range targets {
		targets[i] = link(path(pid, "fd/"+number))
	}
	return targets
}

func link(path string) string {
	target, _ := os.Readlink(path)
	return target
}

func names(dir string) []string {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	found, _ := folder.Readdirnames(0)
	return found
}

func readEach(pids []string) []Process {
	var found []Process
	for _, name := range pids {
		if pid, err := strconv.Atoi(name); err == nil {
			if p, ok := read(pid); ok {
				found = append(found, p)
			}
		}
	}
	return found
}

// read uses bare system calls, which halves the cost of a sweep over all processes.
func read(pid int) (Process, bool) {
	var info unix.Stat_t
	if pid <= 0 || unix.Stat(path(pid, ""), &info) != nil || int(info.Uid) != os.Getuid() {
		return Process{}, false
	}
	fd, err := unix.Open(path(pid, "stat"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return Process{}, false
	}
	defer unix.Close(fd)
	var buffer [1024]byte
	n, err := unix.Read(fd, buffer[:])
	if err != nil {
		return Process{}, false
	}
	p, ok := parseStat(buffer[:n])
	p.PID = pid
	p.Started = bootTime().Add(time.Duration(p.Ticks) * tick)
	return p, ok
}

// parseStat reads /proc/PID/stat. The name in parentheses may itself hold any character.
func parseStat(stat []byte) (Process, bool) {
	const state, parent, startTime = 0, 1, 19
	open, end := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	if open < 0 || end < open {
		return Process{}, false
	}
	p := Process{Comm: string(stat[open+1 : end])}
	column := 0
	for field := range bytes.FieldsSeq(stat[end+1:]) {
		switch column {
		case state:
			if field[0] == 'Z' || field[0] == 'X' {
				return Process{}, false
			}
		case parent:
			p.Parent, _ = strconv.Atoi(string(field))
		case startTime:
			p.Ticks, _ = strconv.ParseUint(string(field), 10, 64)
			return p, true
		}
		column++
	}
	return Process{}, false
}

// bootTime is worked out on each use, because setting the clock moves it.
func bootTime() time.Time {
	var wall, up unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_REALTIME, &wall) // neither clock can fail
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &up)
	return time.Unix(0, wall.Nano()-up.Nano())
}
