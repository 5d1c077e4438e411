package panel

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/history/report"
	"agentik/monitor/quota"
	"agentik/shell/canvas/canvastest"
	"agentik/shell/state"
	"agentik/shell/state/statetest"
)

// inquiries takes the questions that the view has asked since the last call.
func (f *fixture) inquiries() (asked []state.Inquire) {
	f.actions = slices.DeleteFunc(f.actions, func(action state.Action) bool {
		inquiry, asks := action.(state.Inquire)
		if asks {
			asked = append(asked, inquiry)
		}
		return asks
	})
	return asked
}

// answer checks that one question is open, and answers it.
func answer[Document any](f *fixture, question string, document Document, fault error) {
	f.t.Helper()
	asked := f.inquiries()
	if len(asked) != 1 || strings.Join(asked[0].Arguments, " ") != question {
		f.t.Fatalf("asked %v, want %q", asked, question)
	}
	printed, err := json.Marshal(document)
	if err != nil {
		f.t.Fatal(err)
	}
	asked[0].Answer(printed, fault)
	f.Refresh()
	f.settle()
}

func overview() (o report.Overview) {
	row := func(key string, tokens int) report.Row {
		return report.Row{Key: key, Tokens: monitor.Tokens{CacheRead: int64(tokens)}, Requests: 10}
	}
	for p, bars := range []int{24, 7, 30} {
		period, claude, codex := &o.Periods[p], 0, 0
		for i := range bars {
			start := canvastest.Start.AddDate(0, 0, i+1-bars)
			if p == 0 {
				start = canvastest.Start.Truncate(24 * time.Hour).Add(time.Duration(i) * time.Hour)
			}
			first, second := (1+i*i%7)*1e6, i%3*1e6
			period.Bars = append(period.Bars, report.Bar{Start: start, Harnesses: []report.Row{row("claude", first), row("codex", second)}})
			claude, codex = claude+first, codex+second
		}
		period.Total, period.Active = row("", claude+codex).Total, 125*time.Minute
		period.Harnesses = []report.Row{row("claude", claude), row("codex", codex)}
		period.Projects = []report.Row{row("/home/dev/"+strings.Repeat("a-long-folder/", 9)+"shop", claude), row("website", codex)}
		period.Models = []report.Row{row("claude-opus-5-6", claude), row("gpt-6.2-sol", codex)}
		period.Models[1].CostUSD, period.Models[1].Priced = 12.5, 10
	}
	return o
}

func TestUsageShowsPeriodsAndTheBarUnderThePointer(t *testing.T) {
	f := show(t, state.TabUsage, statetest.Busy())
	f.Resize(image.Pt(420+2*ShadowRoom, MaxHeight+2*ShadowRoom), 1)
	f.wantShown("Reading the history…")
	answer(f, "usage --overview", overview(), nil)
	f.wantShown("27M tokens", "2h 5m active", "Claude Code 21M", "website", "$12.50")
	f.Hover("Chart")
	f.wantShown("Wed 30 Dec: 3.0M tokens · Claude Code 3.0M")
	f.Click("30 days")
	f.Hover("Chart")
	f.settle()
	f.Golden("usage")
	f.Click("Today")
	f.wantShown("02:00")
}

func TestUsageIsAskedAgainOnlyAfterWorkOrAnExclusion(t *testing.T) {
	f := show(t, state.TabUsage, statetest.Busy())
	answer(f, "usage --overview", overview(), nil)
	worked := statetest.Busy()
	worked.Sessions[0].Tokens.Output += 5
	f.model.Observe(worked, f.Now)
	f.Refresh()
	if asked := f.inquiries(); len(asked) > 0 {
		t.Fatalf("asked again at once: %v", asked)
	}
	f.Advance(31 * time.Second)
	answer(f, "usage --overview", overview(), nil)
	f.Advance(time.Minute)
	f.Refresh()
	if asked := f.inquiries(); len(asked) > 0 {
		t.Fatalf("asked while all was quiet: %v", asked)
	}
	excluding := settings.Default()
	excluding.ExcludedProjects = settings.Projects{"website"}
	f.model.SetSettings(excluding)
	f.Refresh()
	f.wantHidden("website")
	answer(f, "usage --overview", report.Overview{}, errors.New("the disk is full"))
	f.wantShown("the disk is full")
	f.Click("Try again")
	answer(f, "usage --overview", overview(), nil)
	f.wantShown("27M tokens")
}

func TestQuotasShowWhatRemainsAndHowOldThatIs(t *testing.T) {
	now := canvastest.Start
	usage := quota.Report{Quotas: []quota.Quota{
		{Provider: "Codex", Plan: "plus", Limit: "5 hours", Remaining: new(0.02), Resets: now.Add(-time.Hour), Observed: now.Add(-3 * time.Hour)},
		{Provider: "Codex", Plan: "plus", Limit: "7 days", Remaining: new(0.65), Resets: now.Add(93 * time.Hour), Observed: now.Add(-3 * time.Hour)},
		{
			Source: monitor.OMP, Provider: "copilot", Limit: "Premium", Remaining: new(0.07), Amount: "21 requests",
			Notes: []string{"Overage is off"}, Observed: now,
		},
	}}
	f := show(t, state.TabQuotas, statetest.Busy())
	answer(f, "quotas --json", usage, nil)
	f.wantShown("Codex · plus", "Reset since it was read", "65% left", "in 3d 21h", "as of 3h ago", "21 requests left", "Overage is off")
	f.wantHidden("2% left")
	f.Golden("quotas")
	f.Click("Refresh")
	answer(f, "quotas --json --refresh", quota.Report{}, nil)
	f.wantShown("No quotas are known")
}

func TestQuotasReadBeforeTheClockWasSetBackHaveNoNegativeAge(t *testing.T) {
	f := show(t, state.TabQuotas, statetest.Busy())
	ahead := quota.Quota{Provider: "Codex", Limit: "7 days", Remaining: new(0.5), Observed: f.Now.Add(5 * time.Hour)}
	answer(f, "quotas --json", quota.Report{Quotas: []quota.Quota{ahead}}, nil)
	f.wantShown("as of now")
}

func TestASearchHitOpensItsMessage(t *testing.T) {
	f := show(t, state.TabSessions, statetest.Busy())
	for i := range 400 {
		f.messages = append(f.messages, said(monitor.RoleUser, fmt.Sprintf("Message %d.", i)))
	}
	f.Press("/")
	f.Type("-größe")
	f.Click(searchAll)
	f.Type("n")
	answer(f, "search --json -- -größe", report.Results{}, nil)
	hit := report.Hit{
		ID: "old", Harness: monitor.Codex, Project: "shop", Title: "Cart sizes", Role: monitor.RoleUser, Time: canvastest.Start, Cursor: 120,
		Snippet: "…die Schuh-Größen " + strings.Repeat("and more words ", 9), Match: [2]int{12, 21},
	}
	answer(f, "search --json -- -größen", report.Results{Hits: []report.Hit{hit, hit}, More: true}, nil)
	f.Golden("search")
	f.Press(key.NameReturn)
	f.settle()
	if place := f.view.Place(); place.Session != hit.Key() || place.Page != state.PageActivity {
		t.Fatalf("at %+v", place)
	}
	f.wantShown("Message 120.", "Message 121.")
	f.wantHidden("Message 118.")
	f.Press(key.NameEscape)
	f.wantShown("Cart sizes")
}
