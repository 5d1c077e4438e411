package chat

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"agentik/internal/wallclock"
	"agentik/monitor"
)

// claim makes this run the one writer of a session that already exists.
func (r *run) claim(ctx context.Context) error {
	if r.key.ID == "" {
		return nil
	}
	if err := r.takeLock(); err != nil {
		return err
	}
	return r.checkUnowned(ctx)
}

// takeLock keeps other Agentik processes from the session. All sessions share one empty file, each
// with a byte of its own, so that no lock file is ever left behind.
func (r *run) takeLock() error {
	dir := r.chat.engine.options.Dir
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return ownError{fmt.Errorf("lock the session: %w", err)}
	}
	file, err := os.OpenFile(filepath.Join(dir, "writers.lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return ownError{fmt.Errorf("lock the session: %w", err)}
	}
	r.dropLock()
	r.lock = file
	place := fnv.New64a()
	fmt.Fprintf(place, "%s/%s", r.key.Harness, r.key.ID)
	err = unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK, Start: int64(place.Sum64() >> 2), Len: 1})
	switch {
	case errors.Is(err, unix.EAGAIN), errors.Is(err, unix.EACCES):
		return ownError{errors.New("another chat of Agentik's has this session open")}
	case err != nil:
		return ownError{fmt.Errorf("lock the session: %w", err)}
	}
	return nil
}

// dropLock unlocks before it closes: another chat's agent, forked but not yet started, holds a copy of the descriptor.
func (r *run) dropLock() {
	if r.lock == nil {
		return
	}
	_ = unix.FcntlFlock(r.lock.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_UNLCK}) // closing frees it too, only later
	r.lock.Close()
	r.lock = nil
}

// checkUnowned passes a session that the monitor does not cover: only the lock guards that.
func (r *run) checkUnowned(ctx context.Context) error {
	e := r.chat.engine
	key := monitor.Key{Harness: r.profile.harness, ID: r.key.ID}
	err := e.monitor(e.agentProcesses()).CheckUnowned(ctx, key)
	if err == nil || errors.Is(err, monitor.ErrNoSession) {
		return nil
	}
	return ownError{fmt.Errorf("the session was not resumed: %w", err)}
}

// usable reports whether a warm agent may take another turn. A terminal may have its session open,
// or may have added turns that this agent would branch off from.
func (r *run) usable(ctx context.Context) bool {
	if r.agent.Broken() {
		return false
	}
	e := r.chat.engine
	session, err := e.monitor(e.agentProcesses()).LocateRecent(ctx, monitor.Key{Harness: r.profile.harness, ID: r.key.ID})
	e.mu.Lock()
	// The clock may have been set before such a turn, or after it.
	overtaken := session.TurnStarted.After(r.lastHeard) || wallclock.Since(session.TurnStarted, r.lastHeard, time.Now())
	e.mu.Unlock()
	if overtaken {
		r.Notice("The session went on elsewhere. Those messages are not shown here.")
	}
	return err != nil || session.Ownership != monitor.Proven && !overtaken
}
