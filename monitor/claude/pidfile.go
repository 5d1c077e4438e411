package claude

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentik/internal/proc"
	"agentik/monitor"
)

const (
	statusBusy    = "busy"
	statusWaiting = "waiting"
)

// openSession is what a living process's pid file says.
type openSession struct {
	owner              monitor.Owner
	id, cwd, name, job string
	status, waitingFor string
	statusSince        time.Time
}

// inDialog reports whether the user has a menu open, which is no request of the agent's.
func (o openSession) inDialog() bool {
	return o.status == statusWaiting && o.waitingFor == "dialog open"
}

func (o openSession) inTurn() bool {
	return o.status == statusBusy || o.status == statusWaiting && !o.inDialog()
}

// urgency ranks two processes that have one session open.
func (o openSession) urgency() int {
	if !o.inTurn() {
		return 0
	}
	return 1 + slices.Index([]string{statusBusy, statusWaiting}, o.status)
}

// openSessions returns the sessions that have a living process, the most urgent first.
func (s source) openSessions(p *monitor.Probe) []openSession {
	const maxWord = 40
	dir := filepath.Join(s.root, "sessions")
	var found []openSession
	for _, name := range p.List(dir) {
		if filepath.Ext(name) != ".json" { // the key beside each pid file is a secret
			continue
		}
		file := p.JSON(filepath.Join(dir, name))
		open := openSession{id: file.Get("sessionId").Str}
		var alive bool
		if open.owner, alive = owner(p, file); !alive || !isFileName(open.id) {
			continue
		}
		open.cwd = file.Get("cwd").Str
		open.status = monitor.OneLine(file.Get("status").Str, maxWord)
		open.waitingFor = monitor.OneLine(file.Get("waitingFor").Str, maxWord)
		open.statusSince = monitor.Timestamp(file.Get("statusUpdatedAt"))
		if named := file.Get("nameSource").Str; named == "auto" || named == "user" {
			open.name = file.Get("name").Str
		}
		if job := file.Get("jobId").Str; isFileName(job) {
			open.job = job
		}
		if file.Get("kind").Str == "bg" {
			open.owner.Ownership = monitor.Hosted
		}
		found = append(found, open)
	}
	slices.SortStableFunc(found, func(a, b openSession) int { return b.urgency() - a.urgency() })
	return found
}

// suspectUnlisted notes the processes that have no pid file: one that is starting, or a version that writes none.
func suspectUnlisted(p *monitor.Probe, opened []openSession) {
	for _, process := range p.Running("claude") {
		if !slices.ContainsFunc(opened, func(open openSession) bool { return open.owner.PID == process.PID }) {
			p.MayOwn(process.PID, p.Table.Cwd(process.PID))
		}
	}
}

func isFileName(name string) bool { return filepath.IsLocal(name) && !strings.Contains(name, "/") }

// owner proves that the process which wrote a pid file still lives. After kill -9 the file stays.
func owner(p *monitor.Probe, file gjson.Result) (monitor.Owner, bool) {
	process, alive := p.Process(int(file.Get("pid").Int()))
	started := file.Get("procStart")
	if !started.Exists() {
		// A process that took the pid over began after the file's writer did.
		alive = alive && process.AliveAt(monitor.Timestamp(file.Get("startedAt")))
		return monitor.Owner{Process: process, Ownership: monitor.Proven, Evidence: "pid file, not older than the process"}, alive
	}
	if alive && process.Ticks == started.Uint() {
		return monitor.Owner{Process: process, Ownership: monitor.Proven, Evidence: "pid file, start time matches"}, true
	}
	// In a sandbox the process knows itself by another number, but its start time is the same.
	if domain := file.Get("pidDomain").Str; domain != "" && !strings.HasSuffix(domain, p.Table.Namespace()) {
		running := p.Running("claude", "claude.exe")
		if i := slices.IndexFunc(running, func(c proc.Process) bool { return c.Ticks == started.Uint() }); i >= 0 {
			evidence := "pid file from another pid namespace, start time matches"
			return monitor.Owner{Process: running[i], Ownership: monitor.Proven, Evidence: evidence}, true
		}
	}
	return monitor.Owner{}, false
}
