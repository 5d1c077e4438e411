package monitor

import "context"

// Locate looks afresh for one session, of any age.
func (m *Monitor) Locate(ctx context.Context, key Key) (Session, error) {
	driver, err := m.driver(key)
	if err != nil {
		return Session{}, err
	}
	session, _, err := m.locate(ctx, driver, key)
	return session, err
}

// Inferred returns a session that no source made, with Work and Intent set as a source's would be.
func (s Session) Inferred() Session {
	s.inferWork()
	return s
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
	driver, err := m.driver(Key{Harness: harness})
	if err != nil {
		return nil
	}
	return New(m.options, driver).Scan(ctx, All).Sessions
}
