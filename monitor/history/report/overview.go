package report

import (
	"time"

	"agentik/monitor"
)

// PeriodDays are the lengths of an overview's periods, each ending with today.
var PeriodDays = [...]int{1, 7, 30}

// Overview is what the Usage tab shows.
type Overview struct {
	Periods  [len(PeriodDays)]Period
	Warnings []monitor.Warning
}

// Period sums some days.
type Period struct {
	Total
	Active                      time.Duration // in which any agent was at work
	Bars                        []Bar         // hours for one day, else days
	Harnesses, Projects, Models []Row         // largest first
}

// Bar is one hour or day.
type Bar struct {
	Start     time.Time
	Harnesses []Row // in the period's order
}
