package theme

import (
	"image"
	"time"

	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
)

// TipDelay is how long the pointer rests on something before its tooltip shows.
const TipDelay = 450 * time.Millisecond

type tip struct {
	text    string
	since   time.Time
	hovered bool
}

func (t *tip) offer(text string, since time.Time, touch Touch) {
	if t.text == "" || touch.Hovered && !t.hovered {
		*t = tip{text, since, touch.Hovered}
	}
}

// SetTip offers a tooltip for something under the pointer that is not a control.
func (t *Theme) SetTip(text string) { t.tip.offer(text, time.Time{}, Touch{Hovered: true}) }

// Explained gives a tooltip to something that cannot be pressed.
func (t *Theme) Explained(id ID, text string, content layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		self := t.update(gtx, Control{ID: id})
		dimensions := content(gtx)
		defer clip.Rect{Max: dimensions.Size}.Push(gtx.Ops).Pop()
		defer pointer.PassOp{}.Push(gtx.Ops).Pop()
		self.hover.Add(gtx.Ops)
		if self.hovered {
			t.tip.offer(text, self.since, Touch{Hovered: true})
		}
		return dimensions
	}
}

// TipBox is the surface of a tooltip.
func (t *Theme) TipBox() Box {
	return Box{Fill: t.Hover, Border: t.Line, Radius: 8, Padding: Pad(4, 8)}
}

// DrawTip draws the frame's tooltip inside bounds: below the pointer, or for a focused control at the top.
func (t *Theme) DrawTip(gtx layout.Context, cursor image.Point, bounds image.Rectangle) {
	if t.tip.text == "" {
		return
	}
	if due := t.tip.since.Add(TipDelay); t.tip.hovered && gtx.Now.Before(due) {
		gtx.Execute(op.InvalidateCmd{At: due})
		return
	}
	bounds = bounds.Inset(gtx.Dp(6))
	gtx.Constraints = layout.Constraints{Max: image.Pt(min(bounds.Dx(), gtx.Dp(320)), bounds.Dy())}
	drawing, size := Record(gtx, t.TipBox().Around(t.Label(Caption.Wrapped(4), t.Text, t.tip.text)))
	at := image.Pt((bounds.Min.X+bounds.Max.X-size.X)/2, bounds.Min.Y)
	if t.tip.hovered {
		at = cursor.Add(image.Pt(-size.X/2, gtx.Dp(20)))
		if at.Y+size.Y > bounds.Max.Y {
			at.Y = cursor.Y - size.Y - gtx.Dp(12)
		}
		at.X = max(bounds.Min.X, min(at.X, bounds.Max.X-size.X))
	}
	defer op.Offset(at).Push(gtx.Ops).Pop()
	drawing.Add(gtx.Ops)
}
