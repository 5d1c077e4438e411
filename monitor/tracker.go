package monitor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// retryInterval is how soon a failed scan is tried again.
	retryInterval = 2 * time.Second
	// stuckAfter is how long a scan may take before it counts as failing.
	stuckAfter = 5 * time.Second
	// maxRest is the longest pause between scans while changes keep coming.
	maxRest = 20 * time.Millisecond
)

// report is one source's latest word.
type report struct {
	sessions []Session
	warning  Warning // Message is empty when all is well
}

// tracker scans one source, and carries from scan to scan what no file records:
// when a session ended, and what was known before a fault.
type tracker struct {
	harness Harness
	source  Source
	probe   *Probe

	successor atomic.Pointer[Source] // takes the source's place at the next scan

	last        report
	lastSuccess time.Time
}

// run scans at the start and after each change, until ctx ends.
func (t *tracker) run(ctx context.Context, send func(report)) {
	defer t.close()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		began := time.Now()
		stuck := t.reportIfStuck(send)
		latest := t.scan()
		stuck()
		send(latest)

		// Resting in step with the work keeps a flood of writes from taking a whole core.
		timer.Reset(max(min(time.Since(began), maxRest), t.probe.rest))
		t.probe.rest = 0
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		}
		if !t.awaitChange(ctx, timer) {
			return
		}
	}
}

func (t *tracker) awaitChange(ctx context.Context, timer *time.Timer) bool {
	owned := map[string]bool{}
	for i := range t.last.sessions {
		if s := &t.last.sessions[i]; s.State.Live() {
			owned[s.Journal] = true
		}
	}
	if !t.probe.again.IsZero() {
		timer.Reset(t.probe.again.Sub(t.probe.clock()))
	}
	for {
		select {
		case <-ctx.Done():
			return false
		case <-timer.C:
			pending := t.probe.inbox.take()
			pending.everything = pending.everything || t.probe.degraded != nil
			t.probe.absorb(pending, owned)
			return true
		case <-t.probe.inbox.signal:
			if t.probe.absorb(t.probe.inbox.take(), owned) {
				return true
			}
		}
	}
}

// reportIfStuck warns of a scan that hangs, as on a dead network disk. The function returned calls that off.
func (t *tracker) reportIfStuck(send func(report)) (finished func()) {
	last, since := t.last, t.probe.clock()
	last.warning = Warning{
		Source: string(t.harness), Message: "reading its files takes too long", Since: since.UTC(), LastSuccess: t.lastSuccess,
	}
	turn := make(chan bool, 1) // holds whether the scan is still under way
	turn <- true
	after := func(d time.Duration, stale bool) *time.Timer {
		return time.AfterFunc(d, func() {
			scanning := <-turn
			if scanning {
				stuck := report{slices.Clone(last.sessions), last.warning}
				stuck.warning.Stale = stale
				for i := range stuck.sessions {
					stuck.sessions[i].Stale = stale
				}
				send(stuck)
			}
			turn <- scanning
		})
	}
	warn, markStale := after(stuckAfter, false), after(StaleAfter, true)
	return func() {
		warn.Stop()
		markStale.Stop()
		<-turn
		turn <- false
	}
}

func (t *tracker) close() {
	t.probe.close()
	_ = closeSource(t.source) // it only read
}

// replaceSource may be called from any goroutine.
func (t *tracker) replaceSource(next Source) {
	t.successor.Store(&next)
	t.probe.inbox.wake()
}

// scan runs the source once.
func (t *tracker) scan() report {
	if next := t.successor.Swap(nil); next != nil {
		_ = closeSource(t.source) // it only read
		t.source = *next
	}
	p := t.probe
	p.begin()
	found, err := t.scanSource()
	err = cmp.Or(err, p.failure)

	next := report{warning: t.warningFor(err)}
	next.sessions = t.merge(found, err != nil, next.warning.Stale)
	p.end()
	if err != nil {
		p.After(retryInterval)
		p.Within(next.warning.Since, StaleAfter)
	} else {
		t.lastSuccess = p.Now.UTC()
		if p.warning != nil {
			next.warning = Warning{Source: string(t.harness), Message: OneLine(p.warning.Error(), maxLine)}
		}
	}
	t.last = next
	return next
}

func (t *tracker) scanSource() (sessions []Session, err error) {
	defer Survive(&err)
	return t.source.Scan(t.probe)
}

func (t *tracker) warningFor(err error) Warning {
	if err == nil || errors.Is(err, context.Canceled) {
		return Warning{}
	}
	since := t.last.warning.Since
	if since.IsZero() || since.After(t.probe.Now) { // the clock may have been set back
		since = t.probe.Now.UTC()
	}
	if t.last.warning.Since.IsZero() && !t.lastSuccess.IsZero() {
		t.lastSuccess = since // until this change, what was last read was still true
	}
	return Warning{
		Source:      string(t.harness),
		Message:     OneLine(err.Error(), maxLine),
		Since:       since,
		LastSuccess: t.lastSuccess,
		Stale:       t.probe.Now.Sub(since) >= StaleAfter,
	}
}
