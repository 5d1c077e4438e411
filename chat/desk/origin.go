package desk

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"strings"
	"time"

	"agentik/internal/plain"
	"agentik/internal/proc"
	"agentik/monitor"
)

const (
	maxAncestors = 64
	maxName      = 200 // characters of a row's id or title
)

// origin is a sender with what the kernel says of it.
type origin struct {
	Sender
	pid       int
	ancestors []int  // nearest first
	realCwd   string // without symlinks
	row       monitor.Key
	title     string
	project   string
}

func trace(processes proc.Table, pid int, sender Sender) (origin, error) {
	if err := sender.check(); err != nil {
		return origin{}, err
	}
	sender.Cwd = filepath.Clean(sender.Cwd)
	from := origin{Sender: sender, pid: pid, title: plain.Line(sender.Title, maxName)}
	from.project = plain.Line(filepath.Base(sender.Cwd), maxName)
	from.realCwd, _ = filepath.EvalSymlinks(sender.Cwd) // a folder that is gone has only its name
	for process, alive := processes.Process(pid); alive && len(from.ancestors) < maxAncestors; {
		from.ancestors = append(from.ancestors, process.Parent)
		process, alive = processes.Process(process.Parent)
	}
	thread := fnv.New64a()
	thread.Write([]byte(sender.Client + "\x00" + cmp.Or(sender.Thread, sender.Cwd)))
	from.row = monitor.Key{Harness: monitor.Script, ID: cmp.Or(plain.Line(sender.Session, maxName), fmt.Sprintf("%016x", thread.Sum64()))}
	return from, nil
}

func (o origin) within(excluded monitor.Exclusions) bool {
	return excluded.Covers(o.Cwd) || excluded.Covers(o.realCwd)
}

// session is the row of a sender that belongs to no monitored session.
func (o origin) session(started time.Time) monitor.Session {
	session := monitor.Session{
		ID: o.row.ID, Harness: monitor.Script, Cwd: plain.Text(o.Cwd), Project: o.project, Title: o.title,
		Started: started, LastActivity: started,
		Ownership: monitor.Hosted, Evidence: "reported over the control socket",
	}
	if session.Title == "" && o.Client != o.project {
		session.Title = plain.Line(o.Client, maxName)
	}
	return session
}

// roster finds the live sessions of this machine.
type roster struct {
	byID    map[string]*monitor.Session
	byPID   map[int][]*monitor.Session // top level only
	blocked map[monitor.Key]bool       // itself, or through a subagent
}

func rosterOf(sessions []monitor.Session) roster {
	r := roster{map[string]*monitor.Session{}, map[int][]*monitor.Session{}, map[monitor.Key]bool{}}
	for i := range sessions {
		session := &sessions[i]
		if session.Host != "" || !session.State.Live() {
			continue
		}
		r.byID[session.ID] = session
		parent, isChild := session.ParentKey()
		if session.PID > 0 && !isChild {
			r.byPID[session.PID] = append(r.byPID[session.PID], session)
		}
		if session.State == monitor.Blocked {
			r.blocked[session.Key()], r.blocked[parent] = true, true
		}
	}
	return r
}

// named returns the session with an id, which may carry its harness as a prefix.
func (r roster) named(id string) *monitor.Session {
	harness, bare, _ := strings.Cut(id, "_")
	if session := r.byID[bare]; session != nil && string(session.Harness) == harness {
		return session
	}
	return r.byID[id]
}

// find returns the session that a sender belongs to, or nil if that is not certain.
func (r roster) find(from origin) *monitor.Session {
	if session := r.named(from.Session); session != nil {
		return session
	}
	for _, pid := range from.ancestors {
		switch owned := r.byPID[pid]; {
		case len(owned) == 0:
		case len(owned) == 1 && (owned[0].Ownership.Focusable() || from.Session == ""):
			return owned[0]
		default:
			return nil // a server, which may run sessions that are not listed
		}
	}
	return nil
}
