package notes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentik/internal/plain"
	"agentik/monitor"
)

type journalSettings struct {
	folder    string // empty means no journal
	dayStarts int    // the hour
}

func (j journalSettings) startOfDay(now time.Time) time.Time {
	start := time.Date(now.Year(), now.Month(), now.Day(), j.dayStarts, 0, 0, 0, now.Location())
	if now.Before(start) {
		return start.AddDate(0, 0, -1)
	}
	return start
}

// today is the daily note in use.
type today struct {
	start time.Time
	note  *followed // nil until a session is written to it
}

// logSessions writes into the day's note each session that has been active today and is not in it yet.
// The snapshot may be older than the exclusions.
func (k *Keeper) logSessions(snapshot monitor.Snapshot, excluded monitor.Exclusions, now time.Time) error {
	start := k.settings.startOfDay(now)
	if !start.Equal(k.today.start) {
		k.today = today{start: start}
	}
	unlogged := func() []monitor.Session {
		return slices.DeleteFunc(slices.Clone(snapshot.Sessions), func(s monitor.Session) bool {
			logged := k.today.note != nil && k.today.note.Entries[Address(s.Key())] != nil
			hasTranscript := s.Host == "" && s.Harness != monitor.Script && linkable(s.Key())
			activeToday := s.LastTurn != "" && !s.LastActivity.Before(start) && !inFuture(s.LastActivity, now)
			return logged || !hasTranscript || !activeToday || excluded.Covers(s.Cwd) || !k.ready(&s, now)
		})
	}
	if k.settings.folder == "" || len(unlogged()) == 0 {
		return nil
	}
	path, err := readDaily(k.settings.folder).ensure(start, now)
	if err != nil {
		return err
	}
	k.today.note = k.follow(path, now)
	// A subagent goes under its parent's line, which the round before has written.
	for sessions := unlogged(); len(sessions) > 0; sessions = unlogged() {
		if err := k.logRound(sessions, now); err != nil {
			return err
		}
	}
	return nil
}

// ready gives a new session a moment to get its title, which is written once.
func (k *Keeper) ready(session *monitor.Session, now time.Time) bool {
	const titleTakes = 20 * time.Second
	due := session.Started.Add(titleTakes)
	if session.Title != "" || session.State != monitor.Running || !now.Before(due) || inFuture(session.Started, now) {
		return true
	}
	k.wakeBy(due)
	return false
}

func (k *Keeper) logRound(sessions []monitor.Session, now time.Time) error {
	target := k.today.note
	waitsForParent := func(s *monitor.Session) bool {
		return slices.ContainsFunc(sessions, func(other monitor.Session) bool { return other.ID == s.Parent && other.Parent != s.ID })
	}
	round := slices.DeleteFunc(slices.Clone(sessions), func(s monitor.Session) bool { return waitsForParent(&s) })
	if len(round) == 0 { // their ancestry is a loop
		round = sessions
	}
	entries := map[string]*entry{}
	err := k.edit(target, func(n *note) error {
		if n.endsInCode() { // perhaps it is being typed
			return errUnclosed
		}
		bindings := n.bindings()
		// Where several go after the same line, the most deeply nested must come first.
		parentLine := func(s monitor.Session) int {
			if parent, isChild := s.ParentKey(); isChild {
				return bindings[parent].link
			}
			return 0
		}
		slices.SortStableFunc(round, func(a, b monitor.Session) int { return cmp.Compare(parentLine(b), parentLine(a)) })
		for _, session := range round {
			logged := &entry{Journal: true}
			logged.observe(&session, k.today.start, now)
			entries[Address(session.Key())] = logged
			if _, present := bindings[session.Key()]; !present && target.Entries[Address(session.Key())] == nil {
				n.log(&session, bindings, logged.Spans[0].Start.In(now.Location()))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for address, logged := range entries {
		target.Entries[address] = cmp.Or(target.Entries[address], logged)
	}
	return k.store.save(target)
}

// log adds a session's line and link: under its parent's, or at the end.
func (n *note) log(session *monitor.Session, bindings map[monitor.Key]bound, start time.Time) {
	const longest = 100
	title := plain.Line(cmp.Or(session.Title, session.Prompt, session.Harness.Name()), longest)
	heading, indent, step, after := title, "", "\t", len(n.lines)-1
	if parentKey, isChild := session.ParentKey(); isChild {
		parent, present := bindings[parentKey]
		if !present {
			return // the user took the parent out
		}
		indent, after = n.childIndent(parent.task), n.end(parent.task)
		step = strings.TrimPrefix(indent, n.lines[parent.task].leading())
	} else if session.Project != "" {
		heading = plain.Line(session.Project, longest) + ": " + title
	}
	n.addAfter(after,
		fmt.Sprintf("%s- %s %s %s %s", indent, Doing, start.Format("15:04"), journalSign, escape(heading)),
		indent+step+"- "+linkText(session.Key(), title))
}
