// Package state is the running app's model and its rules. It draws nothing and does no I/O,
// and time is always an argument. One goroutine owns a Model.
package state

import (
	"slices"
	"time"

	"agentik/chat/notes"
	"agentik/internal/settings"
	"agentik/monitor"
)

// Preferences are what the desktop asks of all programs. Settings override them.
type Preferences struct {
	ReduceMotion bool
	HighContrast bool
}

// Model is what the pill, the panel and the desktop widget show.
type Model struct {
	settings    settings.Settings
	preferences Preferences
	problems    problems
	revision    uint64

	loaded   bool
	snapshot monitor.Snapshot
	sessions map[monitor.Key]*monitor.Session
	spare    map[monitor.Key]*monitor.Session // empty, or nil
	live     []*monitor.Session               // top level, oldest first
	outcomes []*monitor.Session               // top level, newest first
	children map[monitor.Key][]*monitor.Session

	looks         map[monitor.Key]look
	inView        []monitor.Key // the sessions in the window that has the focus
	reading       monitor.Key   // the session whose page is open in the panel
	notifications notifications

	conversations
	reported reported
	tasks    map[monitor.Key]notes.Task

	pin       monitor.Key
	rotation  rotation
	expansion expansion
	pulse     pulse

	foldedGroups map[GroupID]bool
	openParents  map[monitor.Key]bool
}

// New returns a model that has seen no snapshot yet.
func New(initial settings.Settings) *Model {
	return &Model{
		settings:      initial,
		Drafts:        memoryDrafts{},
		looks:         map[monitor.Key]look{},
		notifications: notifications{shown: map[monitor.Key]time.Time{}, called: map[call]time.Time{}},
		foldedGroups:  map[GroupID]bool{},
		openParents:   map[monitor.Key]bool{},
	}
}

// Revision changes whenever a list may have, so that views can keep what they derived.
func (m *Model) Revision() uint64 { return m.revision }

// Loaded reports whether a first snapshot has come.
func (m *Model) Loaded() bool { return m.loaded }

// Snapshot is the latest one observed.
func (m *Model) Snapshot() monitor.Snapshot { return m.snapshot }

// Session returns nil for a key that the latest snapshot lacks.
func (m *Model) Session(key monitor.Key) *monitor.Session { return m.sessions[key] }

// Live lists the live top-level sessions, oldest first.
func (m *Model) Live() []*monitor.Session { return m.live }

// Settings are the last good ones. Callers must not change them.
func (m *Model) Settings() *settings.Settings { return &m.settings }

// SetSettings replaces the settings.
func (m *Model) SetSettings(next settings.Settings) {
	m.settings = next
	m.revision++
}

// SetPreferences records what the desktop asks for.
func (m *Model) SetPreferences(next Preferences) {
	m.preferences = next
	m.revision++
}

// ReduceMotion reports whether nothing may animate.
func (m *Model) ReduceMotion() bool {
	if chosen := m.settings.ReduceMotion; chosen != nil {
		return *chosen
	}
	return m.preferences.ReduceMotion
}

// HighContrast reports whether colours are strengthened.
func (m *Model) HighContrast() bool {
	if chosen := m.settings.IncreaseContrast; chosen != nil {
		return *chosen || m.settings.Presentation
	}
	return m.preferences.HighContrast || m.settings.Presentation
}

// Observe takes in a snapshot, and returns the notifications to show or withdraw.
func (m *Model) Observe(snapshot monitor.Snapshot, now time.Time) []Notification {
	before, order := m.sessions, m.live
	m.index(snapshot)
	defer m.recycle(before)
	m.revision++
	news := m.forgetResolved(now)
	for _, group := range [][]*monitor.Session{m.live, m.outcomes} {
		for _, session := range group {
			known := before[session.Key()]
			if known == nil && m.wasReported(session) {
				known = &monitor.Session{State: monitor.Running}
			}
			if known != nil {
				news = append(news, m.react(known, session, now)...)
			}
		}
	}
	news = append(news, m.heedStatuses(now)...)
	m.loaded = true
	m.keepRotating(order, now)
	return news
}

// recycle keeps an old index for the next snapshot, but only while there is a crowd: a map never shrinks.
func (m *Model) recycle(index map[monitor.Key]*monitor.Session) {
	const worthKeeping = 100 // sessions
	if len(m.sessions) >= worthKeeping {
		clear(index)
		m.spare = index
	}
}

// wasReported tells a row that a request or a status has brought from a session that was merely found.
func (m *Model) wasReported(session *monitor.Session) bool {
	return session.Harness == monitor.Script && session.Host == "" || len(m.RequestsOf(session.Key())) > 0
}

func (m *Model) index(snapshot monitor.Snapshot) {
	m.snapshot = snapshot
	for i := range snapshot.Sessions {
		if session := &snapshot.Sessions[i]; session.Parent != "" && session.State == monitor.Blocked {
			snapshot.Sessions = slices.Clone(snapshot.Sessions) // its parent's row is changed below
			break
		}
	}
	if m.sessions, m.spare = m.spare, nil; m.sessions == nil {
		m.sessions = make(map[monitor.Key]*monitor.Session, len(snapshot.Sessions))
	}
	m.children = map[monitor.Key][]*monitor.Session{}
	m.live, m.outcomes = make([]*monitor.Session, 0, len(snapshot.Sessions)), nil
	for i := range snapshot.Sessions {
		m.sessions[snapshot.Sessions[i].Key()] = &snapshot.Sessions[i]
	}
	for i := range snapshot.Sessions {
		session := &snapshot.Sessions[i]
		switch root := m.rootOf(session); {
		case root != session:
			m.children[root.Key()] = append(m.children[root.Key()], session)
			if session.State == monitor.Blocked && root.State != monitor.Blocked {
				// A folded subagent must not hide that it needs the user.
				root.State, root.Work, root.Question = monitor.Blocked, monitor.AwaitingInput, session.Question
			}
		case session.State.Live():
			m.live = append(m.live, session)
		case session.Parent == "" && len(m.outcomes) < monitor.MaxRecent:
			m.outcomes = append(m.outcomes, session)
		}
	}
}

// rootOf finds the session whose row a subagent is folded under. One that outlives its parent,
// or whose ancestry is a loop, keeps a row of its own.
func (m *Model) rootOf(session *monitor.Session) *monitor.Session {
	const deepest = 16
	root := session
	for range deepest {
		key, isChild := root.ParentKey()
		if !isChild {
			return root
		}
		parent := m.sessions[key]
		if parent == nil || session.State.Live() && !parent.State.Live() {
			return root
		}
		root = parent
	}
	return session
}

// Follow returns the session, or if it has left the snapshot what can still be said of the last one seen.
func (m *Model) Follow(key monitor.Key, last *monitor.Session) *monitor.Session {
	if current := m.sessions[m.rowKey(key)]; current != nil || last == nil {
		return current
	}
	if !last.State.Live() {
		return last
	}
	ended := *last
	ended.State, ended.PID = ended.LastTurn.Outcome(), 0
	return &ended
}
