package desk

import (
	"cmp"
	"time"

	"agentik/chat/inbox"
	"agentik/internal/wallclock"
	"agentik/monitor"
)

// View is the sessions with the desk's statuses and requests in them.
type View struct {
	Snapshot monitor.Snapshot
	Pending  []inbox.Request // oldest first, each naming the row that shows it now
	Notify   []monitor.Key   // rows whose status has just asked for attention
	Logged   uint64          // changes when the log has
}

// rows is a session list that is being added to.
type rows struct {
	sessions []monitor.Session
	index    map[monitor.Key]int
}

func (r *rows) add(session monitor.Session) {
	r.index[session.Key()] = len(r.sessions)
	r.sessions = append(r.sessions, session)
}

// Observe takes in the sessions as they now are, and adds what the desk holds.
func (d *Desk) Observe(snapshot monitor.Snapshot, now time.Time) View {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.sessions.byID == nil {
		close(d.loaded)
	}
	d.sessions = rosterOf(snapshot.Sessions)
	d.tidy(now)
	view := View{Snapshot: snapshot, Pending: d.options.Inbox.Pending(), Logged: d.log.added.Load()}
	if len(d.reports)+len(d.requests) == 0 {
		return view
	}
	size := len(snapshot.Sessions) + len(d.reports) + len(d.requests)
	shown := rows{make([]monitor.Session, 0, size), make(map[monitor.Key]int, size)}
	for _, session := range snapshot.Sessions {
		shown.add(session)
	}
	view.Notify = d.showReports(&shown)
	view.Pending = d.showRequests(&shown, view.Pending, now)
	monitor.Sort(shown.sessions)
	view.Snapshot.Sessions = shown.sessions
	return view
}

// tidy drops the statuses that no longer stand, and arranges to be called when the next one expires.
func (d *Desk) tidy(now time.Time) {
	var next time.Time
	for key, held := range d.reports {
		session := d.sessions.byID[key.ID]
		if late := d.sessions.find(held.origin); key.Harness == monitor.Script && late != nil {
			delete(d.reports, key) // the monitor saw the session after its first status
			key, session = late.Key(), late
			d.reports[key] = cmp.Or(d.reports[key], held)
		}
		held = d.reports[key]
		superseded := session == nil || wallclock.Since(session.TurnStarted, held.latest().Time, now)
		if key.Harness != monitor.Script && superseded || !now.Before(held.expires()) {
			delete(d.reports, key)
		} else if next.IsZero() || held.expires().Before(next) {
			next = held.expires()
		}
	}
	if d.expiry != nil {
		d.expiry.Stop()
	}
	if !next.IsZero() {
		d.expiry = time.AfterFunc(next.Sub(now), d.signal)
	}
}

func (d *Desk) showReports(shown *rows) (notify []monitor.Key) {
	for key, held := range d.reports {
		if i, monitored := shown.index[key]; monitored {
			// The monitor's evidence decides the state, whatever the status says.
			row := &shown.sessions[i]
			row.Task, row.Title = held.latest().Text, cmp.Or(row.Title, held.origin.title)
		} else {
			shown.add(held.session())
		}
		if held.notify {
			notify, held.notify = append(notify, key), false
		}
	}
	return notify
}

func (d *Desk) showRequests(shown *rows, pending []inbox.Request, now time.Time) []inbox.Request {
	placed := make([]inbox.Request, 0, len(pending))
	asks := make(map[monitor.Key]bool, len(pending))
	for _, asked := range pending {
		if held := d.requests[asked.ID]; held != nil {
			session := d.sessions.find(held.origin)
			if held.mirror && d.promptClosed(held, session, asked.Time, now) {
				held.withdraw(Elsewhere)
				continue
			}
			if held.origin.within(d.excluded) {
				continue // it is being withdrawn
			}
			if session != nil {
				asked.Session = session.Key()
			}
			if _, listed := shown.index[asked.Session]; !listed {
				shown.add(held.origin.session(asked.Time))
			}
			if !asks[asked.Session] {
				block(&shown.sessions[shown.index[asked.Session]], held.question)
			}
		}
		asks[asked.Session] = true
		placed = append(placed, asked)
	}
	return placed
}

func block(row *monitor.Session, question monitor.Question) {
	row.State, row.Work, row.Question = monitor.Blocked, monitor.AwaitingInput, question
	if row.Harness == monitor.Script && row.LastTurn != "" {
		row.LastTurn, row.Ended = monitor.TurnOpen, time.Time{}
	}
}
