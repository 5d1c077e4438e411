package omp

import (
	"path/filepath"
	"time"

	"agentik/monitor"
	"agentik/monitor/database"
)

// firstReply bounds how long a prompt with no journal counts as a turn: one that could not be sent leaves the same trace.
const firstReply = 10 * time.Minute

// firstPrompt follows the list of typed prompts, which is the only trace of a session until its first reply has ended.
type firstPrompt struct {
	changes database.Changes
	text    string
	sent    time.Time
}

// consult marks a session that has no journal yet as running, if a prompt was sent in it.
func (f *firstPrompt) consult(p *monitor.Probe, s *monitor.Session, owner monitor.Owner) {
	path := filepath.Join(filepath.Dir(s.Journal), "../../history.db")
	if f.changes.Due(p, path) && p.Stat(path).Exists() && owner.AliveAt(f.changes.Written()) {
		if err := database.Read(p.Context, path, func(db *database.DB) { f.read(db, s.ID, owner.Started) }); err != nil {
			f.changes.Reset() // the journal will tell soon enough, so this is not worth a warning
		}
	}
	if p.Within(f.sent, firstReply) && p.Title(s.PID, readTitle) != monitor.SignIdle {
		s.Reopen()
		s.Prompt, s.TurnStarted, s.LastActivity = f.text, f.sent, f.sent
		s.Because("its first prompt is in history.db")
	}
}

func (f *firstPrompt) read(db *database.DB, id string, since time.Time) {
	const maxPrompt = 320
	if !db.Has("history", "session_id") {
		return
	}
	// Commands, shell lines and Python lines are listed too, and start no turn.
	for _, row := range db.Query(`SELECT substr(prompt, 1, 1000) AS prompt, created_at FROM history
		WHERE created_at >= ? AND session_id = ? AND substr(prompt, 1, 1) NOT IN ('/', '!', '$')
		ORDER BY created_at DESC LIMIT 1`, since.Unix(), id) {
		f.text, f.sent = monitor.OneLine(row["prompt"], maxPrompt), row.Time("created_at")
	}
}
