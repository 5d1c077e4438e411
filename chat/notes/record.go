package notes

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentik/internal/plain"
	"agentik/monitor"
)

const (
	shownGap     = 10 * time.Minute // spans this close are shown as one
	shownSpans   = 8
	pauseAfter   = 40 * time.Minute
	rememberedBy = 32 // lines, so that one restored by an editor's undo is still known as ours
)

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
