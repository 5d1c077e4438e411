package state

import (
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

func (m *Model) notify(session *monitor.Session, now time.Time) []Notification {
	cooldown := time.Duration(m.settings.NotifyCooldown) * time.Second
	coolingDown := !m.lastNotified.IsZero() && now.Sub(m.lastNotified) < cooldown
	if !m.settings.Notify || coolingDown {
		return m.withdraw(session.Key()) // an earlier one no longer says what is so
	}
	m.lastNotified = now
	m.notified[session.Key()] = true
	name, detail := m.Announcement(session)
	return []Notification{{
		Session:   session.Key(),
		Urgent:    session.State == monitor.Blocked,
		Focusable: session.Ownership.Focusable(),
		Summary:   name + ": " + Status(session),
		Body:      detail,
	}}
}

func (m *Model) withdraw(key monitor.Key) []Notification {
	if !m.notified[key] {
		return nil
	}
	delete(m.notified, key)
	return []Notification{{Session: key, Withdraw: true}}
}

// WithdrawAll takes back every notification that is up.
func (m *Model) WithdrawAll() (withdrawn []Notification) {
	for key := range m.notified {
		withdrawn = append(withdrawn, m.withdraw(key)...)
	}
	return withdrawn
}
