package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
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
		timer.Reset(min(time.Since(began), maxRest))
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
	defer func() {
		if fault := recover(); fault != nil {
			sessions, err = nil, fmt.Errorf("a fault in Agentik's reader: %v", fault)
		}
	}()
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

// merge joins what a scan found with what the previous one did.
func (t *tracker) merge(found []Session, failing, stale bool) []Session {
	p := t.probe
	merged := make([]Session, 0, len(found))
	place := make(map[string]int, len(found))
	for _, s := range found {
		s.ID, s.Parent = OneLine(s.ID, maxName), OneLine(s.Parent, maxName)
		if i, repeated := place[s.ID]; repeated {
			if s.State.Live() && !merged[i].State.Live() {
				merged[i] = s
			}
		} else if s.ID != "" {
			place[s.ID] = len(merged)
			merged = append(merged, s)
		}
	}
	for _, old := range t.last.sessions {
		i, listed := place[old.ID]
		ownerLives := false
		if old.State.Live() && failing {
			_, ownerLives = p.Process(old.PID)
			ownerLives = ownerLives || old.PID == 0
		}
		switch {
		case ownerLives && (!listed || !merged[i].State.Live()):
			old.Stale = stale // not seeing the session proves nothing while the source fails
		case listed:
			if !merged[i].State.Live() {
				merged[i].Ended = endTime(&old, &merged[i], p.Now)
			}
			continue
		case old.State.Live():
			old.End("no process owns it")
			old.Ended, old.Stale = p.Now.UTC(), false
		}
		if listed {
			merged[i] = old
		} else {
			merged = append(merged, old)
		}
	}
	kept := merged[:0]
	for _, s := range merged {
		if t.finish(&s) {
			kept = append(kept, s)
		}
	}
	return kept
}

func endTime(before, after *Session, now time.Time) time.Time {
	if before.State.Live() {
		return now.UTC()
	}
	if after.LastActivity.After(before.Ended) && !after.LastActivity.After(now) { // the clock may have been set back
		return after.LastActivity
	}
	return before.Ended
}

// finish fills in what follows from a session's other fields, and reports whether it is within the scope.
func (t *tracker) finish(s *Session) bool {
	p := t.probe
	s.Harness = t.harness
	s.Cwd, s.Project = projectPath(s.Cwd), ""
	if s.Cwd != "" {
		s.Project = OneLine(filepath.Base(s.Cwd), maxName)
	}
	s.Title, s.Model = OneLine(s.Title, maxLine), OneLine(s.Model, maxName)
	if s.State != Blocked {
		s.Question = Question{}
	}
	if _, open := s.OpenCall(); open && s.LastTurn != TurnOpen {
		s.Tools = slices.Clone(s.Tools)
		for i := range s.Tools {
			if s.Tools[i].Status == ToolRunning {
				s.Tools[i].Status = ToolUnknown
			}
		}
	}
	s.inferWork()
	if s.State.Live() {
		s.Ended = time.Time{}
		return true
	}
	s.Ended = cmp.Or(s.Ended, s.LastActivity)
	if s.ID == p.target {
		return true
	}
	// A session that was opened and closed without a prompt has no outcome.
	return s.LastTurn != "" && (p.Everything() || p.Within(s.Ended, RecentFor))
}
