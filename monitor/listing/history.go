package listing

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"

	"agentik/internal/plain"
	"agentik/monitor"
	"agentik/monitor/history"
	"agentik/monitor/history/report"
	"agentik/monitor/quota"
)

// Usage prints a report and its total. The cost is left out where nothing has one.
func Usage(out io.Writer, by history.Grouping, rows []report.Row) error {
	total := report.Row{Key: "Total"}
	for _, r := range rows {
		total.Add(r.Total)
	}
	lines := [][]string{{
		strings.ToUpper(string(by)), "HARNESS", "PROJECT", "REQUESTS", "INPUT", "OUTPUT", "CACHE READ", "CACHE WRITE", "TOTAL", "COST",
	}}
	for _, r := range append(rows, total) {
		line := []string{plain.Line(r.Key, maxCell), string(r.Harness), plain.Line(r.Project, maxProject), humanize.Comma(r.Requests)}
		for _, count := range []int64{r.Tokens.Input, r.Tokens.Output, r.Tokens.CacheRead, r.Tokens.CacheWrite, r.Tokens.Total()} {
			line = append(line, humanize.Comma(count))
		}
		lines = append(lines, append(line, cmp.Or(r.Cost(), "-")))
	}
	const names, cost = 3, 9 // how many columns hold names; the last column
	widths := make([]int, cost+1)
	for _, line := range lines {
		for i, cell := range line {
			widths[i] = max(widths[i], len([]rune(cell)))
		}
	}
	var text strings.Builder
	for _, line := range lines {
		cells := make([]string, 0, len(line))
		for i, cell := range line {
			switch {
			case i > 0 && i < names && by != history.BySession, i == cost && total.Priced == 0:
			case i < names:
				cells = append(cells, fmt.Sprintf("%-*s", widths[i], cell))
			default:
				cells = append(cells, fmt.Sprintf("%*s", widths[i], cell))
			}
		}
		fmt.Fprintln(&text, strings.Join(cells, "  "))
	}
	if total.Priced > 0 && total.Priced < total.Requests {
		fmt.Fprintf(&text, "\nThe cost leaves out %s requests that have no price.\n", humanize.Comma(total.Requests-total.Priced))
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// Hits prints each hit's session, and its snippet below. On a terminal the match is bold.
func Hits(out io.Writer, hits []report.Hit, terminal bool) error {
	var text strings.Builder
	for _, hit := range hits {
		when := "-"
		if !hit.Time.IsZero() {
			when = hit.Time.Local().Format("2006-01-02 15:04")
		}
		before, match, after := hit.Parts()
		if terminal {
			match = "\x1b[1m" + match + "\x1b[22m"
		}
		fmt.Fprintf(&text, "%s  %s  %s  %s\n  %s: %s%s%s\n", when, hit.Harness, monitor.OneLine(cmp.Or(hit.Project, "-"), maxProject), hit.ID,
			hit.Role, before, match, after)
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// Quotas prints a bar for each limit, and then the providers' notes.
func Quotas(out io.Writer, quotas []quota.Quota, now time.Time) error {
	const barLength = 20
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row(table, "PROVIDER", "LIMIT", "", "REMAINING", "RESETS", "AS OF")
	for _, q := range quotas {
		bar, resets := "", "-"
		if q.Remaining != nil && !q.HasReset(now) {
			filled := min(max(int(*q.Remaining*barLength+0.5), 0), barLength)
			bar = strings.Repeat("█", filled) + strings.Repeat("░", barLength-filled)
		}
		if !q.Resets.IsZero() {
			resets = q.Resets.Local().Format("Mon 2 Jan 15:04")
		}
		row(table, q.Holder(), q.Limit, bar, q.Left(now), resets, humanize.RelTime(q.Observed, now, "ago", "ahead"))
	}
	for _, q := range quotas {
		for _, note := range q.Notes {
			row(table, q.Holder()+": "+note)
		}
	}
	return table.Flush()
}
