package panel

import (
	"slices"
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
	view   *View
	report state.Inquiry[quota.Report]
	list   scroller
}

func newQuotasTab(v *View) *quotasTab {
	return &quotasTab{view: v, report: state.Inquiry[quota.Report]{Live: true}}
}

func (t *quotasTab) move(by step) { t.list.scroll(by) }

func (t *quotasTab) layout(gtx layout.Context) layout.Dimensions {
	v, th := t.view, t.view.Theme
	inquire(gtx, v, &t.report, "quotas", "--json")
	if instead := unanswered(v, &t.report, "Asking for the quotas…"); instead != nil {
		return instead(gtx)
	}
	refresh := th.TextButton(theme.ID{Name: "Refresh"}, nil, th.Accent, func() { t.report.AgainWith("--refresh") })
	if t.report.Waiting() {
		refresh = theme.Padded(theme.Pad(3, 6), th.Label(theme.Status, th.Muted, "Asking…"))
	}
	cards, quotas := v.warnings(t.report.Document.Warnings), t.report.Document.Quotas
	if len(quotas) == 0 {
		return t.list.cards(gtx, th, append(cards, v.placeholder("No quotas are known",
			"They come from Codex and Oh My Pi. For Claude Code, run:",
			th.Label(theme.Code, th.Text, "agentik setup --claude-statusline"), refresh)))
	}
	gtx.Execute(op.InvalidateCmd{At: v.now.Add(time.Minute / 2)}) // the ages move on
	for len(quotas) > 0 {
		count := 1
		for count < len(quotas) && quotas[count].Holder() == quotas[0].Holder() && quotas[count].Source == quotas[0].Source {
			count++
		}
		cards, quotas = append(cards, t.holder(quotas[:count])), quotas[count:]
	}
	return t.list.cards(gtx, th, append(cards, theme.Spread(0, theme.Nothing, refresh)))
}

// holder is the card of one subscription. It gives the age of its oldest figure.
func (t *quotasTab) holder(quotas []quota.Quota) layout.Widget {
	th := t.view.Theme
	oldest := slices.MinFunc(quotas, func(a, b quota.Quota) int { return a.Observed.Compare(b.Observed) })
	name := theme.Shrinking(8,
		th.Label(theme.RowTitle, th.Text, quotas[0].Holder()),
		theme.Row(0, theme.If(quotas[0].Source == monitor.OMP, th.Chip(th.Muted, monitor.OMP.Badge()))))
	lines := []layout.Widget{theme.Spread(8, name, th.Label(theme.Caption, th.Muted, age(oldest.Observed, t.view.now)))}
	for i := range quotas {
		lines = append(lines, t.limit(&quotas[i]))
	}
	return t.view.card(theme.Column(10, lines...))
}

func (t *quotasTab) limit(q *quota.Quota) layout.Widget {
	th, now := t.view.Theme, t.view.now
	left, ink, fill := q.Left(now), th.Muted, float32(0)
	switch {
	case q.HasReset(now):
		left = "Reset since it was read"
	case q.Remaining != nil:
		fill = float32(*q.Remaining)
		ink = th.Remaining(fill)
	}
	lines := []layout.Widget{
		th.Label(theme.Strong, th.Text, q.Limit),
		th.Bar(fill, ink),
		theme.Spread(8, th.Label(theme.Status, ink, left), th.Label(theme.Caption, th.Muted, resetsIn(q.Resets, now))),
	}
	for _, note := range q.Notes {
		lines = append(lines, th.Label(theme.Caption.Wrapped(3), th.Muted, note))
	}
	return theme.Column(3, lines...)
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
