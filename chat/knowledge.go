package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agentik/monitor"
)

const (
	maxRecentDirs  = 20
	maxOwnSessions = 2000
)

// knowledge is what chats have taught, kept between runs. Its slices are replaced, never changed.
type knowledge struct {
	Version     int                               `json:"version"`
	Harnesses   map[monitor.Harness]harnessRecord `json:"harnesses,omitempty"`
	RecentDirs  []string                          `json:"recent_dirs,omitempty"`
	LastHarness monitor.Harness                   `json:"last_harness,omitempty"`
	Sessions    []ownSession                      `json:"sessions,omitempty"` // newest first
}

type harnessRecord struct {
	Preferences
	HasRun  bool     `json:"has_run,omitempty"`
	Resumes bool     `json:"resumes,omitempty"`
	Forks   bool     `json:"forks,omitempty"`
	Models  []Choice `json:"models,omitempty"`
	Efforts []Choice `json:"efforts,omitempty"`
}

// ownSession is a session that began as a chat.
type ownSession struct {
	Harness monitor.Harness `json:"harness"`
	ID      string          `json:"id"`
	Cwd     string          `json:"cwd"`
}

func beganAsChat(sessions []ownSession, key monitor.Key) bool {
	return slices.ContainsFunc(sessions, func(s ownSession) bool { return s.Harness == key.Harness && s.ID == key.ID })
}

func (k *knowledge) used(cwd string, harness monitor.Harness) {
	k.RecentDirs, k.LastHarness = putFirst(k.RecentDirs, cwd, maxRecentDirs), harness
}

func (k *knowledge) began(session ownSession) {
	k.Sessions = putFirst(k.Sessions, session, maxOwnSessions)
}

func putFirst[T comparable](list []T, first T, limit int) []T {
	rest := slices.DeleteFunc(slices.Clone(list), func(item T) bool { return item == first })
	return slices.Insert(rest[:min(len(rest), limit-1)], 0, first)
}

func (k *knowledge) edit(harness monitor.Harness, change func(*harnessRecord)) {
	if k.Harnesses == nil {
		k.Harnesses = map[monitor.Harness]harnessRecord{}
	}
	record := k.Harnesses[harness]
	change(&record)
	k.Harnesses[harness] = record
}

// SetPreferences keeps the defaults and favourites of a harness.
func (e *Engine) SetPreferences(harness monitor.Harness, preferences Preferences) {
	defer e.change()()
	e.load()
	preferences.Favourites = slices.Clone(preferences.Favourites)
	e.remember(func(known *knowledge) {
		known.edit(harness, func(record *harnessRecord) { record.Preferences = preferences })
	})
}

func (c *conversation) rememberHarness() {
	can, models, efforts := c.can, choicesOf(c.settings.Model), choicesOf(c.settings.Effort)
	c.engine.remember(func(known *knowledge) {
		known.edit(c.harness, func(record *harnessRecord) {
			*record = harnessRecord{record.Preferences, true, can.Resume || can.Load, can.Fork, models, efforts}
		})
	})
}

// FindSession returns the id and folder of the session whose id is, or alone starts with, prefix.
// It looks among the harness's own sessions and those that began as chats, and may read the disk.
func (e *Engine) FindSession(ctx context.Context, harness monitor.Harness, prefix string) (id, cwd string, err error) {
	watching := e.monitor(nil)
	if session, err := watching.Locate(ctx, monitor.Key{Harness: harness, ID: prefix}); err == nil {
		return session.ID, session.Cwd, e.checkOpenable(session)
	}
	candidates := monitor.Snapshot{Sessions: watching.ScanHarness(ctx, harness)}
	e.mu.Lock()
	e.load()
	for _, own := range e.store.known.Sessions {
		isOwn := func(s monitor.Session) bool { return s.ID == own.ID }
		if own.Harness == harness && strings.HasPrefix(own.ID, prefix) && !slices.ContainsFunc(candidates.Sessions, isOwn) {
			candidates.Sessions = append(candidates.Sessions, monitor.Session{ID: own.ID, Cwd: own.Cwd})
		}
	}
	e.mu.Unlock()
	session, err := candidates.Find(prefix)
	return session.ID, session.Cwd, errors.Join(err, e.checkOpenable(session))
}

func (e *Engine) checkOpenable(session monitor.Session) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.config.excluded.Covers(session.Cwd) {
		return errors.New("the session is in an excluded project")
	}
	if session.Parent != "" {
		return fmt.Errorf("%s is a subagent of %s, and takes messages only from it", session.ID, session.Parent)
	}
	return nil
}
