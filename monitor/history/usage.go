package history

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/history/report"
)

// unknown is the key of calls whose journal does not record what is asked.
const unknown = "unknown"

// Grouping says what one row of a report stands for.
type Grouping string

// The groupings.
const (
	ByDay     Grouping = "day"
	ByProject Grouping = "project"
	ByModel   Grouping = "model"
	ByHarness Grouping = "harness"
	BySession Grouping = "session"
)

// Groupings lists every Grouping.
var Groupings = []Grouping{ByDay, ByProject, ByModel, ByHarness, BySession}

// Query asks for a report.
type Query struct {
	By       Grouping
	Since    time.Time // zero means all history
	Calendar Calendar
	Prices   settings.Prices
}

func (c *call) total(prices settings.Prices) report.Total {
	total := report.Total{Tokens: c.tokens, Requests: c.requests, CostUSD: c.cost}
	priced := c.cost > 0
	if !priced && len(prices) > 0 {
		total.CostUSD, priced = prices.Of(c.model).Cost(c.tokens.Input, c.tokens.Output, c.tokens.CacheRead, c.tokens.CacheWrite)
	}
	if priced {
		total.Priced = c.requests
	}
	return total
}

// Usage brings the store up to date and sums it.
func (h History) Usage(ctx context.Context, query Query) (report.Usage, error) {
	var rows tally
	warnings, err := h.withUsage(ctx, func(c *catalog) error {
		rows = tally{}
		if query.By == BySession {
			rows = make(tally, len(c.all))
		}
		projects, days, since := c.projectNames(), dayFinder{Calendar: query.Calendar}, milliseconds(query.Since)
		var last group // calls come in runs
		var row *report.Row
		return c.eachCall(func(maker *conversation, one *call) {
			if one.time < since {
				return
			}
			var next group
			switch query.By {
			case ByDay:
				next.key = days.dateOf(one.time)
			case ByProject:
				next.key = projects[maker.top.cwd]
			case ByModel:
				next.key = one.model
			case ByHarness:
				next.key = string(maker.harness)
			case BySession:
				next.key, next.harness = maker.top.id, maker.harness
			}
			if row == nil || next != last {
				row, last = rows.row(next), next
			}
			if row.Add(one.total(query.Prices)); query.By == BySession && row.Project == "" {
				row.Project = projects[maker.top.cwd]
			}
		})
	})
	usage := report.Usage{Version: report.FormatVersion, Warnings: warnings, Rows: rows.largestFirst()}
	if query.By == ByDay {
		slices.SortFunc(usage.Rows, func(a, b report.Row) int { return cmp.Compare(a.Key, b.Key) })
	}
	return usage, err
}

type group struct {
	key     string
	harness monitor.Harness
}

type tally map[group]*report.Row

func (t tally) row(g group) *report.Row {
	row := t[g]
	if row == nil {
		row = &report.Row{Key: cmp.Or(g.key, unknown), Harness: g.harness}
		t[g] = row
	}
	return row
}

func (t tally) largestFirst() []report.Row {
	type ranked struct {
		tokens int64
		*report.Row
	}
	order := make([]ranked, 0, len(t))
	for _, row := range t {
		order = append(order, ranked{row.Tokens.Total(), row})
	}
	slices.SortFunc(order, func(a, b ranked) int {
		if a.tokens != b.tokens {
			return cmp.Compare(b.tokens, a.tokens)
		}
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Harness, b.Harness))
	})
	rows := make([]report.Row, len(order))
	for i, one := range order {
		const micro = 1e6 // finer digits depend on the order of the sum
		rows[i] = *one.Row
		rows[i].CostUSD = math.Round(one.CostUSD*micro) / micro
	}
	return rows
}

// projectNames names each folder by its last element, or in full where two share that.
func (c *catalog) projectNames() map[string]string {
	names, uses := map[string]string{"": ""}, map[string]int{}
	for _, one := range c.all {
		if _, named := names[one.top.cwd]; !named && !one.hidden {
			name := filepath.Base(one.top.cwd)
			names[one.top.cwd] = name
			uses[name]++
		}
	}
	for cwd, name := range names {
		if uses[name] > 1 {
			names[cwd] = cwd
		}
	}
	return names
}
