package theme

import (
	"image"
	"time"

	"gioui.org/gesture"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/widget"

	"agentik/monitor"
	"agentik/shell/state"
)

const hoverFor = 120 * time.Millisecond

// ID tells a control from the others in its view, from one frame to the next.
type ID struct {
	Name    string // what tests and assistive programs call it
	Session monitor.Key
	Item    string
	Index   int
}

// Control is something that can be clicked, or focused and pressed.
type Control struct {
	ID      ID
	Tip     string
	Box     Box // its look at rest
	OnClick func()
}

// Touch is how the user is engaging with a control.
type Touch struct{ Hovered, Focused bool }

type control struct {
	clickable widget.Clickable
	hover     gesture.Hover
	hovered   bool
	since     time.Time // when hovered last changed
	frame     uint64
}

// Focus gives a control the keyboard when it is next drawn.
func (t *Theme) Focus(id ID) { t.focus = id }

// Control draws a control around content, which may hold other controls.
func (t *Theme) Control(c Control, content func(Touch) layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		self := t.update(gtx, c)
		touch := Touch{Hovered: self.hovered, Focused: gtx.Focused(&self.clickable)}
		drawing, size := Record(gtx, Padded(c.Box.Padding, content(touch)))
		area := image.Rectangle{Max: size}

		defer clip.Rect(area).Push(gtx.Ops).Pop()
		self.hover.Add(gtx.Ops)
		t.lit(gtx, c.Box, self).Paint(gtx, area)
		// The click area lies under the content, not around it, or both would hear of a click inside.
		self.clickable.Layout(gtx, func(gtx layout.Context) layout.Dimensions {
			semantic.Button.Add(gtx.Ops)
			semantic.DescriptionOp(c.ID.Name).Add(gtx.Ops)
			pointer.CursorPointer.Add(gtx.Ops)
			return layout.Dimensions{Size: size}
		})
		drawing.Add(gtx.Ops)
		if touch.Focused {
			t.FocusRing(gtx, c.Box, area)
		}
		if c.Tip != "" && (touch.Hovered || touch.Focused) {
			t.tip.offer(c.Tip, self.since, touch)
		}
		return layout.Dimensions{Size: size}
	}
}

func (t *Theme) update(gtx layout.Context, c Control) *control {
	self := t.controls[c.ID]
	if self == nil {
		self = new(control)
		t.controls[c.ID] = self
	}
	self.frame = t.frame
	for self.clickable.Clicked(gtx) {
		t.Later(c.OnClick)
	}
	if hovered := self.hover.Update(gtx.Source); hovered != self.hovered {
		self.hovered, self.since = hovered, gtx.Now
	}
	if t.focus == c.ID {
		t.focus = ID{}
		gtx.Execute(key.FocusCmd{Tag: &self.clickable})
		gtx.Execute(op.InvalidateCmd{})
	}
	return self
}

// lit is a control's box as far as hovering has changed it.
func (t *Theme) lit(gtx layout.Context, box Box, self *control) Box {
	amount := state.EaseOut(state.Progress(gtx.Now.Sub(self.since), t.Motion(hoverFor)))
	if amount < 1 {
		gtx.Execute(op.InvalidateCmd{})
	}
	if !self.hovered {
		amount = 1 - amount
	}
	switch {
	case box.Fill.A == 0:
		box.Fill = Faded(t.Text, 0.09*amount)
	case box.Fill == t.Card:
		box.Fill = Mix(t.Card, t.Hover, amount)
	default:
		box.Fill = Mix(box.Fill, t.Text, 0.055*amount)
	}
	return box
}

// FocusRing outlines what has the keyboard.
func (t *Theme) FocusRing(gtx layout.Context, box Box, area image.Rectangle) {
	ink := t.Accent
	if box.Fill == t.Accent {
		ink = t.Text
	}
	half := Hairline(gtx)
	paint.FillShape(gtx.Ops, ink, clip.Stroke{Path: box.Shape(gtx, area, half).Path(gtx.Ops), Width: float32(2 * half)}.Op())
}
