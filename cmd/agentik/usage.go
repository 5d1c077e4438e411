package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentik/monitor/history"
	"agentik/monitor/listing"
)

type usageFlags struct {
	by, since              string
	dayStarts              int
	asJSON, overview, keep bool
}

func usageCommand() *cobra.Command {
	var f usageFlags
	command := &cobra.Command{Use: "usage", Short: "Count tokens over all history", Args: cobra.NoArgs, RunE: f.run}
	flags := command.Flags()
	flags.StringVar(&f.by, "by", string(history.ByDay), "day, project, model, harness or session")
	flags.StringVar(&f.since, "since", "", "the first day: a date such as 2026-12-31, today, yesterday, or 7d for the last seven")
	flags.IntVar(&f.dayStarts, "day-starts", 0, "the hour at which a day begins (default: usage.day_starts in the settings)")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	// The running Agentik starts these two, so that indexing never adds to its own memory.
	flags.BoolVar(&f.overview, "overview", false, "print what the Usage tab shows")
	flags.BoolVar(&f.keep, "keep", false, "only store what is new")
	flags.Lookup("overview").Hidden, flags.Lookup("keep").Hidden = true, true
	completeFlag(command, "by", history.Groupings)
	return command
}

func (f *usageFlags) run(command *cobra.Command, _ []string) error {
	ctx, out := command.Context(), command.OutOrStdout()
	past, config, err := openHistory()
	if err != nil {
		return err
	}
	if !command.Flags().Changed("day-starts") {
		f.dayStarts = int(config.DayStarts)
	}
	query, err := f.query(time.Now())
	if err != nil {
		return err
	}
	query.Prices = config.Prices
	if f.keep {
		return past.Keep(ctx)
	}
	if f.overview {
		overview, err := past.Overview(ctx, time.Now(), query.Calendar, query.Prices)
		if err != nil {
			return err
		}
		return printDocument(out, overview)
	}
	var erase func()
	past.Progress, erase = progressLine(command.ErrOrStderr())
	report, err := past.Usage(ctx, query)
	erase()
	printWarnings(command, report.Warnings)
	switch {
	case err != nil:
		return err
	case f.asJSON:
		return printDocument(out, report)
	case len(report.Rows) == 0:
		fmt.Fprintln(command.ErrOrStderr(), "No usage. `agentik doctor` says where Agentik looks.")
		return nil
	default:
		return listing.Usage(out, query.By, report.Rows)
	}
}

func (f *usageFlags) query(now time.Time) (history.Query, error) {
	calendar := history.Calendar{Zone: time.Local, FirstHour: f.dayStarts}
	query := history.Query{By: history.Grouping(strings.ToLower(f.by)), Calendar: calendar}
	if !slices.Contains(history.Groupings, query.By) {
		return query, fmt.Errorf("--by takes day, project, model, harness or session, not %q", f.by)
	}
	if f.dayStarts < 0 || f.dayStarts > 23 {
		return query, fmt.Errorf("--day-starts takes an hour from 0 to 23, not %d", f.dayStarts)
	}
	since := strings.ToLower(strings.TrimSpace(f.since))
	date, notDate := time.Parse(time.DateOnly, since)
	days, notDays := strconv.ParseUint(strings.TrimSuffix(since, "d"), 10, 16)
	switch {
	case since == "":
	case since == "today":
		query.Since = calendar.Day(now, 0)
	case since == "yesterday":
		query.Since = calendar.Day(now, -1)
	case notDate == nil:
		query.Since = calendar.Start(date.Date())
	case notDays == nil && days > 0 && strings.HasSuffix(since, "d"):
		query.Since = calendar.Day(now, 1-int(days))
	default:
		return query, fmt.Errorf("--since takes a date such as 2026-12-31, today, yesterday or a number of days such as 7d, not %q", f.since)
	}
	return query, nil
}
