package pill

import (
	"image"
	"image/draw"
	"strconv"
	"time"

	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"agentik/monitor"
	"agentik/shell/raster"
	"agentik/shell/state"
	"agentik/shell/theme"
)

const (
	orbSize      = 20
	orbEntersAt  = 16
	digitWidth   = 7
	labelWidth   = 72  // the longest state, so that the pill keeps its width while sessions rotate
	longerLabels = 148 // in presentation mode, and while a delegated task is named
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
		v.current(face),
		theme.If(face.Pinned, th.Icon(theme.IconPin, 13, th.Muted)),
		theme.If(len(problems) > 0, th.Icon(theme.IconWarning, 14, warningInk)),
		blocked, waiting))
}

// current is the session on show: its orb, marker and label, which fade together.
func (v *View) current(face *state.Face) layout.Widget {
	th, session := v.Theme, face.Session
	if session == nil {
		text := "No agents"
		if !v.model.Loaded() {
			text = "Agentik"
		}
		return theme.Row(6, v.orb(face, nil), theme.Padded(layout.Inset{Right: 4}, th.Label(theme.Body, th.Muted, text)))
	}
	var ordinal layout.Widget
	if v.model.Settings().ShowNumber {
		digits := unit.Dp(len(strconv.Itoa(face.Counts.Total())))
		ordinal = theme.Sized(digits*digitWidth, 0, v.ordinal(face.Ordinal))
	}
	words := theme.Row(6, th.Marker(session.Key()), theme.Row(4, ordinal, v.label(session)))
	return theme.Row(6, v.orb(face, session), func(gtx layout.Context) layout.Dimensions {
		dimensions := words(gtx)
		if face.Fading {
			v.veil.add(gtx, dimensions.Size)
		}
		return dimensions
	})
}

func (v *View) ordinal(number int) layout.Widget {
	return theme.Limited(4*digitWidth, v.Theme.Label(theme.Status, v.Theme.Muted, strconv.Itoa(number)))
}

// prepareLabels lays out what the rotation will show while the font is at hand, so that it need
// not be loaded again at each turn.
func (v *View) prepareLabels(gtx layout.Context) {
	const most = 40
	live := v.model.Live()
	if len(live) == v.prepared {
		return
	}
	v.prepared = len(live)
	for i, session := range live[:min(len(live), most)] {
		theme.Record(gtx, theme.Row(0, v.ordinal(i+1), v.label(session)))
	}
}

func (v *View) label(session *monitor.Session) layout.Widget {
	th, chosen := v.Theme, v.model.Settings()
	text, width := state.Status(session), unit.Dp(labelWidth)
	if chosen.Presentation {
		text = v.model.PublicName(session) + " · " + text
	}
	if chosen.Presentation || v.model.AnyDelegated() {
		width = longerLabels
	}
	if !chosen.ShowWorkState {
		text = v.model.PublicName(session)
	}
	if task, delegated := v.model.TaskOf(session.Key()); delegated && session.State == monitor.Running && !chosen.Privacy {
		text = task.Title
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

func (v *View) expanded(face *state.Face) layout.Widget {
	th, session := v.Theme, face.Expanded
	name, detail := v.model.Announcement(session)
	lead := theme.Row(7,
		v.orb(face, session),
		theme.Limited(130, th.Label(theme.Strong, th.Status(session), name)),
		th.Label(theme.Body, th.Text, detail))
	open := theme.Padded(layout.Inset{Left: 14}, th.Label(theme.Strong, th.Accent, "Open Agentik"))
	return theme.Padded(layout.Inset{Left: 6, Right: 12}, theme.Shrinking(0, lead, open))
}

func (v *View) orb(face *state.Face, session *monitor.Session) layout.Widget {
	if face.Pulsing {
		return v.checkmark
	}
	faint := session == nil || v.model.Receded(session)
	return v.Theme.Orb(theme.Orb{Session: session, Size: orbSize, Faint: faint, Fades: face.Expanded == nil})
}

// checkmark stands in for the orb when a turn has ended well. Its halo beats once a second.
func (v *View) checkmark(gtx layout.Context) layout.Dimensions {
	size := image.Pt(gtx.Dp(orbSize), gtx.Dp(orbSize))
	disc := clip.UniformRRect(image.Rectangle{Max: size}, size.X/2).Push(gtx.Ops)
	v.halo.add(gtx, size)
	disc.Pop()
	theme.Name(gtx, size, "Finished")
	gtx.Constraints = layout.Exact(size)
	return layout.Center.Layout(gtx, v.Theme.Icon(theme.IconCheck, 14, v.Theme.Completed))
}

// wash is a flat colour that can change between layouts.
type wash struct{ raster.Sprite }

func (w *wash) add(gtx layout.Context, size image.Point) {
	if w.Size() != size {
		w.Resize(size)
		draw.Draw(w.Redraw(), image.Rectangle{Max: size}, image.Opaque, image.Point{}, draw.Src)
	}
	w.Add(gtx.Ops)
}
