package monitor

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"
)

// merge joins what a scan found with what the previous one did.
func (t *tracker) merge(found []Session, failing, stale bool) []Session {
	p := t.probe
	merged := make([]Session, 0, len(found))
	place := make(map[string]int, len(found))
	for _, s := range found {
		s.ID, s.Parent = OneLine(s.ID, maxName), OneLine(s.Parent, maxName)
		if i, repeated := place[s.ID]; repeated {
			if s.State.Live() && !merged[i].State.Live() {
				merged[i] = s
			}
		} else if s.ID != "" {
			place[s.ID] = len(merged)
			merged = append(merged, s)
		}
	}
	for _, old := range t.last.sessions {
		i, listed := place[old.ID]
		ownerLives := false
		if old.State.Live() && failing {
			_, ownerLives = p.Process(old.PID)
			ownerLives = ownerLives || old.PID == 0
		}
		switch {
		case ownerLives && (!listed || !merged[i].State.Live()):
			old.Stale = stale // not seeing the session proves nothing while the source fails
		case listed:
			if !merged[i].State.Live() {
				merged[i].Ended = endTime(&old, &merged[i], p.Now)
			}
			continue
		case old.State.Live():
			old.End("no process owns it")
			old.Ended, old.Stale = p.Now.UTC(), false
		}
		if listed {
			merged[i] = old
		} else {
			merged = append(merged, old)
		}
	}
	kept := merged[:0]
	for _, s := range merged {
		if t.finish(&s) {
			kept = append(kept, s)
		}
	}
	return kept
}

func endTime(before, after *Session, now time.Time) time.Time {
	if before.State.Live() {
		return now.UTC()
	}
	if after.LastActivity.After(before.Ended) && !after.LastActivity.After(now) { // the clock may have been set back
		return after.LastActivity
	}
	return before.Ended
}

// finish fills in what follows from a session's other fields, and reports whether it is within the scope.
func (t *tracker) finish(s *Session) bool {
	p := t.probe
	s.Harness = t.harness
	s.Cwd, s.Project = projectPath(s.Cwd), ""
	if s.Cwd != "" {
		s.Project = OneLine(filepath.Base(s.Cwd), maxName)
	}
	s.Title, s.Model = OneLine(s.Title, maxLine), OneLine(s.Model, maxName)
	if s.State != Blocked {
		s.Question = Question{}
	}
	if _, open := s.OpenCall(); open && s.LastTurn != TurnOpen {
		s.Tools = slices.Clone(s.Tools)
		for i := range s.Tools {
			if s.Tools[i].Status == ToolRunning {
				s.Tools[i].Status = ToolUnknown
			}
		}
	}
	s.inferWork()
	if s.State.Live() {
		s.Ended = time.Time{}
		return true
	}
	s.Ended = cmp.Or(s.Ended, s.LastActivity)
	if s.ID == p.target {
		return true
	}
	// A session that was opened and closed without a prompt has no outcome.
	return s.LastTurn != "" && (p.Everything() || p.Within(s.Ended, RecentFor))
}
