// Package listing prints sessions for a terminal.
package listing

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"agentik/internal/plain"
	"agentik/monitor"
)

const (
	shortestID = 8
	// maxCell also bounds text from another machine or program, which has not been through the monitor.
	maxCell    = 320
	maxProject = 32
)

// Table prints one line for each session, subagents under their parent. A width of zero cuts nothing.
func Table(out io.Writer, sessions []monitor.Session, width int) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tHARNESS\tSTATE\tPROJECT\tACTIVE\tTOKENS\tABOUT")
	ids, now := shortIDs(sessions), time.Now()
	for _, s := range nested(sessions) {
		project := cmp.Or(s.Project, "-")
		if s.Host != "" {
			project = s.Host + ":" + project
		}
		if s.Parent != "" {
			project = "└ " + cmp.Or(s.Title, "subagent")
		}
		row(table, ids[s.ID], string(s.Harness), state(s), monitor.OneLine(project, maxProject),
			activity(s.LastActivity, now), tokens(s.Tokens), about(s))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for line := range strings.Lines(text.String()) {
		if _, err := fmt.Fprintln(out, cut(strings.TrimRight(line, " \n"), width)); err != nil {
			return err
		}
	}
	return nil
}

// Evidence prints why each session has its state, and nothing that was said in it.
func Evidence(out io.Writer, sessions []monitor.Session) error {
	if len(sessions) == 0 {
		_, err := fmt.Fprintln(out, "  none live, and none ended in the last ten minutes")
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	ids := shortIDs(sessions)
	for _, s := range nested(sessions) {
		evidence := s.Evidence
		if s.LastTurn != "" {
			evidence += "; last turn " + string(s.LastTurn)
		}
		if s.PID != 0 {
			evidence = fmt.Sprintf("pid %d (%s): %s", s.PID, s.Ownership, evidence)
		}
		row(table, "", ids[s.ID], string(s.Harness), s.Project, string(s.State), evidence)
	}
	return table.Flush()
}

// Warning describes a source's fault in one line.
func Warning(w monitor.Warning) string {
	text := w.Source + ": " + w.Message
	if w.Stale && !w.LastSuccess.IsZero() {
		text += " (showing what was known at " + w.LastSuccess.Local().Format(time.TimeOnly) + ")"
	}
	return monitor.OneLine(text, 2*maxCell)
}

func row(table io.Writer, cells ...string) {
	for i, cell := range cells {
		cells[i] = monitor.OneLine(cell, maxCell)
	}
	fmt.Fprintln(table, strings.Join(cells, "\t"))
}

// nested puts each subagent after its parent.
func nested(sessions []monitor.Session) []*monitor.Session {
	listed := map[monitor.Key]bool{}
	for i := range sessions {
		listed[sessions[i].Key()] = true
	}
	children := map[monitor.Key][]*monitor.Session{}
	var ordered, tops []*monitor.Session
	for i := range sessions {
		if parent, isChild := sessions[i].ParentKey(); isChild && listed[parent] {
			children[parent] = append(children[parent], &sessions[i])
		} else {
			tops = append(tops, &sessions[i])
		}
	}
	var add func(siblings []*monitor.Session)
	add = func(siblings []*monitor.Session) {
		for _, s := range siblings {
			below := children[s.Key()]
			delete(children, s.Key())
			ordered = append(ordered, s)
			add(below)
		}
	}
	add(tops)
	return ordered
}

// shortIDs returns for each id the shortest prefix that no other has. Ids that begin with a time need long ones.
func shortIDs(sessions []monitor.Session) map[string]string {
	ids := make([]string, len(sessions))
	for i := range sessions {
		ids[i] = sessions[i].ID
	}
	slices.Sort(ids)
	short := make(map[string]string, len(ids))
	for i, id := range ids {
		length := shortestID
		for _, other := range slices.Concat(ids[max(i-1, 0):i], ids[i+1:min(i+2, len(ids))]) {
			for length < len(id) && strings.HasPrefix(other, id[:length]) {
				length++
			}
		}
		short[id] = id[:min(length, len(id))]
	}
	return short
}

func state(s *monitor.Session) string {
	switch {
	case s.Stale:
		return string(s.State) + " (stale)"
	case s.Limit.Reached:
		return string(s.State) + " (limit)"
	case s.State == monitor.Waiting && (s.LastTurn == monitor.TurnFailed || s.LastTurn == monitor.TurnCancelled):
		return string(s.State) + " (" + string(s.LastTurn) + ")"
	default:
		return string(s.State)
	}
}

func about(s *monitor.Session) string {
	text := s.Summary()
	switch {
	case s.State == monitor.Blocked && s.Question.Detail != "":
		return text + ": " + s.Question.Detail
	case !s.Limit.Resets.IsZero():
		return text + " (resets " + s.Limit.Resets.Local().Format("Mon 15:04") + ")"
	case text == s.Task && s.Task != "":
		return fmt.Sprintf("%s (%d/%d)", text, s.Todos.Done, s.Todos.Total)
	default:
		return text
	}
}

func activity(t, now time.Time) string {
	switch {
	case t.IsZero():
		return "-"
	case now.Sub(t) < 24*time.Hour:
		return t.Local().Format("15:04")
	default:
		return t.Local().Format(time.DateOnly)
	}
}

func tokens(t monitor.Tokens) string {
	if t.Total() == 0 {
		return "-"
	}
	return plain.Abbreviated(t.Total())
}

func cut(line string, width int) string {
	if runes := []rune(line); width > 0 && len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return line
}
