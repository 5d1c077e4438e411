package pill

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

const (
	tipWidth    = 300
	tipGap      = 6
	tipSessions = 15
	tipProblems = 3
)

// tooltip lists the sessions and any problems once the pointer has rested on the capsule.
func (v *View) tooltip(gtx layout.Context, face *state.Face, capsule image.Rectangle) {
	due := v.hoveredSince.Add(theme.TipDelay)
	if v.hoveredSince.IsZero() || v.tipDismissed || gtx.Now.Before(due) {
		if gtx.Now.Before(due) {
			gtx.Execute(op.InvalidateCmd{At: due})
		}
		v.setHeight(Height)
		return
	}
	anchor, surface := v.model.Settings().Pill.Anchor, gtx.Constraints.Max
	width := min(gtx.Dp(tipWidth), surface.X)
	gtx.Constraints = layout.Constraints{Min: image.Pt(width, 0), Max: image.Pt(width, math.MaxInt16)}
	box := theme.Box{Fill: v.Theme.Panel, Border: v.Theme.Line, Radius: 12, Padding: theme.Pad(8, 12)}
	drawing, size := theme.Record(gtx, box.Around(v.tipContent(face, gtx.Now)))

	room := tipGap + int(math.Ceil(float64(size.Y)/float64(gtx.Metric.PxPerDp)))
	at := image.Pt(align(anchor, size, surface).X, capsule.Max.Y+gtx.Dp(tipGap))
	if anchor.Has(settings.AnchorBottom) {
		at.Y = capsule.Min.Y - gtx.Dp(tipGap) - size.Y
	} else if !anchor.Has(settings.AnchorTop) {
		room *= 2 // a centred surface grows both ways
	}
	v.setHeight(Height + room)
	defer op.Offset(at).Push(gtx.Ops).Pop()
	drawing.Add(gtx.Ops)
}

func (v *View) setHeight(height int) {
	if height != v.height {
		v.height = height
		v.Theme.Later(func() { v.OnHeight(height) })
	}
}

func (v *View) tipContent(face *state.Face, now time.Time) layout.Widget {
	th, counts, live := v.Theme, face.Counts, v.model.Live()
	summary := fmt.Sprintf("%d running · %d blocked · %d waiting", counts.Running, counts.Blocked, counts.Waiting)
	if len(live) == 0 {
		summary = "No coding agent is running"
	}
	lines := []layout.Widget{th.Label(theme.Status, th.Text, summary)}
	listed := v.model.MostUrgent(tipSessions)
	for i, session := range live {
		if slices.Contains(listed, session) {
			lines = append(lines, v.tipLine(i+1, session))
		}
	}
	if more := len(live) - tipSessions; more > 0 {
		lines = append(lines, th.Label(theme.Caption, th.Muted, fmt.Sprintf("and %d more", more)))
	}
	problems := v.model.Problems(now)
	for _, problem := range problems[:min(len(problems), tipProblems)] {
		lines = append(lines, theme.Padded(theme.Pad(3, 0), th.Divider), th.Label(theme.Status.Wrapped(2), th.Waiting, problem.Title))
		if !v.model.Settings().Privacy { // an error can name a project's path
			lines = append(lines, th.Label(theme.Caption.Wrapped(3), th.Muted, problem.Detail))
		}
	}
	return theme.Column(2, lines...)
}

func (v *View) tipLine(ordinal int, session *monitor.Session) layout.Widget {
	th := v.Theme
	var harness string
	if !v.model.Settings().Privacy { // which makes it the name
		harness = session.Harness.Badge()
	}
	return theme.Spread(8,
		theme.Row(6,
			th.Marker(session.Key()),
			theme.Sized(2*digitWidth, 0, th.Label(theme.Caption, th.Muted, strconv.Itoa(ordinal))),
			theme.Limited(110, th.Label(theme.Caption, th.Text, v.model.PublicName(session))),
			th.Label(theme.Caption, th.Muted, harness)),
		th.Label(theme.Status, th.Status(session), state.Status(session)))
}
