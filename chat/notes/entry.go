package notes

import (
	"cmp"
	"hash/fnv"
	"strings"
	"time"

	"agentik/internal/wallclock"
	"agentik/monitor"
)

// spanGap is how close activity must be to make one span.
const spanGap = 5 * time.Minute

type span struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
}

// entry is what is remembered of one session in one note. It holds no conversation text.
type entry struct {
	Journal bool    `json:"journal,omitempty"` // a line of the daily journal, not a delegated task
	Status  Keyword `json:"status,omitempty"`  // how the session last stood
	Spans   []span  `json:"spans,omitempty"`
	Tokens  int64   `json:"tokens,omitempty"`
	// Written holds the hashes of our reply and time lines. A line that the user wrote or edited matches none.
	Written []uint64 `json:"written,omitempty"`
	// Applied is the hash of the record last written. Until that changes, the user's edits are left in peace.
	Applied uint64 `json:"applied,omitempty"`

	reply  string
	missed uint64    // the hash of a record whose link was not in the note
	seen   time.Time // when this process last saw how the session stands
	// interrupted says that the clock was set, or the machine slept, since the last span ended.
	interrupted bool
}

func hash(parts ...string) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(strings.Join(parts, "\x00")))
	return sum.Sum64()
}

func keywordOf(session *monitor.Session) Keyword {
	switch {
	case session.Archived:
		return Done
	case session.State == monitor.Running:
		return Doing
	case session.State == monitor.Blocked:
		return NeedOK
	case session.Limit.Reached:
		return HitLimit
	case session.State == monitor.Failed || session.LastTurn == monitor.TurnFailed:
		return Errored
	default:
		return ToReview
	}
}

// observe takes in how the session stands. Activity before since is not counted.
func (e *entry) observe(session *monitor.Session, since, now time.Time) {
	if e.Status == Done {
		return
	}
	if !e.seen.IsZero() && wallclock.Jump(e.seen, now).Abs() > spanGap || inFuture(e.lastActivity(), now) {
		e.interrupted = true
	}
	e.seen = now
	if latest := session.LastActivity; !latest.Before(since) && !inFuture(latest, now) {
		start := session.TurnStarted
		if start.Before(since) || start.After(latest) {
			start = latest
		}
		newTurn := session.TurnStarted.After(e.lastActivity()) && !inFuture(session.TurnStarted, now)
		e.count(span{start, latest}, e.Status == Doing && !newTurn, now)
	}
	e.Status, e.Tokens = keywordOf(session), max(e.Tokens, session.Tokens.Total())
	if e.reply = session.Reply; e.Status == Errored || e.Status == HitLimit {
		e.reply = cmp.Or(session.Failure, session.Reply)
	}
}

// inFuture holds for what was written before the clock was set back.
func inFuture(written, now time.Time) bool { return written.Sub(now) > spanGap }

// count adds a turn's activity to the spans.
func (e *entry) count(turn span, sameTurn bool, now time.Time) {
	last := e.lastActivity()
	switch {
	case !turn.End.After(last) && !inFuture(last, now):
		return
	case len(e.Spans) > 0 && !e.interrupted && (sameTurn || turn.End.Sub(last) <= spanGap):
		e.Spans[len(e.Spans)-1].End = turn.End
	case turn.Start.Before(last) || e.interrupted && sameTurn:
		e.Spans = append(e.Spans, span{turn.End, turn.End})
	default:
		e.Spans = append(e.Spans, turn)
	}
	e.interrupted = false
}

func (e *entry) inTurn() bool { return e.Status == Doing || e.Status == NeedOK }

func (e *entry) lastActivity() time.Time {
	if len(e.Spans) == 0 {
		return time.Time{}
	}
	return e.Spans[len(e.Spans)-1].End
}
