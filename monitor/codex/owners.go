package codex

import (
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentik/internal/proc"
	"agentik/monitor"
)

const (
	// redial is the pause before another try at a daemon that did not answer.
	redial = 5 * time.Second
	// terminalPoll is how often to look again while a terminal is starting.
	terminalPoll = time.Second
	// youth is how long a new process may take to open its thread, which need not change any file.
	youth      = 10 * time.Second
	lockFolder = "thread-writer-locks"
	idLength   = len("01234567-89ab-cdef-0123-456789abcdef")
)

// thread is a session that a process holds.
type thread struct {
	id     string
	holder proc.Process
	digest *monitor.Digest // nil before the first prompt
	loadedThread
	inDaemon bool
	terminal proc.Process // that shows a thread of the daemon's; its PID is zero if none is known
	left     bool         // no terminal shows it any more
}

// heldThreads finds the processes that hold a thread's lock or rollout open. The lock is never tried.
func (s *source) heldThreads(p *monitor.Probe, processes []proc.Process) []*thread {
	var held []*thread
	for _, process := range processes {
		first := len(held)
		for _, path := range p.OpenFiles(process.PID) {
			id := threadID(path)
			if id != "" && monitor.Below(path, s.folderOf(path)) && !slices.ContainsFunc(held[first:], func(t *thread) bool { return t.id == id }) {
				held = append(held, &thread{id: id, holder: process})
				p.Holds(process.PID, id)
			}
		}
	}
	return held
}

// folderOf returns our folder for files of path's kind. Either may be a link to another disk.
func (s *source) folderOf(path string) string {
	if filepath.Ext(path) == ".lock" {
		return filepath.Join(s.root, lockFolder)
	}
	return filepath.Join(s.root, "sessions")
}

func threadID(path string) string {
	dir, name := filepath.Split(path)
	if id, isLock := strings.CutSuffix(name, ".lock"); isLock && filepath.Base(dir) == lockFolder {
		return id
	}
	if stem, isRollout := strings.CutSuffix(name, ".jsonl"); isRollout && strings.HasPrefix(stem, "rollout-") && len(stem) > idLength {
		return stem[len(stem)-idLength:]
	}
	return ""
}

// consultDaemon fills in the status and terminal of the threads that run in the shared daemon.
func (s *source) consultDaemon(p *monitor.Probe, processes []proc.Process, held []*thread) {
	daemonPID := int(p.JSON(filepath.Join(s.root, "app-server-daemon", "daemon.pid")).Get("pid").Int())
	hosted := slices.DeleteFunc(slices.Clone(held), func(t *thread) bool { return t.holder.PID != daemonPID })
	// A terminal that holds no thread itself is a client of the daemon.
	terminals := slices.DeleteFunc(slices.Clone(processes), func(process proc.Process) bool {
		return process.PID == daemonPID || process.Comm != "codex" ||
			slices.ContainsFunc(held, func(t *thread) bool { return t.holder.PID == process.PID })
	})
	starting := slices.ContainsFunc(terminals, func(terminal proc.Process) bool { return p.Within(terminal.Started, youth) })
	if starting {
		p.After(terminalPoll)
	}
	if len(hosted) == 0 {
		s.hangUp()
		return
	}
	s.connect(p)
	for _, t := range hosted {
		t.inDaemon = true
		if s.daemon != nil {
			var err error
			if t.loadedThread, err = s.daemon.thread(p.Context, t.id); err != nil {
				s.hangUp()
				s.failedAt = p.Now
				p.After(redial)
			}
		}
		s.findTerminal(p, t, terminals)
		// The daemon announces nothing when a new terminal takes up a thread that is loaded.
		if starting && s.daemon != nil && (t.left || t.port == 0) {
			s.daemon.forget(t.id)
		}
	}
	s.leaveOlderThreads(p, hosted)
}

func (s *source) connect(p *monitor.Probe) {
	if s.daemon != nil && !s.daemon.connected() {
		s.hangUp()
		s.failedAt = p.Now
	}
	if s.daemon != nil || s.noSocket || p.Within(s.failedAt, redial) {
		return
	}
	socket := filepath.Join(s.root, "app-server-control", "app-server-control.sock")
	var err error
	if s.daemon, err = dialDaemon(p.Context, socket, p.Waker()); err != nil {
		s.failedAt = p.Now
		p.After(redial)
	}
}

func (s *source) hangUp() {
	if s.daemon != nil {
		s.daemon.close()
		s.daemon = nil
	}
}

// findTerminal follows the port that the daemon names to the process that listens on it.
func (s *source) findTerminal(p *monitor.Probe, t *thread, terminals []proc.Process) {
	if t.port == 0 {
		s.guessTerminal(p, t, terminals)
		return
	}
	i := slices.IndexFunc(terminals, func(terminal proc.Process) bool { return terminal.PID == s.listeners[t.port] })
	if i < 0 {
		i = slices.IndexFunc(terminals, func(terminal proc.Process) bool { return slices.Contains(p.Table.Ports(terminal.PID), t.port) })
	}
	if i >= 0 {
		t.terminal, s.listeners[t.port] = terminals[i], terminals[i].PID
		return
	}
	delete(s.listeners, t.port)
	t.left = true
}

// guessTerminal does without the daemon's word: a thread with no terminal at all has been left.
func (s *source) guessTerminal(p *monitor.Probe, t *thread, terminals []proc.Process) {
	if t.status.kind != "" {
		return // the daemon answers, and the thread's client is no terminal
	}
	t.left = len(terminals) == 0
	if len(terminals) == 1 && t.digest != nil && p.Table.Cwd(terminals[0].PID) == t.digest.Cwd {
		t.terminal = terminals[0]
	}
}

// leaveOlderThreads handles /new, /fork and /resume, after which a terminal's earlier thread stays loaded.
func (s *source) leaveOlderThreads(p *monitor.Probe, hosted []*thread) {
	lastUsed := func(t *thread) time.Time {
		times := []time.Time{s.loaded[t.id], createdAt(t.id)}
		if t.digest != nil {
			times = append(times, t.digest.LastActivity)
		}
		return slices.MaxFunc(times, time.Time.Compare)
	}
	// A thread that has just been loaded is the latest, even if the clock has been set back.
	latest := p.Now
	for _, t := range hosted {
		if used := lastUsed(t); used.After(latest) {
			latest = used.Add(time.Nanosecond)
		}
	}
	loaded := make(map[string]time.Time, len(hosted))
	for _, t := range hosted {
		at, known := s.loaded[t.id]
		if !known && s.loaded != nil {
			at = latest
		}
		loaded[t.id] = at
	}
	s.loaded = loaded
	shown := map[int]*thread{}
	for _, t := range hosted {
		if t.terminal.PID == 0 || t.ephemeral || t.digest != nil && t.digest.Parent != "" {
			continue
		}
		older := shown[t.terminal.PID]
		if shown[t.terminal.PID] = t; older != nil && lastUsed(older).After(lastUsed(t)) {
			shown[t.terminal.PID], older = older, t
		}
		if older != nil {
			older.terminal, older.left = proc.Process{}, true
		}
	}
}

// createdAt reads the time in a version 7 UUID.
func createdAt(id string) time.Time {
	const timeBytes, version = 6, 6
	raw, err := hex.DecodeString(strings.ReplaceAll(id, "-", ""))
	if err != nil || len(raw) <= version || raw[version]>>4 != 7 {
		return time.Time{}
	}
	var milliseconds int64
	for _, b := range raw[:timeBytes] {
		milliseconds = milliseconds<<8 | int64(b)
	}
	return time.UnixMilli(milliseconds)
}
