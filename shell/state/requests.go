package state

import (
	"time"

	"agentik/chat/desk"
	"agentik/chat/inbox"
	"agentik/monitor"
)

// reported is what the desk last said.
type reported struct {
	calling []monitor.Key // rows whose status calls for attention at the next Observe
	logged  uint64
}

// SetDesk records which statuses call for attention, and the revision of the request log.
func (m *Model) SetDesk(calling []monitor.Key, logged uint64) { m.reported = reported{calling, logged} }

// heedStatuses raises attention for the statuses that ask for it, unless their change of state just has.
func (m *Model) heedStatuses(now time.Time) (news []Notification) {
	for _, key := range m.reported.calling {
		if session := m.sessions[key]; session != nil {
			m.expand(session, now)
			if !m.notifications.shown[key].Equal(now) {
				news = append(news, m.notify(session, now)...)
			}
		}
	}
	m.reported.calling = nil
	return news
}

// RequestLog is the log while its page is open.
type RequestLog struct {
	Entries []desk.Entry // newest first
	Err     error
	Loaded  bool

	revision uint64
	reading  bool
}

// LoadRequestLog reads the log into a page's copy.
type LoadRequestLog struct {
	chatAction
	Log *RequestLog
}

// Need reports whether the log should be read now.
func (l *RequestLog) Need(m *Model) bool {
	if l.reading || l.Loaded && l.revision == m.reported.logged {
		return false
	}
	l.reading, l.revision = true, m.reported.logged
	return true
}

// Apply takes in what was read.
func (l *RequestLog) Apply(entries []desk.Entry, err error) {
	l.Entries, l.Err, l.Loaded, l.reading = entries, err, true, false
}

// Ending says in a few words how a request ended.
func Ending(entry desk.Entry) string {
	switch {
	case entry.Action == inbox.Choose:
		return entry.Choice
	case entry.Action == inbox.Submit:
		return "Answered"
	case entry.Action == inbox.Decline:
		return "Declined"
	case entry.Action == inbox.Cancel:
		return "Cancelled"
	case entry.Ending == desk.Expired:
		return "Timed out"
	case entry.Ending == desk.Elsewhere:
		return "Closed in the terminal"
	default:
		return capitalised(string(entry.Ending))
	}
}
