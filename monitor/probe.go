package monitor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"
	"time"

	"agentik/internal/proc"
	"agentik/monitor/journal"
)

// pollInterval is how often a source is scanned when the kernel cannot tell us of changes.
const pollInterval = time.Second

// Probe is a source's view of the machine. It remembers each answer until the kernel says that
// it has changed, and forgets what a scan no longer asks for. So a source is written as one
// plain pass over everything, a scan costs only what changed, and quiet costs nothing.
type Probe struct {
	// Context ends when the monitor stops.
	Context context.Context
	// Now is the time of this scan.
	Now time.Time
	// Table is for reads of processes that need not be remembered.
	Table proc.Table

	clock   func() time.Time
	scope   Scope
	target  string    // a session to return however old it is
	since   time.Time // with the scope All, journals that are older are not read
	named   []string  // unless they belong to these sessions
	watcher *watcher  // nil for a single scan
	inbox   *inbox
	titles  *titles

	stats     cache[string, *fileMemo[File]]
	documents cache[string, *fileMemo[string]]
	listings  cache[string, *fileMemo[[]string]]
	trees     cache[Tree, *treeIndex]
	journals  cache[string, *follower]
	processes cache[int, *processMemo]
	surveys   surveys

	began    time.Time // this scan, by the clock that is never set
	catchUp  int64     // bytes of old history that this scan may still read
	again    time.Time
	rest     time.Duration
	failure  error
	warning  error
	degraded error // why changes must be polled for
	suspects []suspect
}

// suspect is a process that may own a session which is not listed as live.
type suspect struct {
	pid     int
	id, cwd string
}

// Watching reports whether there will be more scans.
func (p *Probe) Watching() bool { return p.watcher != nil }

// Everything reports whether the scan is to return ended sessions of any age, archived ones too.
func (p *Probe) Everything() bool { return p.scope == All }

// Target is the id of a session that the scan is to return however old it is, if any.
func (p *Probe) Target() string { return p.target }

// IsRecent reports whether a session last active at t is within the scan's scope.
func (p *Probe) IsRecent(t time.Time) bool {
	if p.Everything() {
		return !t.Before(p.since)
	}
	return p.Now.Sub(t) < RecentFor
}

// Since is the time from which sessions are within the scan's scope.
func (p *Probe) Since() time.Time {
	switch {
	case !p.Everything():
		return p.Now.Add(-RecentFor)
	case p.since.IsZero() || len(p.named) > 0:
		return time.Unix(0, 0)
	default:
		return p.since
	}
}

// After asks for another scan within d, whether or not anything changes.
func (p *Probe) After(d time.Duration) {
	if at := p.Now.Add(d); p.again.IsZero() || at.Before(p.again) {
		p.again = at
	}
}

// Rest puts the next scan off for d, whatever changes. The whole scan waits, so that what it
// reads of files still agrees with what it sees of processes.
func (p *Probe) Rest(d time.Duration) { p.rest = max(p.rest, d) }

// Within reports whether less than d has passed since t, and if so asks for a scan when it has.
func (p *Probe) Within(t time.Time, d time.Duration) bool {
	left := t.Add(d).Sub(p.Now)
	if left <= 0 || left > 2*d { // a time in the future is a wrong clock
		return false
	}
	p.After(left)
	return true
}

// Waker returns a function that asks for a scan. It may be called from any goroutine.
func (p *Probe) Waker() func() { return p.inbox.wake }

// MayOwn notes that a process may own any session in cwd, or any at all if cwd is empty.
func (p *Probe) MayOwn(pid int, cwd string) {
	p.suspects = append(p.suspects, suspect{pid: pid, cwd: cwd})
}

// Holds notes that a process holds a session, whether or not that makes it live.
func (p *Probe) Holds(pid int, id string) { p.suspects = append(p.suspects, suspect{pid: pid, id: id}) }

// Warn reports a fault that leaves the scan's result usable.
func (p *Probe) Warn(err error) {
	if p.warning == nil {
		p.warning = withoutFolder(err)
	}
}

// absent reports whether err means only that no usable file is there.
func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, journal.ErrNotRegular) ||
		errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP) ||
		errors.Is(err, syscall.ENXIO) || errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.EINVAL)
}

// withoutFolder shortens the path in an error, since a folder's name may be that of an excluded project.
func withoutFolder(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s %s: %w", failed.Op, filepath.Base(failed.Path), failed.Err)
	}
	return err
}

func (p *Probe) begin() {
	now := p.clock()
	p.followClock(now)
	p.Now, p.again, p.failure, p.warning, p.suspects = now, time.Time{}, nil, nil, nil
	p.catchUp = catchUpPerScan
}

// end forgets what the scan did not ask for.
func (p *Probe) end() {
	p.stats.sweep(p)
	p.documents.sweep(p)
	p.listings.sweep(p)
	p.trees.sweep(p)
	p.journals.sweep(p)
	p.processes.sweep(p)
	for _, tree := range p.trees {
		tree.value.endScan()
	}
	if p.degraded != nil {
		p.After(pollInterval)
		p.Warn(fmt.Errorf("changes show up to a second late: %w", p.degraded))
	}
}

// close releases every watch.
func (p *Probe) close() {
	p.end()
	p.end()
}

// absorb forgets the answers that have changed, and reports whether there were any.
// Writes to the journals in owned need no new look at processes.
func (p *Probe) absorb(c changes, owned map[string]bool) bool {
	changed := c.woken || c.everything || len(c.exited) > 0
	if c.everything {
		p.degraded = nil
		p.forget(func(string) bool { return true })
	}
	for _, pid := range c.exited {
		p.processes.drop(p, pid)
		p.titles.forget(pid)
	}
	if changed {
		p.surveys = surveys{}
	}
	for path, moved := range c.files {
		if p.absorbFile(path, moved) {
			changed = true
			if !owned[path] {
				p.surveys = surveys{}
			}
		}
	}
	return changed
}
