package state

import (
	"fmt"
	"time"

	"agentik/monitor"
)

// Concern is a part of Agentik that can have a lasting fault.
type Concern uint8

// The concerns, in the order that they are shown.
const (
	ConcernSettings Concern = iota
	ConcernPalette
	ConcernKeyboard
	ConcernNotes
	concernCount
)

type problems [concernCount]string

// Problem is a lasting fault, ready to show.
type Problem struct {
	Title, Detail string
	Stale         bool // sessions on show may be out of date
}

// SetProblem records a concern's fault, or with nil clears it. It reports whether that is news.
func (m *Model) SetProblem(concern Concern, err error) bool {
	message := ""
	if err != nil {
		message = err.Error()
	}
	changed := m.problems[concern] != message
	m.problems[concern] = message
	return changed
}

// Problems lists the monitor's warnings, then Agentik's own.
func (m *Model) Problems(now time.Time) []Problem {
	var all []Problem
	for _, warning := range m.snapshot.Warnings {
		all = append(all, sourceProblem(warning, now))
	}
	titles := problems{
		ConcernSettings: "Settings have a mistake; the last good ones are in use",
		ConcernPalette:  "The palette cannot be read",
		ConcernNotes:    "A note cannot be kept up to date",
		ConcernKeyboard: "The keyboard does not work here",
	}
	for concern, message := range m.problems {
		if message != "" {
			all = append(all, Problem{Title: titles[concern], Detail: message})
		}
	}
	return all
}

func sourceProblem(warning monitor.Warning, now time.Time) Problem {
	condition, refreshed := "is failing", "never refreshed"
	if warning.Stale {
		condition = "is stale"
	}
	if !warning.LastSuccess.IsZero() {
		refreshed = "last refreshed at " + warning.LastSuccess.In(now.Location()).Format(time.TimeOnly)
	}
	return Problem{
		Title:  fmt.Sprintf("%s %s, %s", monitor.Harness(warning.Source).Name(), condition, refreshed),
		Detail: warning.Message,
		Stale:  warning.Stale,
	}
}
