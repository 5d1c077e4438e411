package state

import (
	"cmp"
	"slices"
	"time"

	"agentik/monitor"
)

// The actions that lead to a terminal.
type (
	// FocusTerminal focuses the terminal that owns a session.
	FocusTerminal struct{ Session monitor.Session }
	// OpenTerminal resumes a session in a new terminal, or forks one that is owned elsewhere.
	OpenTerminal struct{ Session monitor.Session }
)

func (FocusTerminal) action() {}
func (OpenTerminal) action()  {}

// Round remembers where "next" has led, so that every session that needs the user has its turn.
// The zero value is a round that has not begun.
type Round struct{ visited map[monitor.Key]need }

// need tells one call for the user from the same session's next.
type need struct {
	state    monitor.State
	activity time.Time
}

func needOf(session *monitor.Session) need { return need{session.State, session.LastActivity} }

// Queue lists the sessions to go to: blocked ones, then those that wait unseen. Those that this
// round has visited follow, and last any that is in view.
func (r *Round) Queue(m *Model) []monitor.Session {
	var queue []*monitor.Session
	fresh := false
	for _, session := range m.live {
		waits := session.State == monitor.Waiting && !m.Seen(session.Key()) && session.LastTurn != ""
		if !session.Stale && (session.State == monitor.Blocked || waits) {
			queue = append(queue, session)
			fresh = fresh || r.lateness(m, session) == 0
		}
	}
	if !fresh {
		clear(r.visited)
	}
	slices.SortStableFunc(queue, func(a, b *monitor.Session) int {
		return cmp.Or(cmp.Compare(r.lateness(m, a), r.lateness(m, b)), cmp.Compare(m.urgency(a), m.urgency(b)))
	})
	sessions := make([]monitor.Session, len(queue))
	for i, session := range queue {
		sessions[i] = *session
	}
	return sessions
}

func (r *Round) lateness(m *Model, session *monitor.Session) int {
	switch {
	case slices.Contains(m.inView, session.Key()):
		return 2
	case r.visited[session.Key()] == needOf(session):
		return 1
	default:
		return 0
	}
}

// Visit records that a session has had its turn.
func (r *Round) Visit(m *Model, key monitor.Key) {
	if r.visited == nil {
		r.visited = map[monitor.Key]need{}
	}
	if session := m.sessions[key]; session != nil {
		r.visited[key] = needOf(session)
	}
}
