// Package monitor observes coding agents' sessions. It never writes to a harness's files.
//
// Each harness has one Parser, which turns its records into Events, and one Source, which
// ties journals to processes. A Digest folds events into a Session; ReadPage folds the
// same events into a transcript.
package monitor

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"time"

	"agentik/internal/proc"
)

// ProcessRootVariable names a pid. If it is set, only that process's descendants are seen.
const ProcessRootVariable = "AGENTIK_PROCESS_ROOT"

// firstWait is how long the first snapshot waits for a slow source, and Run for one to stop.
const firstWait = time.Second

// Options says where to look.
type Options struct {
	Home      string                     // the user's home folder
	Getenv    func(string) string        // the environment; nil means an empty one
	Login     Login                      // nil means that Getenv alone says where to look
	Harnesses map[Harness]HarnessOptions // a missing entry means the defaults
	Excluded  []string                   // project names or full paths
	Processes proc.Table                 // nil means the system's
	Now       func() time.Time           // nil means the system's clock
}

// HarnessOptions is the user's settings for one harness.
type HarnessOptions struct {
	Disabled bool
	Home     string // replaces the harness's own folder
	NoSocket bool   // read files only, and never connect to the harness's daemon
}

// Scope says which sessions a scan returns.
type Scope uint8

// The scopes of a scan.
const (
	LiveAndRecent Scope = iota
	All
)

// ErrOwned means that a process owns a session, or may.
var ErrOwned = errors.New("a running process owns the session, or may")

// Monitor watches every harness. Its methods are safe for concurrent use.
type Monitor struct {
	options Options
	drivers []Driver
	titles  titles
	changed chan struct{}

	mu       sync.Mutex // guards the fields below
	excluded Exclusions
	login    *Variables // nil until it is first needed
	reports  []report   // from Run, one for each driver
	located  Session    // the last session that had to be searched for
}

// New returns a monitor of the drivers that options leaves enabled. It reads nothing until it is run or scanned.
func New(options Options, drivers ...Driver) *Monitor {
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Processes == nil {
		root, _ := strconv.Atoi(options.Getenv(ProcessRootVariable))
		options.Processes = proc.System{Root: root}
	}
	drivers = slices.DeleteFunc(slices.Clone(drivers), func(d Driver) bool { return options.Harnesses[d.Harness].Disabled })
	return &Monitor{
		options:  options,
		drivers:  drivers,
		titles:   titles{byPID: map[int]string{}, readers: map[int]titleReader{}},
		changed:  make(chan struct{}, 1),
		excluded: Exclude(options.Excluded, options.Home),
		reports:  make([]report, len(drivers)),
	}
}

// Run publishes a snapshot at the start and at every change, until ctx ends. Calls of publish
// never overlap; while one is under way, changes pile up into a single later snapshot.
func (m *Monitor) Run(ctx context.Context, publish func(Snapshot)) error {
	watcher := newWatcher()
	var running, firstScans sync.WaitGroup
	running.Go(watcher.run)
	trackers := make([]*tracker, len(m.drivers))
	for i, driver := range m.drivers {
		t := m.newTracker(ctx, driver, LiveAndRecent)
		t.probe.watcher, trackers[i] = watcher, t
		firstScans.Add(1)
		scanned := sync.OnceFunc(firstScans.Done)
		running.Go(func() {
			t.run(ctx, func(latest report) {
				m.store(i, latest)
				scanned()
			})
		})
	}
	waitBriefly(&firstScans)

	last := m.snapshot()
	publish(last)
	if m.options.Login != nil {
		go m.followLogin(trackers) // not waited for: the shell has its own deadline
	}
	for {
		select {
		case <-ctx.Done():
			watcher.close()
			waitBriefly(&running)
			return nil
		case <-m.changed:
			if next := m.snapshot(); !reflect.DeepEqual(next, last) {
				last = next
				publish(next)
			}
		}
	}
}

func waitBriefly(group *sync.WaitGroup) {
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(firstWait):
	}
}

func (m *Monitor) store(i int, latest report) {
	m.mu.Lock()
	m.reports[i] = latest
	m.mu.Unlock()
	m.signal()
}

func (m *Monitor) signal() {
	select {
	case m.changed <- struct{}{}:
	default:
	}
}

func (m *Monitor) snapshot() Snapshot {
	m.mu.Lock()
	defer m.mu.Unlock()
	return assemble(m.reports, m.excluded, LiveAndRecent)
}

// Scan looks once. It needs no Run.
func (m *Monitor) Scan(ctx context.Context, scope Scope) Snapshot {
	reports := make([]report, len(m.drivers))
	var scans sync.WaitGroup
	for i, driver := range m.drivers {
		scans.Go(func() {
			t := m.newTracker(ctx, driver, scope)
			defer t.close()
			reports[i] = t.scan()
		})
	}
	scans.Wait()
	return assemble(reports, m.exclusions(), scope)
}

// SetExcluded replaces the excluded projects.
func (m *Monitor) SetExcluded(projects []string) {
	excluded := Exclude(projects, m.options.Home)
	m.mu.Lock()
	m.excluded = excluded
	m.mu.Unlock()
	m.signal()
}

func (m *Monitor) exclusions() Exclusions {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.excluded
}

// SetWindowTitle gives the title of the window or pane that is proven to show a process.
// It is a further witness where files cannot tell blocked from running. An empty title withdraws it.
func (m *Monitor) SetWindowTitle(pid int, title string) { m.titles.set(pid, title) }

// Folders lists where the monitor looks for a harness's sessions.
func (m *Monitor) Folders(harness Harness) []string {
	driver, err := m.driver(Key{Harness: harness})
	if err != nil {
		return nil
	}
	return m.newSource(driver).Folders()
}

func (m *Monitor) driver(key Key) (Driver, error) {
	i := slices.IndexFunc(m.drivers, func(d Driver) bool { return d.Harness == key.Harness })
	if i < 0 || key.Host != "" {
		return Driver{}, fmt.Errorf("%w: this machine's monitor does not cover it", ErrNoSession)
	}
	return m.drivers[i], nil
}

func (m *Monitor) newTracker(ctx context.Context, driver Driver, scope Scope) *tracker {
	probe := &Probe{Context: ctx, Table: m.options.Processes, clock: m.options.Now, scope: scope, inbox: newInbox(), titles: &m.titles}
	return &tracker{harness: driver.Harness, source: m.newSource(driver), probe: probe}
}
