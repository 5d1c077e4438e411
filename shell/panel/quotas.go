package panel

import (
	"fmt"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"agentik/monitor"
	"agentik/monitor/quota"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// quotasTab shows what remains of each subscription's limits.
type quotasTab struct {
	view    *View
	report  state.Inquiry[quota.Report]
	refresh bool // the next asking bypasses the cache
	list    scroller
}

func newQuotasTab(v *View) *quotasTab {
	return &quotasTab{view: v, report: state.Inquiry[quota.Report]{Live: true}}
}

func (t *quotasTab) move(by step) { t.list.scroll(by) }

func (t *quotasTab) layout(gtx layout.Context) layout.Dimensions {
	v, th := t.view, t.view.Theme
	if ask, retry := t.report.Need(v.model, v.now, "quotas", "--json"); ask != nil {
		if t.refresh {
			ask.Arguments, t.refresh = []string{"quotas", "--json", "--refresh"}, false
		}
		v.act(*ask)
	} else if !retry.IsZero() {
		gtx.Execute(op.InvalidateCmd{At: retry})
	}
	if instead := unanswered(v, &t.report, "Asking for the quotas…"); instead != nil {
		return instead(gtx)
	}
	refresh := th.TextButton(theme.ID{Name: "Refresh"}, nil, th.Accent, func() {
		t.refresh = true
		t.report.Again()
	})
	if t.report.Waiting() {
		refresh = theme.Padded(theme.Pad(3, 6), th.Label(theme.Status, th.Muted, "Asking…"))
	}
	cards, quotas := v.warnings(t.report.Document.Warnings), t.report.Document.Quotas
	if len(quotas) == 0 {
		return t.list.cards(gtx, th, append(cards, v.placeholder("No quotas are known",
			"They come from Codex and Oh My Pi. For Claude Code, run: agentik setup --claude-statusline", refresh)))
	}
	gtx.Execute(op.InvalidateCmd{At: v.now.Truncate(time.Minute).Add(time.Minute)}) // the ages move on
	for len(quotas) > 0 {
		count := 1
		for count < len(quotas) && quotas[count].Holder() == quotas[0].Holder() && quotas[count].Source == quotas[0].Source {
			count++
		}
		cards, quotas = append(cards, t.holder(quotas[:count])), quotas[count:]
	}
	return t.list.cards(gtx, th, append(cards, theme.Spread(0, theme.Nothing, refresh)))
}

func (t *quotasTab) holder(quotas []quota.Quota) layout.Widget {
	th, now := t.view.Theme, t.view.now
	lines := []layout.Widget{theme.Row(8,
		theme.Limited(300, th.Label(theme.RowTitle, th.Text, quotas[0].Holder())),
		theme.If(quotas[0].Source == monitor.OMP, th.Chip(th.Muted, monitor.OMP.Badge())))}
	for i := range quotas {
		q := &quotas[i]
		ink, bar := th.Muted, th.Bar(0, th.Muted)
		if q.Remaining != nil && !q.HasReset(now) {
			ink = th.Remaining(float32(*q.Remaining))
			bar = th.Bar(float32(*q.Remaining), ink)
		}
		limit := []layout.Widget{
			theme.Spread(8, th.Label(theme.Strong, th.Text, q.Limit), theme.Limited(180, th.Label(theme.Status, ink, q.Left(now)))),
			bar,
			theme.Spread(8, th.Label(theme.Caption, th.Muted, resetsIn(q.Resets, now)), th.Label(theme.Caption, th.Muted, age(q.Observed, now))),
		}
		for _, note := range q.Notes {
			limit = append(limit, th.Label(theme.Caption.Wrapped(3), th.Muted, note))
		}
		lines = append(lines, theme.Column(3, limit...))
	}
	return t.view.card(theme.Column(6, lines...))
}

func resetsIn(at, now time.Time) string {
	if !at.After(now) {
		return ""
	}
	return state.Resets(at, now) + ", in " + roughly(at.Sub(now))
}

func age(observed, now time.Time) string {
	if now.Sub(observed) < time.Minute {
		return "as of now"
	}
	return "as of " + roughly(now.Sub(observed)) + " ago"
}

func roughly(length time.Duration) string {
	if hours := int(length / time.Hour); hours >= 24 {
		return fmt.Sprintf("%dd %dh", hours/24, hours%24)
	}
	return span(length)
}
