package notes

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"agentik/internal/plain"
	"agentik/internal/wallclock"
	"agentik/monitor"
)

const (
	spanGap      = 5 * time.Minute  // activity this close is one span
	shownGap     = 10 * time.Minute // spans this close are shown as one
	shownSpans   = 8
	pauseAfter   = 40 * time.Minute
	rememberedBy = 32 // lines, so that one restored by an editor's undo is still known as ours
)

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

// record is what a task should say of its session. Empty lines are left as they are.
type record struct {
	keyword     Keyword
	reply, time string
}

// record changes only when the session's state does, not with every token, so that an open editor is seldom disturbed.
func (e *entry) record(session monitor.Key, now time.Time) record {
	wanted := record{keyword: e.Status}
	if e.Journal && e.Status != Done {
		idle := now.Sub(e.lastActivity()) >= pauseAfter || inFuture(e.lastActivity(), now)
		if wanted.keyword = Doing; e.Status != Doing && idle {
			wanted.keyword = Paused
		}
	}
	if e.inTurn() && wanted.keyword != Paused {
		return wanted
	}
	if reply := inert(e.reply); reply != "" && !e.Journal {
		wanted.reply = replySign + " " + reply
	}
	if len(e.Spans) > 0 {
		wanted.time = e.timeLine(session.Harness, now.Location())
	}
	return wanted
}

func (r record) hash() uint64 { return hash(string(r.keyword), r.reply, r.time) }

func (e *entry) timeLine(harness monitor.Harness, zone *time.Location) string {
	var total time.Duration
	var merged []span
	for _, active := range e.Spans {
		total += active.End.Sub(active.Start)
		if last := len(merged) - 1; last >= 0 && active.Start.Sub(merged[last].End).Abs() <= shownGap {
			merged[last].End = active.End
		} else {
			merged = append(merged, active)
		}
	}
	var shown []string
	for _, active := range merged[max(0, len(merged)-shownSpans):] {
		shown = append(shown, active.Start.In(zone).Format("15:04")+"–"+active.End.In(zone).Format("15:04"))
	}
	if len(merged) > shownSpans {
		shown[0] = "… " + shown[0]
	}
	parts := []string{strings.Join(shown, "、"), "共 " + Minutes(total)}
	if e.Tokens > 0 {
		parts = append(parts, plain.Abbreviated(e.Tokens)+" tok")
	}
	return timeSign + " " + strings.Join(append(parts, escape(harness.Badge())), " · ")
}

// Minutes writes a length of time as "52m", "1h" or "1h5m", and never as less than a minute.
func Minutes(length time.Duration) string {
	switch minutes := max(1, int(length.Round(time.Minute).Minutes())); {
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes%60 == 0:
		return fmt.Sprintf("%dh", minutes/60)
	default:
		return fmt.Sprintf("%dh%dm", minutes/60, minutes%60)
	}
}

// write brings a task up to a record. A task that the user has finished is left alone.
func (n *note) write(at bound, e *entry, wanted record, now time.Time) {
	subject := taskOf(&n.lines[at.task])
	if subject.finished() {
		return
	}
	follows := slices.Contains(followingKeywords, subject.keyword) || e.Journal && subject.keyword == Paused
	switch {
	case wanted.keyword == Done:
		n.replaced[at.task] = subject.with(Done + Keyword(now.Format(" 15:04")))
	case follows && wanted.keyword != "" && (wanted.keyword != Doing || subject.keyword != Delegated):
		n.replaced[at.task] = subject.with(wanted.keyword)
	}
	after := n.end(at.link)
	for _, part := range []struct{ sign, text string }{{replySign, wanted.reply}, {timeSign, wanted.time}} {
		children := n.children(at.task)
		own := slices.IndexFunc(children, func(child int) bool {
			body := n.lines[child].body()
			return strings.HasPrefix(body, part.sign) && (body == part.text || slices.Contains(e.Written, hash(body)))
		})
		if own >= 0 {
			after = n.end(children[own])
		}
		switch {
		case part.text == "":
			continue
		case own >= 0:
			l := &n.lines[children[own]]
			n.replaced[children[own]] = l.text[:l.content] + part.text
		default:
			n.addAfter(after, n.lines[at.link].leading()+"- "+part.text)
		}
		if !slices.Contains(e.Written, hash(part.text)) {
			e.Written = append(e.Written[max(0, len(e.Written)-rememberedBy):], hash(part.text))
		}
	}
}
