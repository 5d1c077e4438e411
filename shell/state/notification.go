package state

import (
	"maps"
	"time"

	"agentik/monitor"
)

// Notification asks for a session's desktop notification to be shown, or withdrawn.
type Notification struct {
	Session   monitor.Key
	Withdraw  bool
	Urgent    bool
	Focusable bool // a terminal here is known to own the session
	Summary   string
	Body      string // plain text
}

// A crowd of sessions that all call at once gets no more than floodLimit notifications in floodWindow.
const (
	floodLimit  = 5
	floodWindow = 10 * time.Second
)

// notifications is what has been sent.
type notifications struct {
	shown  map[monitor.Key]time.Time
	called map[call]time.Time
}

// call is what a cooldown holds for. A finished turn must not hide the same session's next approval.
type call struct {
	session monitor.Key
	blocked bool
}

func (m *Model) notify(session *monitor.Session, now time.Time) []Notification {
	sent, cause := &m.notifications, call{session.Key(), session.State == monitor.Blocked}
	cooldown := time.Duration(m.settings.NotifyCooldown) * time.Second
	if !m.settings.Notify || within(sent.called[cause], cooldown, now) || sent.floods(session.Key(), now) {
		return m.withdraw(session.Key()) // an earlier one no longer says what is so
	}
	sent.called[cause], sent.shown[session.Key()] = now, now
	name, detail := m.Announcement(session)
	return []Notification{{
		Session:   session.Key(),
		Urgent:    cause.blocked,
		Focusable: session.Ownership.Focusable(),
		Summary:   name + ": " + Status(session),
		Body:      detail,
	}}
}

// floods reports whether too many other sessions have just called.
func (n *notifications) floods(session monitor.Key, now time.Time) bool {
	others := 0
	for earlier, at := range n.called {
		if earlier.session != session && within(at, floodWindow, now) {
			others++
		}
	}
	return others >= floodLimit
}

// forgetGone withdraws the notifications of sessions that have left the list, and ends their cooldowns.
func (m *Model) forgetGone() (withdrawn []Notification) {
	maps.DeleteFunc(m.notifications.called, func(c call, _ time.Time) bool { return m.sessions[c.session] == nil })
	for key := range m.notifications.shown {
		if m.sessions[key] == nil {
			withdrawn = append(withdrawn, m.withdraw(key)...)
		}
	}
	return withdrawn
}

func (m *Model) withdraw(key monitor.Key) []Notification {
	if _, shown := m.notifications.shown[key]; !shown {
		return nil
	}
	delete(m.notifications.shown, key)
	return []Notification{{Session: key, Withdraw: true}}
}

// WithdrawAll takes back every notification that is up.
func (m *Model) WithdrawAll() (withdrawn []Notification) {
	for key := range m.notifications.shown {
		withdrawn = append(withdrawn, m.withdraw(key)...)
	}
	return withdrawn
}
