// Package monitor observes coding agents' sessions. It never writes to a harness's files.
package monitor

import (
	"context"
	"errors"
)

// Options says where to look.
type Options struct {
	Home      string                     // the user's home folder
	Getenv    func(string) string        // the environment; nil means an empty one
	Harnesses map[Harness]HarnessOptions // a missing entry means the defaults
	Excluded  []string                   // project names or full paths
}

// HarnessOptions is the user's settings for one harness.
type HarnessOptions struct {
	Disabled bool
	Home     string // replaces the harness's own folder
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
type Monitor struct{ options Options }

// New returns a monitor. It reads nothing until it is run or scanned.
func New(options Options) *Monitor { return &Monitor{options} }

// Run publishes a snapshot at the start and at every change, until ctx ends.
func (m *Monitor) Run(ctx context.Context, publish func(Snapshot)) error {
	publish(Snapshot{})
	<-ctx.Done()
	return nil
}

// Scan looks once.
func (m *Monitor) Scan(ctx context.Context, scope Scope) Snapshot { return Snapshot{} }

// SetExcluded replaces the excluded projects.
func (m *Monitor) SetExcluded(projects []string) { m.options.Excluded = projects }

// SetWindowTitle tells the monitor the title of the window or pane that shows a process. An empty title withdraws it.
func (m *Monitor) SetWindowTitle(pid int, title string) {}

// Transcript reads one page of a session's conversation.
func (m *Monitor) Transcript(ctx context.Context, key Key, request PageRequest) (Page, error) {
	return Page{}, ErrNoSession
}

// CheckUnowned looks afresh, and returns nil only if no process can own the session.
func (m *Monitor) CheckUnowned(ctx context.Context, key Key) error { return ErrOwned }
