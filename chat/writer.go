package chat

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"agentik/internal/proc"
	"agentik/internal/wallclock"
	"agentik/monitor"
	"agentik/monitor/harnesses"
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

// agentProcesses lists the agents of this engine. Their locks say what they own.
func (e *Engine) agentProcesses() []int {
	e.mu.Lock()
	defer e.mu.Unlock()
	var roots []int
	for _, c := range e.chats {
		if len(c.processes) > 0 && (c.warm || c.turn != nil) {
			roots = append(roots, c.processes[0])
		}
	}
	return roots
}

// monitor returns one that sees neither the hidden processes nor those below them.
func (e *Engine) monitor(hidden []int) *monitor.Monitor {
	e.mu.Lock()
	options := e.config.watching
	e.mu.Unlock()
	if options.Processes == nil {
		root := 0
		if options.Getenv != nil {
			root, _ = strconv.Atoi(options.Getenv(monitor.ProcessRootVariable))
		}
		options.Processes = proc.System{Root: root}
	}
	table := without{Table: options.Processes, hidden: slices.Clone(hidden)}
	for _, root := range hidden {
		for _, below := range proc.Descendants(options.Processes, root) {
			table.hidden = append(table.hidden, below.PID)
		}
	}
	options.Processes = table
	// What the user has switched off or excluded is still looked at, or its terminals would go unseen.
	options.Excluded = nil
	return harnesses.Monitor(enableAll(options))
}

func enableAll(options monitor.Options) monitor.Options {
	all := map[monitor.Harness]monitor.HarnessOptions{}
	for name, harness := range options.Harnesses {
		harness.Disabled = false
		all[name] = harness
	}
	options.Harnesses = all
	return options
}

type without struct {
	proc.Table
	hidden []int
}

func (w without) hides(p proc.Process) bool { return slices.Contains(w.hidden, p.PID) }

func (w without) All() []proc.Process { return slices.DeleteFunc(slices.Clone(w.Table.All()), w.hides) }

func (w without) Process(pid int) (proc.Process, bool) {
	if slices.Contains(w.hidden, pid) {
		return proc.Process{}, false
	}
	return w.Table.Process(pid)
}
