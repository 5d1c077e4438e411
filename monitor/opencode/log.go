package opencode

import (
	"math"
	"slices"
	"strings"
	"time"

	"agentik/monitor"
	"agentik/monitor/journal"
)

// run is what the shared log says of one process, which it knows only by a random name.
type run struct {
	name      string
	began     time.Time
	directory string
	sessions  map[string]time.Time // when it last worked on each
	asked     time.Time            // its latest request for approval
}

// maxRuns bounds the runs that are remembered. Those with no session go first.
const maxRuns = 256

// runLog follows the log from the start of the oldest process.
type runLog struct {
	tail journal.Tail
	seen monitor.File
	runs []*run // in order of beginning
}

func (l *runLog) refresh(p *monitor.Probe, path string, since time.Time) {
	stat := p.Stat(path)
	if stat == l.seen {
		return
	}
	file, err := journal.Open(path)
	if err != nil {
		return // the database alone still gives an answer
	}
	defer file.Close()
	if !l.tail.Continues(file) {
		l.tail = journal.Tail{} // the runs are still known, though their lines have gone
	}
	// The log's times sort as text, which spares parsing years of old lines.
	oldest := "timestamp=" + since.Add(-time.Second).UTC().Format("2006-01-02T15:04:05")
	if l.tail.Read(file, journal.Lines{}, math.MaxInt64, func(_ int64, line string) {
		if line >= oldest {
			l.note(line)
		}
	}) == nil {
		l.seen = stat
	}
}

func (l *runLog) note(line string) {
	at, err := time.Parse(time.RFC3339Nano, field(line, "timestamp"))
	name := field(line, "run")
	if err != nil || name == "" {
		return
	}
	r := l.find(name, at)
	id := field(line, "session.id")
	switch field(line, "message") {
	case "creating instance":
		if r.directory == "" {
			r.directory = strings.Clone(field(line, "directory"))
		}
	case "created":
		id = field(line, "id")
	case "asking":
		if strings.HasPrefix(field(line, "id"), "per_") {
			r.asked = at
		}
	}
	if strings.HasPrefix(id, "ses_") {
		r.sessions[strings.Clone(id)] = at
	}
}

func (l *runLog) find(name string, at time.Time) *run {
	for _, r := range slices.Backward(l.runs) {
		if r.name == name {
			return r
		}
	}
	if len(l.runs) == maxRuns {
		idle := max(slices.IndexFunc(l.runs, func(r *run) bool { return len(r.sessions) == 0 }), 0)
		l.runs = slices.Delete(l.runs, idle, idle+1)
	}
	l.runs = append(l.runs, &run{name: strings.Clone(name), began: at, sessions: map[string]time.Time{}})
	return l.runs[len(l.runs)-1]
}

// lastRunOf returns the run that worked on a session last, or nil.
func (l *runLog) lastRunOf(id string) *run {
	var last *run
	for _, r := range l.runs {
		if at, worked := r.sessions[id]; worked && (last == nil || at.After(last.sessions[id])) {
			last = r
		}
	}
	return last
}

// field returns one value of a logfmt line.
func field(line, key string) string {
	_, value, _ := strings.Cut(" "+line, " "+key+"=")
	if quoted, isQuoted := strings.CutPrefix(value, `"`); isQuoted {
		value, _, _ = strings.Cut(quoted, `"`)
		return value
	}
	value, _, _ = strings.Cut(value, " ")
	return value
}
