package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentik/internal/control"
	"agentik/internal/plain"
	"agentik/monitor"
)

const (
	// ExpireAfter is how long a live status stands without a newer one.
	ExpireAfter = 30 * time.Minute
	maxUpdates  = 20
	maxLine     = 1000
)

// report is the statuses of one row.
type report struct {
	origin  origin
	started time.Time
	phase   Phase
	updates []monitor.Message // oldest first
	notify  bool              // the latest has yet to call for attention
}

func (r *report) latest() monitor.Message { return r.updates[len(r.updates)-1] }

func (r *report) ended() bool { return r.phase == Done || r.phase == Failed }

func (r *report) expires() time.Time {
	if r.ended() {
		return r.latest().Time.Add(monitor.RecentFor)
	}
	return r.latest().Time.Add(ExpireAfter)
}

func (s Status) line() string {
	line := s.Message
	if s.Phase != "" && !slices.Contains(Phases, s.Phase) {
		line = string(s.Phase) + ": " + line
	}
	if s.Next != "" {
		line += " · Next: " + s.Next
	}
	return plain.Line(line, maxLine)
}

func (d *Desk) serveStatus(ctx context.Context, peer control.Peer, status Status, send func(statusReply) error) error {
	from, err := trace(d.options.Processes, peer.PID, status.Sender)
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(status.Message) == "":
		return errors.New("the status has no message")
	case max(len(status.Message), len(status.Next), len(status.Phase)) > MaxText:
		return fmt.Errorf("a status's message, next step or state is longer than the limit of %d bytes", MaxText)
	}
	select {
	case <-d.loaded:
	case <-ctx.Done():
		return ctx.Err()
	}
	if err = d.take(from, status, time.Now()); errors.Is(err, ErrExcluded) {
		return send(statusReply{Excluded: true})
	}
	return err
}

func (d *Desk) take(from origin, status Status, now time.Time) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if from.within(d.excluded) {
		return ErrExcluded
	}
	key := from.row
	if session := d.sessions.find(from); session != nil {
		key = session.Key()
	}
	held := d.reports[key]
	if held == nil {
		if key.Harness == monitor.Script && !d.makeRoom() {
			return fmt.Errorf("the limit of %d rows made by statuses is reached", MaxRows)
		}
		held = &report{started: now}
		d.reports[key] = held
	}
	from.title = cmp.Or(from.title, held.origin.title)
	held.origin, held.phase, held.notify = from, status.Phase, held.notify || status.Notify
	kept := held.updates[max(0, len(held.updates)-maxUpdates+1):]
	held.updates = append(slices.Clip(kept), monitor.Message{Role: monitor.RoleNotice, Text: status.line(), Time: now})
	d.signal()
	return nil
}

// makeRoom drops the oldest row that has ended, if the desk is full. A live one is never pushed out.
func (d *Desk) makeRoom() bool {
	var oldest *report
	rows := 0
	for key, held := range d.reports {
		if key.Harness != monitor.Script {
			continue
		}
		rows++
		if held.ended() && (oldest == nil || held.expires().Before(oldest.expires())) {
			oldest = held
		}
	}
	if rows >= MaxRows && oldest != nil {
		delete(d.reports, oldest.origin.row)
	}
	return rows < MaxRows || oldest != nil
}

// session is the row that the statuses alone make.
func (r *report) session() monitor.Session {
	session, latest := r.origin.session(r.started), r.latest()
	session.State, session.LastTurn = monitor.Running, monitor.TurnOpen
	session.Task, session.LastActivity = latest.Text, latest.Time
	switch r.phase {
	case Blocked:
		session.State, session.Question = monitor.Blocked, monitor.Question{Kind: monitor.TaskBlocked, Text: latest.Text}
	case Waiting:
		session.State, session.LastTurn = monitor.Waiting, monitor.TurnCompleted
	case Done:
		session.State, session.LastTurn, session.Ended = monitor.Completed, monitor.TurnCompleted, latest.Time
	case Failed:
		session.State, session.LastTurn, session.Ended = monitor.Failed, monitor.TurnFailed, latest.Time
		session.Failure = latest.Text
	}
	return session.Inferred()
}

// Transcript is the latest statuses of a Script row.
func (d *Desk) Transcript(key monitor.Key) monitor.Page {
	d.mu.Lock()
	defer d.mu.Unlock()
	if held := d.reports[key]; held != nil {
		return monitor.Page{Messages: held.updates}
	}
	return monitor.Page{}
}
