// Package panel draws the panel, and the desktop widget, which is the same view with no shadow.
// It does no I/O: what the user asks for leaves as a state.Action.
package panel

import (
	"image"
	"image/color"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/unit"

	"agentik/shell/raster"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// The floating panel's geometry, in logical pixels.
const (
	Width     = 480
	MaxHeight = 640
	// ShadowRoom surrounds the card on its surface.
	ShadowRoom = shadowBlur + shadowDrop

	shadowBlur = 24
	shadowDrop = 6
	minHeight  = 260
	radius     = 20
)

const changeFor = 200 * time.Millisecond

// Kind says how a view sits on its surface.
type Kind uint8

// The kinds of view.
const (
	// Hanging floats at the top of its surface, as tall as its content.
	Hanging Kind = iota
	// Standing floats at full height, so that its tabs stay put above a pill at the bottom.
	Standing
	// Desktop fills its surface and never closes.
	Desktop
)

// View is one panel or desktop widget.
type View struct {
	Theme *theme.Theme
	// OnPointer, if set, is called when the pointer first comes over the view.
	OnPointer func()

	model *state.Model
	act   func(state.Action)
	kind  Kind

	trail   []stop // the tab, then each page opened over it
	changed time.Time
	filter  filter
	toast   toast
	pointer image.Point
	now     time.Time
}

// New returns a view that is open at a place.
func New(model *state.Model, look theme.Look, kind Kind, at state.Place, act func(state.Action)) *View {
	v := &View{Theme: theme.New(look), model: model, act: act, kind: kind}
	v.Show(at)
	return v
}

// Animate moves the orbs.
func (v *View) Animate(now time.Time) bool { return v.Theme.Animate(now) }

// Layout draws the view and returns the card's bounds.
func (v *View) Layout(gtx layout.Context) (card image.Rectangle) {
	v.now = gtx.Now
	v.Theme.Frame(gtx, func() {
		room := image.Rectangle{Max: gtx.Constraints.Max}
		if v.kind != Desktop {
			room = room.Inset(gtx.Dp(ShadowRoom))
		}
		gtx.Constraints = layout.Exact(room.Size())
		if v.kind == Hanging {
			gtx.Constraints.Min.Y = min(gtx.Dp(minHeight), room.Dy())
		}
		content, size := theme.Record(gtx, v.content)
		card = image.Rectangle{Max: size}.Add(room.Min)
		v.paintCard(gtx, card)
		defer op.Offset(card.Min).Push(gtx.Ops).Pop()
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		v.trackPointer(gtx)
		content.Add(gtx.Ops)
		v.drawToast(gtx, size)
		v.Theme.DrawTip(gtx, v.pointer, image.Rectangle{Max: size})
		v.handleKeys(gtx)
	})
	return card
}

func (v *View) paintCard(gtx layout.Context, card image.Rectangle) {
	th := v.Theme
	if v.kind != Desktop {
		shade := color.NRGBA{A: 0x33}
		if th.Dark {
			shade.A = 0x66
		}
		dropped := card.Add(image.Pt(0, gtx.Dp(shadowDrop)))
		raster.Shadow{Rect: dropped, Radius: gtx.Dp(radius), Blur: gtx.Dp(shadowBlur), Color: shade}.Add(gtx.Ops)
	}
	theme.Box{Fill: th.Panel, Border: th.Line, Radius: radius}.Paint(gtx, card)
}

func (v *View) trackPointer(gtx layout.Context) {
	event.Op(gtx.Ops, &v.pointer)
	for {
		next, ok := gtx.Event(pointer.Filter{Target: &v.pointer, Kinds: pointer.Move | pointer.Enter})
		if !ok {
			return
		}
		if moved, ok := next.(pointer.Event); ok {
			v.pointer = moved.Position.Round()
		}
		if v.OnPointer != nil {
			v.Theme.Later(v.OnPointer)
			v.OnPointer = nil
		}
	}
}

func (v *View) content(gtx layout.Context) layout.Dimensions {
	least := gtx.Constraints.Min.Y
	top := theme.At(gtx, image.Point{}, theme.Wide(v.header())).Y
	bottom := gtx.Dp(theme.Gutter)
	gtx.Constraints.Max.Y = max(0, gtx.Constraints.Max.Y-top-bottom)
	gtx.Constraints.Min.Y = min(max(0, least-top-bottom), gtx.Constraints.Max.Y)
	defer op.Offset(image.Pt(0, top)).Push(gtx.Ops).Pop()
	size := v.body(gtx)
	return layout.Dimensions{Size: image.Pt(gtx.Constraints.Max.X, top+size.Y+bottom)}
}

// body draws the current screen, which fades and slides in after a change.
func (v *View) body(gtx layout.Context) image.Point {
	const slide unit.Dp = 8
	drawing, size := theme.Record(gtx, v.current().screen.layout)
	size = gtx.Constraints.Constrain(size)
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	hidden := 1 - state.EaseOut(state.Progress(gtx.Now.Sub(v.changed), v.Theme.Motion(changeFor)))
	moved := op.Offset(image.Pt(0, int(hidden*float32(gtx.Dp(slide))))).Push(gtx.Ops)
	drawing.Add(gtx.Ops)
	moved.Pop()
	if hidden > 0 {
		// A veil in the panel's colour is a fade that needs no second buffer.
		veil := clip.Rect{Min: image.Pt(gtx.Dp(theme.Gutter)/2, 0), Max: image.Pt(size.X-gtx.Dp(theme.Gutter)/2, size.Y)}
		paint.FillShape(gtx.Ops, theme.Faded(v.Theme.Panel, hidden), veil.Op())
		gtx.Execute(op.InvalidateCmd{})
	}
	return size
}
