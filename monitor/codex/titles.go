package codex

import (
	"math"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/journal"
)

// titleIndex follows the file in which Codex names its threads, and keeps only the names that are asked for.
type titleIndex struct {
	tail  journal.Tail
	seen  monitor.File
	names map[string]string
}

const maxTitle = 320

// name gives the sessions their titles.
func (t *titleIndex) name(p *monitor.Probe, path string, sessions []monitor.Session) {
	wanted := make(map[string]string, len(sessions))
	for _, s := range sessions {
		name, known := t.names[s.ID]
		if wanted[s.ID] = name; !known {
			t.tail, t.seen = journal.Tail{}, monitor.File{}
		}
	}
	t.names = wanted
	if stat := p.Stat(path); stat != t.seen && len(wanted) > 0 && t.read(path) == nil {
		t.seen = stat
	}
	for i, s := range sessions {
		if name := t.names[s.ID]; name != "" {
			sessions[i].Title = name
		}
	}
}

func (t *titleIndex) read(path string) error {
	file, err := journal.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !t.tail.Continues(file) {
		t.tail = journal.Tail{}
	}
	return t.tail.Read(file, journal.Lines{}, math.MaxInt64, func(_ int64, record string) {
		id := gjson.Get(record, "id").Str
		if _, wanted := t.names[id]; wanted {
			// The key is copied because assigning replaces it, and the record's memory is reused.
			t.names[monitor.OneLine(id, maxTitle)] = monitor.OneLine(gjson.Get(record, "thread_name").Str, maxTitle)
		}
	})
}
