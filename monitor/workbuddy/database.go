package workbuddy

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"agentik/monitor"
	"agentik/monitor/database"
)

// consultDatabase adds what only the app's database knows: the user's title, a failure, an interrupt, and deletion.
func (e *edition) consultDatabase(p *monitor.Probe, sessions []*topLevel) {
	path := filepath.Join(e.root, "workbuddy.db")
	if len(sessions) == 0 || !p.Stat(path).Exists() {
		return
	}
	ids, byID := make([]string, len(sessions)), make(map[string]*monitor.Session, len(sessions))
	for i, s := range sessions {
		ids[i], byID[s.ID] = s.ID, &s.Session
	}
	if asked := database.List(ids); e.changes.Due(p, path) || asked != e.asked {
		e.asked = asked
		if err := database.Read(p.Context, path, e.read); err != nil {
			e.changes.Reset()
			p.Warn(err)
		}
	}
	for _, row := range e.rows {
		s := byID[row["id"]]
		if s == nil {
			continue
		}
		s.Title = cmp.Or(row["custom_title"], s.Title, row["title"])
		// Until the app has written since a prompt, the status is that of the turn before.
		if !e.changes.Written().Before(s.TurnStarted.Add(-fileClockLag)) {
			applyStatus(s, strings.ToLower(row["status"]))
		}
		if deleted := row["deleted_at"]; deleted != "" && deleted != "0" && s.State.Live() {
			s.End("it was deleted in the app")
		}
	}
}

// fileClockLag is how far a file's time can trail the clock.
const fileClockLag = 10 * time.Millisecond

// applyStatus ends a turn that the transcript leaves open. It has no mark for a failure, so a failed turn there is an open one with no owner.
func applyStatus(s *monitor.Session, status string) {
	if s.LastTurn != monitor.TurnOpen && s.LastTurn != monitor.TurnFailed {
		return
	}
	switch status {
	case "error", "failed":
		s.LastTurn = monitor.TurnFailed
	case "terminated", "cancelled", "canceled":
		s.LastTurn = monitor.TurnCancelled
	default:
		return
	}
	if s.Failure = ""; s.State.Live() {
		s.State = monitor.Waiting
	} else {
		s.State = s.LastTurn.Outcome()
	}
	s.Because("its database says " + status)
}

func (e *edition) read(db *database.DB) {
	if db.Has("sessions", "id") {
		e.rows = db.Query("SELECT "+db.Existing("sessions", "id title custom_title status deleted_at")+
			" FROM sessions WHERE id IN (SELECT value FROM json_each(?))", e.asked)
	}
}
