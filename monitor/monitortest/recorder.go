package monitortest

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"agentik/monitor"
	_ "agentik/monitor/database/sqlite" // tests read databases themselves
)

// patience is how long a test waits for what should come at once. It passes only when the test fails.
const patience = 20 * time.Second

// Recorder runs a monitor for the length of a test and keeps every snapshot.
type Recorder struct {
	*monitor.Monitor
	t       testing.TB
	changed chan struct{}

	mu        sync.Mutex
	snapshots []monitor.Snapshot
}

// Record starts a monitor, and returns when it has published its first snapshot.
func Record(t testing.TB, m *monitor.Monitor) *Recorder {
	r := &Recorder{Monitor: m, t: t, changed: make(chan struct{}, 1)}
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := m.Run(ctx, r.add); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(func() {
		stop()
		running.Wait()
	})
	<-r.changed
	return r
}

func (r *Recorder) add(snapshot monitor.Snapshot) {
	r.mu.Lock()
	r.snapshots = append(r.snapshots, snapshot)
	r.mu.Unlock()
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// Until waits for the latest snapshot to meet a condition.
func (r *Recorder) Until(what string, met func(monitor.Snapshot) bool) monitor.Snapshot {
	r.t.Helper()
	for deadline := time.After(patience); ; {
		r.mu.Lock()
		latest := r.snapshots[len(r.snapshots)-1]
		r.mu.Unlock()
		if met(latest) {
			return latest
		}
		select {
		case <-r.changed:
		case <-deadline:
			document, _ := latest.MarshalJSON()
			r.t.Fatalf("never %s; the latest snapshot is\n%s", what, document)
		}
	}
}

// Await waits for a session to be in a state and to meet any further conditions.
func (r *Recorder) Await(id string, state monitor.State, conditions ...func(monitor.Session) bool) monitor.Session {
	r.t.Helper()
	var session monitor.Session
	r.Until(id+" "+string(state), func(snapshot monitor.Snapshot) bool {
		session, _ = snapshot.Find(id)
		return session.State == state && !slices.ContainsFunc(conditions, func(met func(monitor.Session) bool) bool { return !met(session) })
	})
	return session
}

// States returns each state that a session has been published in, in order.
func (r *Recorder) States(id string) []monitor.State {
	r.mu.Lock()
	defer r.mu.Unlock()
	var states []monitor.State
	for _, snapshot := range r.snapshots {
		if session, err := snapshot.Find(id); err == nil {
			states = append(states, session.State)
		}
	}
	return slices.Compact(states)
}
