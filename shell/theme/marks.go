package theme

import (
	"image"
	"image/color"
	"strconv"

	"gioui.org/layout"
	"gioui.org/unit"

	"agentik/monitor"
)

// Dot is a small disc.
func Dot(diameter unit.Dp, ink color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size := image.Pt(gtx.Dp(diameter), gtx.Dp(diameter))
		Box{Fill: ink, Radius: Round}.Paint(gtx, image.Rectangle{Max: size})
		return layout.Dimensions{Size: size}
	}
}

// Marker is a session's identity dot.
func (t *Theme) Marker(session monitor.Key) layout.Widget { return Dot(6, t.Identity(session)) }

// Chip is a short word on a tinted capsule.
func (t *Theme) Chip(ink color.NRGBA, text string) layout.Widget {
	return Box{Fill: Tint(ink), Radius: Round, Padding: Pad(0, 7)}.Around(Limited(110, t.Label(Tiny, ink, text)))
}

// CountChips are the blocked and the waiting count, each nil when it is zero. Blocked stands out
// as a solid chip; waiting sessions that have all been seen may recede.
func (t *Theme) CountChips(blocked, waiting int, receded bool) (layout.Widget, layout.Widget) {
	solid := Box{Fill: t.Blocked, Radius: Round, Padding: Pad(0, 7)}.Around(t.Label(Tiny, t.Panel, "! "+strconv.Itoa(blocked)))
	ink := t.Waiting
	if receded {
		ink = t.Muted
	}
	return If(blocked > 0, solid), If(waiting > 0, t.Chip(ink, "? "+strconv.Itoa(waiting)))
}

// Bar shows a fraction on a track.
func (t *Theme) Bar(fraction float32, ink color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size := image.Pt(gtx.Constraints.Max.X, gtx.Dp(6))
		Box{Fill: t.Line, Radius: Round}.Paint(gtx, image.Rectangle{Max: size})
		if fraction > 0 {
			filled := max(size.Y, int(min(fraction, 1)*float32(size.X)))
			Box{Fill: ink, Radius: Round}.Paint(gtx, image.Rect(0, 0, filled, size.Y))
		}
		return layout.Dimensions{Size: size}
	}
}

// CardBox is the surface of a row.
func (t *Theme) CardBox() Box {
	card := Box{Fill: t.Card, Radius: 12}
	if t.HighContrast {
		card.Border = t.Edge
	}
	return card
}

// Divider is a hairline across the width.
func (t *Theme) Divider(gtx layout.Context) layout.Dimensions {
	size := image.Pt(gtx.Constraints.Max.X, Hairline(gtx))
	Box{Fill: t.Line}.Paint(gtx, image.Rectangle{Max: size})
	return layout.Dimensions{Size: size}
}

// Keycap names a key.
func (t *Theme) Keycap(name string) layout.Widget {
	box := Box{Fill: t.Card, Border: t.Line, Radius: 6, Padding: Pad(1, 6)}
	return box.Around(Sized(10, 0, Centered(t.Label(Status, t.Text, name))))
}
