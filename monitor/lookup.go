package monitor

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Transcript reads one page of a session's conversation. The session may be of any age.
func (m *Monitor) Transcript(ctx context.Context, key Key, request PageRequest) (page Page, err error) {
	driver, err := m.driver(key)
	if err != nil {
		return Page{}, err
	}
	session, known := m.known(key)
	if !known {
		if session, _, err = m.locate(ctx, driver, key); err != nil {
			return Page{}, err
		}
	}
	if m.exclusions().Covers(session.Cwd) {
		return Page{}, fmt.Errorf("%w: %q", ErrNoSession, key.ID)
	}
	defer Survive(&err)
	return m.newSource(driver).Transcript(ctx, session, request)
}

// CheckUnowned looks afresh, and returns nil only if no process can own the session.
// Otherwise the error wraps ErrOwned, or says why that could not be told.
func (m *Monitor) CheckUnowned(ctx context.Context, key Key) error {
	driver, err := m.driver(key)
	if err != nil {
		return err
	}
	session, suspects, err := m.locate(ctx, driver, key)
	if err != nil {
		return err
	}
	if session.State.Live() {
		return fmt.Errorf("%w: %s", ErrOwned, session.Evidence)
	}
	for _, s := range suspects {
		switch {
		case s.id == key.ID || s.id != "" && s.id == session.Parent:
			return fmt.Errorf("%w: process %d holds it", ErrOwned, s.pid)
		case s.id == "" && (s.cwd == "" || session.Cwd == "" || s.cwd == session.Cwd):
			return fmt.Errorf("%w: %s (process %d) does not record which session it has open", ErrOwned, key.Harness.Name(), s.pid)
		}
	}
	return nil
}

// Locate looks afresh for one session, of any age.
func (m *Monitor) Locate(ctx context.Context, key Key) (Session, error) {
	driver, err := m.driver(key)
	if err != nil {
		return Session{}, err
	}
	session, _, err := m.locate(ctx, driver, key)
	return session, err
}

// LocateRecent is Locate for a session that is live or has just ended. It never searches the history.
func (m *Monitor) LocateRecent(ctx context.Context, key Key) (Session, error) {
	driver, err := m.driver(key)
	if err != nil {
		return Session{}, err
	}
	t := m.newTracker(ctx, driver, LiveAndRecent)
	defer t.close()
	found := t.scan().sessions
	if i := indexOf(found, key); i >= 0 {
		return found[i], nil
	}
	return Session{}, ErrNoSession
}

// ScanHarness lists every session of one harness, or none if the monitor does not cover it.
func (m *Monitor) ScanHarness(ctx context.Context, harness Harness) []Session {
	return m.ScanSince(ctx, harness, time.Time{})
}

// ScanSince is ScanHarness without reading the journals that were last written before a time, unless they are named for one of ids.
func (m *Monitor) ScanSince(ctx context.Context, harness Harness, since time.Time, ids ...string) []Session {
	driver, err := m.driver(Key{Harness: harness})
	if err != nil {
		return nil
	}
	single := New(m.options, driver)
	t := single.newTracker(ctx, driver, All)
	defer t.close()
	t.probe.since, t.probe.named = since, ids
	return assemble([]report{t.scan()}, single.exclusions(), All).Sessions
}

func (m *Monitor) known(key Key) (Session, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.reports {
		if i := indexOf(r.sessions, key); i >= 0 {
			return r.sessions[i], true
		}
	}
	return m.located, m.located.Key() == key
}

func indexOf(sessions []Session, key Key) int {
	return slices.IndexFunc(sessions, func(s Session) bool { return s.Key() == key })
}

// locate scans one harness for a session: by the names of files first, then through all of them.
func (m *Monitor) locate(ctx context.Context, driver Driver, key Key) (Session, []suspect, error) {
	for _, scope := range []Scope{LiveAndRecent, All} {
		t := m.newTracker(ctx, driver, scope)
		t.probe.target = key.ID
		found := t.scan()
		t.close()
		if !found.warning.Since.IsZero() {
			return Session{}, nil, fmt.Errorf("read %s's sessions: %s", key.Harness.Name(), found.warning.Message)
		}
		if err := ctx.Err(); err != nil {
			return Session{}, nil, err
		}
		if i := indexOf(found.sessions, key); i >= 0 {
			m.remember(found.sessions[i])
			return found.sessions[i], t.probe.suspects, nil
		}
		if scope == LiveAndRecent {
			old := m.newTracker(ctx, driver, All)
			old.source = unlisted{old.source, key.ID}
			if sessions := old.scan().sessions; len(sessions) > 0 {
				m.remember(sessions[0])
				return sessions[0], t.probe.suspects, nil
			}
		}
	}
	return Session{}, nil, fmt.Errorf("%w: %q", ErrNoSession, key.ID)
}

// remember spares the next page of an old session another search.
func (m *Monitor) remember(session Session) {
	if !session.State.Live() {
		m.mu.Lock()
		m.located = session
		m.mu.Unlock()
	}
}
