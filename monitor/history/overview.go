package history

import (
	"context"
	"slices"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/history/report"
)

const (
	topRows = 5
	// longestPause is the gap between two calls of a session that still counts as work.
	longestPause = 5 * time.Minute
)

// Overview brings the store up to date and sums the days up to now.
func (h History) Overview(ctx context.Context, now time.Time, calendar Calendar, prices settings.Prices) (report.Overview, error) {
	var overview report.Overview
	warnings, err := h.withUsage(ctx, func(c *catalog) error {
		var sums [len(report.PeriodDays)]*periodSum
		for i, days := range report.PeriodDays {
			sums[i] = newPeriodSum(now, calendar, days)
		}
		longest, projects := sums[len(sums)-1], c.projectNames()
		minutes := map[*conversation][]int64{}
		err := c.eachCall(func(maker *conversation, one *call) {
			if !longest.holds(one.time) {
				return
			}
			total := one.total(prices)
			for _, sum := range sums {
				if sum.holds(one.time) {
					sum.add(one, total, maker.harness, projects[maker.top.cwd])
				}
			}
			if own, minute := minutes[maker], one.time/time.Minute.Milliseconds(); len(own) == 0 || own[len(own)-1] != minute {
				minutes[maker] = append(own, minute)
			}
		})
		active := activeMinutes(minutes)
		for i, sum := range sums {
			overview.Periods[i] = sum.period(active)
		}
		return err
	})
	overview.Warnings = warnings
	return overview, err
}

// activeMinutes joins each conversation's minutes over its short pauses. Agents that work at once count once.
func activeMinutes(called map[*conversation][]int64) map[int64]bool {
	active := map[int64]bool{}
	for _, minutes := range called {
		slices.Sort(minutes)
		for i, minute := range minutes {
			from := minute
			if i > 0 && minute-minutes[i-1] <= int64(longestPause/time.Minute) {
				from = minutes[i-1]
			}
			for ; from <= minute; from++ {
				active[from] = true
			}
		}
	}
	return active
}

type periodSum struct {
	edges                       []int64 // of the bars, and the end of the last
	bars                        []tally
	total                       report.Total
	harnesses, projects, models tally
}

func newPeriodSum(now time.Time, calendar Calendar, days int) *periodSum {
	p := &periodSum{harnesses: tally{}, projects: tally{}, models: tally{}}
	end := calendar.Day(now, 1)
	for start := calendar.Day(now, 1-days); start.Before(end); {
		p.edges, p.bars = append(p.edges, start.UnixMilli()), append(p.bars, tally{})
		if days == 1 {
			start = start.Add(time.Hour)
		} else {
			start = calendar.Day(start, 1)
		}
	}
	p.edges = append(p.edges, end.UnixMilli())
	return p
}

func (p *periodSum) holds(at int64) bool { return at >= p.edges[0] && at < p.edges[len(p.bars)] }

func (p *periodSum) add(one *call, total report.Total, harness monitor.Harness, project string) {
	after, _ := slices.BinarySearch(p.edges, one.time+1)
	p.total.Add(total)
	p.bars[after-1].row(group{key: string(harness)}).Add(total)
	p.harnesses.row(group{key: string(harness)}).Add(total)
	p.projects.row(group{key: project}).Add(total)
	p.models.row(group{key: one.model}).Add(total)
}

func (p *periodSum) period(active map[int64]bool) report.Period {
	top := func(t tally) []report.Row { return t.largestFirst()[:min(len(t), topRows)] }
	period := report.Period{Total: p.total, Harnesses: p.harnesses.largestFirst(), Projects: top(p.projects), Models: top(p.models)}
	for i, bar := range p.bars {
		stacked := report.Bar{Start: time.UnixMilli(p.edges[i])}
		for _, harness := range period.Harnesses {
			if part := bar[group{key: harness.Key}]; part != nil {
				stacked.Harnesses = append(stacked.Harnesses, *part)
			}
		}
		period.Bars = append(period.Bars, stacked)
	}
	for minute := range active {
		if p.holds(minute * time.Minute.Milliseconds()) {
			period.Active += time.Minute
		}
	}
	return period
}
