package notes

import (
	"context"
	"maps"
	"slices"
	"time"

	"agentik/monitor"
	"agentik/monitor/harnesses"
)

// History lists at least those sessions of a harness that were active since a time, and those with the ids.
type History func(ctx context.Context, harness monitor.Harness, since time.Time, ids ...string) []monitor.Session

// backlog is today's sessions that had ended before the journal was being kept.
type backlog struct {
	fetchedFor journalSettings
	sessions   []monitor.Session // until they are written
}

// withBacklog adds them to a snapshot. They are looked for at the start, and when the journal's settings change.
func (k *Keeper) withBacklog(ctx context.Context, snapshot monitor.Snapshot, history History, earlier *backlog) monitor.Snapshot {
	k.inbox.Lock()
	journal := k.given
	k.inbox.Unlock()
	if journal != earlier.fetchedFor {
		*earlier = backlog{fetchedFor: journal}
		if journal.folder != "" {
			earlier.sessions = endedSince(ctx, history, journal.startOfDay(time.Now()))
		}
	}
	if len(earlier.sessions) == 0 {
		return snapshot
	}
	listed := map[monitor.Key]bool{}
	for i := range snapshot.Sessions {
		listed[snapshot.Sessions[i].Key()] = true
	}
	earlier.sessions = slices.DeleteFunc(earlier.sessions, func(s monitor.Session) bool { return listed[s.Key()] })
	snapshot.Sessions = slices.Concat(earlier.sessions, snapshot.Sessions)
	slices.SortStableFunc(snapshot.Sessions, func(a, b monitor.Session) int { return a.Started.Compare(b.Started) })
	return snapshot
}

func endedSince(ctx context.Context, history History, start time.Time) (ended []monitor.Session) {
	for _, driver := range harnesses.Drivers {
		for _, session := range history(ctx, driver.Harness, start) {
			if !session.State.Live() && !session.LastActivity.Before(start) {
				ended = append(ended, session)
			}
		}
	}
	return ended
}

// withMissing adds to a snapshot the fate of each followed session that has left it, or that ended
// while Agentik was not running. Each is looked for once.
func (k *Keeper) withMissing(
	ctx context.Context, snapshot monitor.Snapshot, history History, traced map[monitor.Key]bool,
) monitor.Snapshot {
	missing := k.unsettled()
	for i := range snapshot.Sessions {
		delete(missing, snapshot.Sessions[i].Key())
		delete(traced, snapshot.Sessions[i].Key())
	}
	maps.DeleteFunc(missing, func(key monitor.Key, _ bool) bool { return traced[key] })
	ids, found := map[monitor.Harness][]string{}, map[monitor.Harness][]monitor.Session{}
	for key := range missing {
		traced[key], ids[key.Harness] = true, append(ids[key.Harness], key.ID)
	}
	for harness := range ids {
		found[harness] = history(ctx, harness, time.Now(), ids[harness]...)
	}
	for key, inTurn := range missing {
		if at := slices.IndexFunc(found[key.Harness], func(s monitor.Session) bool { return s.ID == key.ID }); at >= 0 {
			snapshot.Sessions = append(slices.Clip(snapshot.Sessions), found[key.Harness][at])
		} else if inTurn && ctx.Err() == nil {
			lost := monitor.Session{ID: key.ID, Harness: key.Harness, State: monitor.Failed}
			snapshot.Sessions = append(slices.Clip(snapshot.Sessions), lost)
		}
	}
	return snapshot
}

// unsettled lists the sessions whose fate matters to a note, and whether each was last seen in a turn.
func (k *Keeper) unsettled() map[monitor.Key]bool {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.load()
	sessions := map[monitor.Key]bool{}
	for _, target := range k.notes {
		for address, known := range target.Entries {
			session, _ := ParseAddress(address)
			if _, open := k.tasks[target.Path][session]; known.Status != "" && (open || known.inTurn()) {
				sessions[session] = known.inTurn()
			}
		}
	}
	return sessions
}
