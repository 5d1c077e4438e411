package state

import (
	"maps"
	"slices"
	"time"

	"agentik/monitor"
)

// crowd is the number of live sessions above which the waiting ones already seen recede.
const crowd = 4

// look says whether the user has seen how a turn ended. It is unknown for one that ended before Agentik started.
type look uint8

const (
	unseen look = iota + 1
	seen
)

// Counts tallies live top-level sessions.
type Counts struct {
	Running, Blocked, Waiting int
	Seen                      int // of the waiting ones
}

// Total is the number of sessions counted.
func (c Counts) Total() int { return c.Running + c.Blocked + c.Waiting }

// Counts tallies every live top-level session, whatever is pinned or filtered.
func (m *Model) Counts() Counts { return m.count(m.live) }

func (m *Model) count(sessions []*monitor.Session) Counts {
	var counts Counts
	for _, session := range sessions {
		switch session.State {
		case monitor.Blocked:
			counts.Blocked++
		case monitor.Waiting:
			counts.Waiting++
			if m.Seen(session.Key()) {
				counts.Seen++
			}
		default:
			counts.Running++
		}
	}
	return counts
}

// Unseen reports whether a turn has ended and the user has not looked at it since.
func (m *Model) Unseen(key monitor.Key) bool { return m.looks[key] == unseen }

// Seen reports whether the user has looked at a session since its turn ended.
func (m *Model) Seen(key monitor.Key) bool { return m.looks[key] == seen }

// AllReceded reports whether every one of the waiting sessions counted has receded.
func (m *Model) AllReceded(counts Counts) bool {
	return len(m.live) > crowd && counts.Seen == counts.Waiting
}

// Receded reports whether a session is drawn faintly and left out of the rotation.
func (m *Model) Receded(session *monitor.Session) bool {
	return len(m.live) > crowd && session.State == monitor.Waiting && m.Seen(session.Key())
}

// See records that the user has looked at a session, and returns the notifications to withdraw.
func (m *Model) See(key monitor.Key, now time.Time) []Notification {
	if session := m.sessions[key]; session != nil && !inTurn(session) {
		m.looks[key] = seen
	}
	m.revision++
	if m.expansion.session == key {
		m.Collapse(now)
	}
	return m.withdraw(key)
}

// SetInView names the sessions that the user has in front of them. These raise no attention.
func (m *Model) SetInView(keys []monitor.Key, now time.Time) []Notification {
	var withdrawn []Notification
	for _, key := range keys {
		if !slices.Contains(m.inView, key) {
			withdrawn = append(withdrawn, m.See(key, now)...)
		}
	}
	m.inView = keys
	return withdrawn
}

// SetReading names the session whose page is open in the panel. It too raises no attention.
func (m *Model) SetReading(key monitor.Key) { m.reading = m.rowKey(key) }

// react raises what a known session's change calls for.
func (m *Model) react(before, after *monitor.Session, now time.Time) []Notification {
	key := after.Key()
	finished := turnEnded(before, after)
	if finished && after.LastTurn == monitor.TurnCompleted {
		m.pulse = pulse{session: key, start: now}
	}
	// The user's own interrupt needs no attention: they are there.
	news := finished && after.LastTurn != monitor.TurnCancelled
	inView := slices.Contains(m.inView, key) || m.reading == key
	if finished {
		m.looks[key] = seen
	}
	if inView {
		return m.resolve(key, now)
	}
	if news {
		m.looks[key] = unseen
	}
	asks := after.State == monitor.Blocked && (before.State != monitor.Blocked || asksAnew(before, after))
	if !asks && (!news || after.State != monitor.Waiting) {
		if before.State != after.State {
			return m.resolve(key, now)
		}
		return nil
	}
	m.expand(after, now)
	return m.notify(after, now)
}

func inTurn(session *monitor.Session) bool {
	return session.State == monitor.Running || session.State == monitor.Blocked
}

func turnEnded(before, after *monitor.Session) bool {
	if inTurn(after) || after.LastTurn == "" {
		return false
	}
	// A quick turn can start and end between two snapshots.
	return inTurn(before) || before.State == monitor.Waiting && after.TurnStarted.After(before.TurnStarted)
}

// asksAnew tells a second question from the text of the first arriving late.
func asksAnew(before, after *monitor.Session) bool {
	first, second := before.Question, after.Question
	return first.Detail != "" && first.Detail != second.Detail || len(first.Choices) > 0 && first.Text != second.Text
}

// resolve drops the expansion and the notification of a session that no longer needs the user.
func (m *Model) resolve(key monitor.Key, now time.Time) []Notification {
	if m.expansion.session == key {
		m.Collapse(now)
	}
	return m.withdraw(key)
}

// forgetResolved drops what is remembered of sessions that have gone or gone back to work.
func (m *Model) forgetResolved(now time.Time) []Notification {
	gone := func(key monitor.Key, _ bool) bool { return m.sessions[key] == nil }
	maps.DeleteFunc(m.openParents, gone)
	maps.DeleteFunc(m.looks, func(key monitor.Key, _ look) bool {
		session := m.sessions[key]
		return session == nil || inTurn(session)
	})
	if !m.CanPin(m.pin) {
		m.pin = monitor.Key{}
	}
	if m.sessions[m.expansion.session] == nil {
		m.Collapse(now)
	}
	return m.forgetGone()
}
