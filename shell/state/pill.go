package state

import (
	"slices"
	"time"

	"agentik/monitor"
)

// The pill's timings.
const (
	HoldFor             = 2 * time.Second
	PresentationHoldFor = 5 * time.Second
	FadeFor             = 250 * time.Millisecond
	ExpandFor           = 8 * time.Second
	RevealFor           = 180 * time.Millisecond
	PulseFor            = 3 * time.Second
)

// rotation is the session on show. It fades in from start, is held, and fades out.
type rotation struct {
	session monitor.Key
	start   time.Time
	resting bool // fully shown, with no other session to turn to
}

type expansion struct {
	session    monitor.Key
	last       *monitor.Session // what the collapse still draws
	start, end time.Time
}

// lasts reports whether the expansion has begun, and has not been over for longer than some time.
func (e *expansion) lasts(now time.Time, after time.Duration) bool {
	return within(e.start, e.end.Sub(e.start)+after, now)
}

type pulse struct {
	session monitor.Key
	start   time.Time
}

// Face is everything that the pill shows at one moment.
type Face struct {
	Session  *monitor.Session // nil when nothing is live
	Ordinal  int              // from 1
	Pinned   bool
	Opacity  float32 // of the session's orb and label
	Entering bool    // the orb grows as it fades in
	Counts   Counts

	Expanded *monitor.Session // nil when collapsed
	Reveal   float32          // 0 is collapsed and 1 expanded

	Pulsing    bool
	PulseStart time.Time

	// Fading says that Opacity changes from moment to moment, which Next does not count.
	Fading bool
	// Next is when the face next changes by itself: now during a reveal, zero for never.
	Next time.Time
}

// Face moves the rotation on to now and says what to draw.
func (m *Model) Face(now time.Time) Face {
	face := Face{Opacity: 1, Counts: m.Counts()}
	m.rotate(&face, now)
	m.reveal(&face, now)
	if within(m.pulse.start, PulseFor, now) {
		// An expansion is about one session, and must not wear another's checkmark.
		face.Pulsing = face.Expanded == nil || m.expansion.session == m.pulse.session && face.Expanded.State != monitor.Blocked
		face.PulseStart = m.pulse.start
		face.changesAt(m.pulse.start.Add(PulseFor))
	}
	return face
}

func (f *Face) changesAt(moment time.Time) {
	if f.Next.IsZero() || moment.Before(f.Next) {
		f.Next = moment
	}
}

// Pin keeps a live session on the pill. The zero key unpins.
func (m *Model) Pin(key monitor.Key) {
	if key == (monitor.Key{}) || m.CanPin(key) {
		m.pin = key
		m.revision++
	}
}

// CanPin reports whether a session is live and has a row of its own.
func (m *Model) CanPin(key monitor.Key) bool { return slices.Contains(m.live, m.sessions[key]) }

// Pinned is the pinned session, or nil.
func (m *Model) Pinned() *monitor.Session { return m.sessions[m.pin] }

func (m *Model) rotate(face *Face, now time.Time) {
	if len(m.live) == 0 {
		return
	}
	hold := HoldFor
	if m.settings.Presentation {
		hold = PresentationHoldFor
	}
	turn := &m.rotation
	switch next := m.after(turn.session); {
	case m.Pinned() != nil:
		*turn, face.Pinned = rotation{session: m.pin, resting: true}, true
	case m.ReduceMotion():
		*turn = rotation{session: m.stillChoice(), resting: true}
	case next == turn.session:
		turn.resting = true
	case turn.resting:
		turn.start, turn.resting = now.Add(-FadeFor), false
	case !within(turn.start, FadeFor+hold+FadeFor, now):
		*turn = rotation{session: next, start: now}
	}
	face.Session = m.sessions[turn.session]
	face.Ordinal = slices.Index(m.live, face.Session) + 1
	switch elapsed := now.Sub(turn.start); {
	case turn.resting:
	case elapsed < FadeFor:
		face.Opacity, face.Entering, face.Fading = Progress(elapsed, FadeFor), true, true
		face.changesAt(turn.start.Add(FadeFor + hold))
	case elapsed < FadeFor+hold:
		face.changesAt(turn.start.Add(FadeFor + hold))
	default:
		face.Opacity, face.Fading = 1-Progress(elapsed-FadeFor-hold, FadeFor), true
		face.changesAt(turn.start.Add(FadeFor + hold + FadeFor))
	}
}

// after is the session that follows key in the rotation.
func (m *Model) after(key monitor.Key) monitor.Key {
	at := slices.Index(m.live, m.sessions[key])
	for step := 1; step <= len(m.live); step++ {
		if next := m.live[(at+step)%len(m.live)]; !m.Receded(next) {
			return next.Key()
		}
	}
	return key
}

// stillChoice stands in for the rotation under Reduce motion. The session on show stays
// until another matters more.
func (m *Model) stillChoice() monitor.Key {
	best := m.sessions[m.rotation.session]
	for _, session := range m.live {
		if m.urgency(session) < m.urgency(best) {
			best = session
		}
	}
	return best.Key()
}

// MostUrgent picks the live sessions that matter most, for a list that has no room for all.
func (m *Model) MostUrgent(count int) []*monitor.Session {
	byUrgency := func(a, b *monitor.Session) int { return m.urgency(a) - m.urgency(b) }
	return slices.SortedStableFunc(slices.Values(m.live), byUrgency)[:min(count, len(m.live))]
}

// urgency ranks a live session; lower is more urgent.
func (m *Model) urgency(session *monitor.Session) int {
	switch {
	case session.State == monitor.Blocked:
		return 0
	case m.Unseen(session.Key()):
		return 1
	case session.State == monitor.Running:
		return 2
	default:
		return 3
	}
}

// keepRotating moves on to the next session of the old order when the one on show has ended.
func (m *Model) keepRotating(order []*monitor.Session, now time.Time) {
	if len(m.live) == 0 || slices.Contains(m.live, m.sessions[m.rotation.session]) {
		return
	}
	at := slices.IndexFunc(order, func(s *monitor.Session) bool { return s.Key() == m.rotation.session })
	m.rotation = rotation{session: m.live[0].Key(), start: now, resting: at < 0}
	for _, candidate := range order[at+1:] {
		if slices.Contains(m.live, m.sessions[candidate.Key()]) {
			m.rotation.session = candidate.Key()
			return
		}
	}
}

func (m *Model) expand(session *monitor.Session, now time.Time) {
	start := now
	if current := m.Expanded(now); current != nil {
		if current.State == monitor.Blocked && session.State != monitor.Blocked {
			return
		}
		start = m.expansion.start
	}
	m.expansion = expansion{session: session.Key(), last: session, start: start, end: now.Add(ExpandFor)}
}

// Expanded is the session that the pill is expanded for, or nil.
func (m *Model) Expanded(now time.Time) *monitor.Session {
	if !m.expansion.lasts(now, 0) {
		return nil
	}
	return m.sessions[m.expansion.session]
}

// Collapse ends the expansion early.
func (m *Model) Collapse(now time.Time) {
	if m.expansion.lasts(now, 0) {
		m.expansion.end = now
	}
}

func (m *Model) reveal(face *Face, now time.Time) {
	length := m.Motion(RevealFor)
	open := &m.expansion
	if !open.lasts(now, length) {
		*open = expansion{} // it would keep a whole old snapshot alive
	}
	if open.last == nil {
		return
	}
	if current := m.Expanded(now); current != nil {
		open.last = current
		face.Reveal = EaseOut(Progress(now.Sub(open.start), length))
	} else {
		face.Reveal = EaseOut(Progress(open.end.Sub(open.start), length)) * (1 - EaseOut(Progress(now.Sub(open.end), length)))
	}
	face.Expanded = open.last
	if face.Reveal == 1 && now.Before(open.end) {
		face.changesAt(open.end)
	} else {
		face.changesAt(now)
	}
}
