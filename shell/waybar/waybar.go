// Package waybar puts the pill's content in the form that a Waybar custom module reads.
package waybar

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"agentik/internal/plain"
	"agentik/monitor"
	"agentik/shell/state"
)

const (
	maxName        = 24
	maxDetail      = 70
	maxTooltipRows = 20
)

// Module is one line of the stream. Text and Tooltip are Pango markup.
type Module struct {
	Text    string   `json:"text"`
	Alt     string   `json:"alt"`
	Tooltip string   `json:"tooltip"`
	Class   []string `json:"class"`
}

// byUrgency is the order of the classes, the counts and the tooltip's rows.
var byUrgency = []monitor.State{monitor.Blocked, monitor.Running, monitor.Waiting}

// Describe says what the bar shows for a model. With no live session the text is empty, which hides the module.
func Describe(model *state.Model, now time.Time) Module {
	sessions := slices.Clone(model.Live())
	slices.SortStableFunc(sessions, func(a, b *monitor.Session) int {
		return cmp.Compare(slices.Index(byUrgency, a.State), slices.Index(byUrgency, b.State))
	})
	module := Module{Alt: "idle"}
	var rows []string
	if len(sessions) > 0 {
		module.Alt, module.Text = string(sessions[0].State), text(model, sessions[0])
	} else {
		rows = append(rows, "No agent is running")
	}
	for _, session := range sessions[:min(len(sessions), maxTooltipRows)] {
		rows = append(rows, row(model, session))
	}
	if more := len(sessions) - maxTooltipRows; more > 0 {
		rows = append(rows, fmt.Sprintf("and %d more", more))
	}
	module.Class = []string{module.Alt}
	problems := model.Problems(now)
	for _, problem := range problems {
		rows = append(rows, markup(problem.Title, maxDetail))
	}
	if slices.ContainsFunc(problems, func(problem state.Problem) bool { return problem.Stale }) {
		module.Class = append(module.Class, "stale")
	}
	module.Tooltip = strings.Join(rows, "\n")
	return module
}

// text names the most urgent session, and counts them all if there are others.
func text(model *state.Model, first *monitor.Session) string {
	parts := []string{markup(model.PublicName(first), maxName) + ": " + markup(state.Status(first), maxName)}
	if counts := model.Counts(); counts.Total() > 1 {
		for i, count := range []int{counts.Blocked, counts.Running, counts.Waiting} {
			if count > 0 {
				parts = append(parts, fmt.Sprintf("%d %s", count, byUrgency[i]))
			}
		}
	}
	return strings.Join(parts, " · ")
}

func row(model *state.Model, session *monitor.Session) string {
	line := "<b>" + markup(model.PublicName(session), maxName) + "</b>"
	private := model.Settings().Privacy
	if session.Host != "" && !private {
		line += " on " + markup(session.Host, maxName)
	}
	line += "  " + markup(state.Status(session), maxName)
	if detail := model.Line(session); detail != "" && !private {
		line += "  <i>" + markup(detail, maxDetail) + "</i>"
	}
	return line
}

func markup(text string, limit int) string { return html.EscapeString(plain.Line(text, limit)) }
