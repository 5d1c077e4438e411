package pill

import (
	"image"
	"math"
	"strconv"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

const (
	orbSize      = 20
	orbEntersAt  = 16
	digitWidth   = 7
	labelWidth   = 72  // the longest state, so that the pill keeps its width while sessions rotate
	longerLabels = 148 // in presentation mode
)

func (v *View) collapsed(face *state.Face, now time.Time) layout.Widget {
	th := v.Theme
	problems := v.model.Problems(now)
	warningInk := th.Muted
	for _, problem := range problems {
		if problem.Stale {
			warningInk = th.Waiting
		}
	}
	counts := face.Counts
	blocked, waiting := th.CountChips(counts.Blocked, counts.Waiting, v.model.AllReceded(counts))
	inset := layout.Inset{Left: 6, Right: 8}
	if blocked != nil || waiting != nil {
		inset.Right = 5
	}
	return theme.Padded(inset, theme.Row(4,
		v.current(face, now),
		theme.If(face.Pinned, th.Icon(theme.IconPin, 13, th.Muted)),
		theme.If(len(problems) > 0, th.Icon(theme.IconWarning, 14, warningInk)),
		blocked, waiting))
}

// current is the session on show: its orb, marker and label, which fade together.
func (v *View) current(face *state.Face, now time.Time) layout.Widget {
	th, session := v.Theme, face.Session
	if session == nil {
		text := "No agents"
		if !v.model.Loaded() {
			text = "Agentik"
		}
		return theme.Row(6, v.orb(face, nil, now), theme.Padded(layout.Inset{Right: 4}, th.Label(theme.Body, th.Muted, text)))
	}
	var ordinal layout.Widget
	if v.model.Settings().ShowNumber {
		digits := unit.Dp(len(strconv.Itoa(face.Counts.Total())))
		ordinal = theme.Sized(digits*digitWidth, 0, th.Label(theme.Status, th.Muted, strconv.Itoa(face.Ordinal)))
	}
	fading := theme.Row(6, v.orb(face, session, now), th.Marker(session.Key()), theme.Row(4, ordinal, v.label(session)))
	return func(gtx layout.Context) layout.Dimensions {
		drawing, size := theme.Record(gtx, fading)
		addFaded(gtx, drawing, face.Opacity)
		return layout.Dimensions{Size: size}
	}
}

func (v *View) label(session *monitor.Session) layout.Widget {
	th, chosen := v.Theme, v.model.Settings()
	text, width := state.Status(session), unit.Dp(labelWidth)
	if chosen.Presentation {
		text, width = v.model.PublicName(session)+" · "+text, longerLabels
	}
	if !chosen.ShowWorkState {
		text = v.model.PublicName(session)
	}
	ink := th.Text
	switch {
	case v.model.Receded(session):
		ink = th.Muted
	case session.State != monitor.Running:
		ink = th.Status(session)
	}
	return theme.Limited(width, theme.Wide(th.Label(theme.Strong, ink, text)))
}

func (v *View) expanded(face *state.Face, now time.Time) layout.Widget {
	th, session := v.Theme, face.Expanded
	name, detail := v.model.Announcement(session)
	lead := theme.Row(7,
		v.orb(&state.Face{Pulsing: face.Pulsing, PulseStart: face.PulseStart}, session, now),
		theme.Limited(130, th.Label(theme.Strong, th.Status(session), name)),
		th.Label(theme.Body, th.Text, detail))
	open := theme.Padded(layout.Inset{Left: 14}, th.Label(theme.Strong, th.Accent, "Open Agentik"))
	return theme.Padded(layout.Inset{Left: 6, Right: 12}, theme.Shrinking(0, lead, open))
}

func (v *View) orb(face *state.Face, session *monitor.Session, now time.Time) layout.Widget {
	if face.Pulsing {
		return v.checkmark(now.Sub(face.PulseStart))
	}
	orb := theme.Orb{Session: session, Size: orbSize, Faint: session == nil || v.model.Receded(session)}
	if face.Entering {
		orb.Shrink = (1 - face.Opacity) * (orbSize - orbEntersAt) / orbSize
	}
	return v.Theme.Orb(orb)
}

// checkmark stands in for the orb when a turn has ended well. Its halo beats once a second.
func (v *View) checkmark(elapsed time.Duration) layout.Widget {
	th := v.Theme
	beat := float32(0.5)
	if !v.model.ReduceMotion() {
		beat = float32(0.5 - 0.5*math.Cos(2*math.Pi*elapsed.Seconds()))
	}
	return func(gtx layout.Context) layout.Dimensions {
		size := image.Pt(gtx.Dp(orbSize), gtx.Dp(orbSize))
		halo := theme.Box{Fill: theme.Faded(th.Completed, 0.1+0.3*beat), Radius: theme.Round}
		halo.Paint(gtx, image.Rectangle{Max: size})
		theme.Name(gtx, size, "Finished")
		if !v.model.ReduceMotion() {
			gtx.Execute(op.InvalidateCmd{})
		}
		gtx.Constraints = layout.Exact(size)
		return layout.Center.Layout(gtx, th.Icon(theme.IconCheck, 14, th.Completed))
	}
}
