package database

import (
	"context"
	"time"

	"agentik/monitor"
)

// Selection names the sessions that a scan needs: those active since a time, and some more by id.
type Selection struct {
	Since time.Time
	Named []string
}

// Sessions holds what was last read of a database's sessions. Its zero value has read nothing.
type Sessions[Session any] struct {
	Latest []Session // newest first

	changes Changes
	since   time.Time
	named   string
}

// Refresh calls read for a new Latest, if the database has news or more is selected than before. After a fault Latest stands.
func (s *Sessions[Session]) Refresh(p *monitor.Probe, path string, want Selection, read func(*DB) []Session) error {
	due, named := s.changes.Due(p, path), List(want.Named)
	if !p.Stat(path).Exists() || s.changes.Written().Before(want.Since) && len(want.Named) == 0 {
		s.Latest = nil
		return nil
	}
	if !due && !want.Since.Before(s.since) && named == s.named {
		return nil
	}
	var sessions []Session
	if err := Read(p.Context, path, func(db *DB) { sessions = read(db) }); err != nil {
		s.changes.Reset()
		return err
	}
	s.Latest, s.since, s.named = sessions, want.Since, named
	return nil
}

// Transcript reads a page of a session that is kept in a database.
func Transcript(ctx context.Context, session monitor.Session, request monitor.PageRequest, messages func(*DB) Messages) (monitor.Page, error) {
	var page monitor.Page
	var pageErr error
	if err := Read(ctx, session.Journal, func(db *DB) { page, pageErr = monitor.ReadPage(ctx, messages(db), session, request) }); err != nil {
		return page, err
	}
	return page, pageErr
}
