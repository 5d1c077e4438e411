package monitor

import (
	"cmp"
	"slices"
	"time"

	"agentik/internal/proc"
)

const (
	// surveyLife is how long a look over all processes serves a burst of scans.
	surveyLife = time.Second
	// approvalGrace is how long an allowed command may take to show as a process.
	approvalGrace = 750 * time.Millisecond
	// commandPoll is how often to look for the process of a command that awaits approval: its start writes no file.
	commandPoll = 500 * time.Millisecond
)

// processMemo is a living process whose end will wake the source.
type processMemo struct {
	process proc.Process
	stop    func()
	ran     string // the latest call that was seen to run as a command
}

func (m *processMemo) release(p *Probe) {
	if m.stop != nil {
		m.stop()
	}
}

// surveys holds the answers that the kernel announces no change to.
type surveys struct {
	taken     time.Time
	processes map[string][]proc.Process
	openFiles map[int][]string
}

// followClock keeps the start of each known process before all that it has written, when the clock is set.
// The kernel's own figure moves with the clock, and would put it after what was written before a step forwards.
func (p *Probe) followClock(now time.Time) {
	const drift = time.Second
	// What the clock, as it is now, would have said at the previous scan. It is earlier than was said then if the clock was set back.
	previous := now.Round(0).Add(-time.Since(p.began))
	p.began = time.Now()
	if !previous.Before(p.Now.Add(-drift)) {
		return
	}
	for _, memo := range p.processes {
		if process := &memo.value.process; previous.Before(process.Started) {
			process.Started = previous
		}
	}
}

// Process returns a living process of this user. Its end brings another scan.
func (p *Probe) Process(pid int) (proc.Process, bool) {
	if known := p.processes[pid]; known != nil && known.value.stop != nil {
		known.used = true
		return known.value.process, true
	}
	process, alive := p.Table.Process(pid)
	if !alive {
		return proc.Process{}, false
	}
	memo := p.processes.get(pid, func() *processMemo { return new(processMemo) })
	if memo.process.PID == pid && memo.process.Ticks == process.Ticks {
		process.Started = memo.process.Started
	}
	memo.process = process
	if p.Watching() {
		var err error
		inbox := p.inbox
		if memo.stop, err = p.Table.OnExit(process, func() { inbox.processExited(pid) }); err != nil {
			p.After(pollInterval)
		}
	}
	return process, true
}

// survey drops old answers. Whoever is served one from an earlier scan is scanned again when it expires.
func (p *Probe) survey() *surveys {
	if p.surveys.taken.Equal(p.Now) || p.Within(p.surveys.taken, surveyLife) {
		return &p.surveys
	}
	p.surveys = surveys{p.Now, map[string][]proc.Process{}, map[int][]string{}}
	return &p.surveys
}

// Running returns the processes that run a program under any of its names, youngest first.
func (p *Probe) Running(names ...string) []proc.Process {
	known := p.survey().processes
	found, surveyed := known[names[0]]
	if !surveyed {
		found = slices.DeleteFunc(p.Table.All(), func(process proc.Process) bool {
			return !slices.ContainsFunc(names, func(name string) bool { return proc.Runs(p.Table, process, name) })
		})
		slices.SortFunc(found, func(a, b proc.Process) int {
			return cmp.Or(cmp.Compare(b.Ticks, a.Ticks), b.PID-a.PID)
		})
		found = slices.Clone(found) // lets the list of all processes go
		known[names[0]] = found
	}
	var living []proc.Process
	for _, process := range found {
		if now, alive := p.Process(process.PID); alive && now.Ticks == process.Ticks {
			process.Started = now.Started
			living = append(living, process) // otherwise as surveyed: a launcher's name changes when it becomes the program
		}
	}
	return living
}

// OpenFiles returns the paths that a process holds open.
func (p *Probe) OpenFiles(pid int) []string {
	known := p.survey().openFiles
	paths, surveyed := known[pid]
	if !surveyed {
		paths = p.Table.OpenFiles(pid)
		known[pid] = paths
	}
	return paths
}

// AwaitsApproval reports whether a call that would start a process below owner has not done so.
// Helpers that are no command, such as the harness's own workers, are told by isHelper.
func (p *Probe) AwaitsApproval(owner proc.Process, callID string, since time.Time, isHelper func(proc.Process) bool) bool {
	memo := p.processes.get(owner.PID, func() *processMemo { return new(processMemo) })
	if memo.ran == callID && callID != "" {
		return false
	}
	for _, child := range proc.Descendants(p.Table, owner.PID) {
		if !child.Started.Before(since.Add(-approvalGrace)) && !isHelper(child) {
			memo.ran = callID
			return false
		}
	}
	if p.Within(since, approvalGrace) {
		return false
	}
	p.After(commandPoll)
	return true
}
