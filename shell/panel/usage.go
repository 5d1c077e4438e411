package panel

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gioui.org/layout"

	"agentik/internal/plain"
	"agentik/monitor"
	"agentik/monitor/history/report"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// usageTab shows the tokens of the last days.
type usageTab struct {
	view     *View
	overview state.Inquiry[report.Overview]
	period   int
	chart    chart
	list     scroller
}

func newUsageTab(v *View) *usageTab {
	return &usageTab{view: v, period: 1, overview: state.Inquiry[report.Overview]{Live: true}}
}

func (t *usageTab) move(by step) { t.list.scroll(by) }

func (t *usageTab) layout(gtx layout.Context) layout.Dimensions {
	v := t.view
	inquire(gtx, v, &t.overview, "usage", "--overview")
	if instead := unanswered(v, &t.overview, "Reading the history…"); instead != nil {
		return instead(gtx)
	}
	period := &t.overview.Document.Periods[t.period]
	cards := append(v.warnings(t.overview.Document.Warnings), t.summary(period))
	if period.Requests > 0 {
		cards = append(cards, t.ranking("Projects", period.Projects, period), t.ranking("Models", period.Models, period))
	}
	return t.list.cards(gtx, v.Theme, cards)
}

func (t *usageTab) summary(period *report.Period) layout.Widget {
	v, th := t.view, t.view.Theme
	var choices []theme.Segment
	for i, days := range report.PeriodDays {
		name := state.Plural(days, "day")
		if days == 1 {
			name = "Today"
		}
		choices = append(choices, theme.Segment{ID: theme.ID{Name: name}, Selected: i == t.period, OnClick: func() { t.period = i }})
	}
	var legend []layout.Widget
	for _, harness := range period.Harnesses {
		text := monitor.Harness(harness.Key).Name() + " " + plain.Abbreviated(harness.Tokens.Total())
		legend = append(legend, theme.Padded(layout.Inset{Right: 8},
			theme.Row(5, theme.Dot(8, t.colorOf(harness.Key)), th.Label(theme.Caption, th.Text, text))))
	}
	tokens := period.Tokens
	kinds := fmt.Sprintf("%s input · %s output · %s cache read · %s cache write", plain.Abbreviated(tokens.Input),
		plain.Abbreviated(tokens.Output), plain.Abbreviated(tokens.CacheRead), plain.Abbreviated(tokens.CacheWrite))
	return v.card(theme.Column(8,
		theme.Column(0,
			theme.Spread(8, th.Label(theme.Title, th.Text, plain.Abbreviated(tokens.Total())+" tokens"), th.Choices(choices...)),
			th.Label(theme.Caption, th.Muted,
				joined(state.Plural(int(period.Requests), "request"), hoursAndMinutes(period.Active)+" active", period.Cost()))),
		t.chart.widget(v, period.Bars, report.PeriodDays[t.period] == 1, t.colorOf),
		theme.If(period.Requests > 0, theme.Column(2, theme.Flow(2, legend...), th.Label(theme.Caption.Wrapped(2), th.Muted, kinds)))))
}

// colorOf goes by the longest period, so that a harness keeps its colour in all three.
func (t *usageTab) colorOf(harness string) color.NRGBA {
	th, periods := t.view.Theme, &t.overview.Document.Periods
	rank := slices.IndexFunc(periods[len(periods)-1].Harnesses, func(row report.Row) bool { return row.Key == harness })
	colors := [...]color.NRGBA{
		th.Identities[0], th.Identities[1], th.Identities[4], th.Identities[3], th.Identities[2], th.Identities[5],
		th.Completed, th.Accent, th.Edge,
	}
	return colors[max(rank, 0)%len(colors)]
}

func (t *usageTab) ranking(title string, rows []report.Row, period *report.Period) layout.Widget {
	th := t.view.Theme
	lines := []layout.Widget{th.Label(theme.Status, th.Muted, title)}
	for _, row := range rows {
		share := float32(row.Tokens.Total()) / float32(period.Tokens.Total())
		figure := th.Label(theme.Body, th.Text, plain.Abbreviated(row.Tokens.Total()))
		lines = append(lines, theme.Spread(8, th.Label(theme.Body, th.Text, lastFolders(row.Key)), theme.Row(8,
			th.Label(theme.Caption, th.Muted, row.Cost()),
			theme.Limited(80, th.Bar(share, th.Accent)),
			theme.Sized(40, 0, theme.AtEnd(figure)))))
	}
	return t.view.card(theme.Column(3, lines...))
}

// lastFolders shortens a long path from its start, since the end tells one project from another.
func lastFolders(path string) string {
	const kept = 3
	if folders := strings.Split(path, "/"); len(folders) > kept+1 && folders[0] == "" {
		return "…/" + strings.Join(folders[len(folders)-kept:], "/")
	}
	return path
}
