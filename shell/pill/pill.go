// Package pill draws the capsule that is on screen all day.
package pill

import (
	"image"
	"math"
	"time"

	"gioui.org/gesture"
	"gioui.org/io/pointer"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"agentik/internal/settings"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// The size of the pill's surface in logical pixels. The capsule fills it only when expanded.
const (
	Width  = 420
	Height = 28
)

// View is one pill.
type View struct {
	Theme *theme.Theme
	// OnHeight asks for a surface of another height, to make room for the tooltip.
	OnHeight func(height int)

	model        *state.Model
	act          func(state.Action)
	face         state.Face
	veil, halo   wash
	prepared     int // the number of ordinals that have been laid out
	click        gesture.Click
	hoveredSince time.Time
	tipDismissed bool
	height       int
}

// New returns a pill that shows model and passes what the user asks for to act.
func New(model *state.Model, look theme.Look, act func(state.Action)) *View {
	return &View{Theme: theme.New(look), OnHeight: func(int) {}, model: model, act: act, height: Height}
}

// Animate moves the orb, the fade and the pulse. They run all day, so none of them needs a layout.
func (v *View) Animate(now time.Time) bool {
	th := v.Theme
	if v.face.Fading {
		current := v.model.Face(now)
		v.face.Opacity, v.face.Entering, v.face.Fading = current.Opacity, current.Entering, current.Fading
	}
	th.Fade = theme.Fade{Transparency: 1 - v.face.Opacity}
	if v.face.Entering {
		th.Fade.Shrink = th.Fade.Transparency * (orbSize - orbEntersAt) / orbSize
	}
	v.veil.SetTint(theme.Faded(th.Panel, th.Fade.Transparency))
	beating := v.face.Pulsing && !v.model.ReduceMotion()
	beat := float32(0.5)
	if beating {
		beat = float32(0.5 - 0.5*math.Cos(2*math.Pi*now.Sub(v.face.PulseStart).Seconds()))
	}
	v.halo.SetTint(theme.Faded(th.Completed, 0.1+0.3*beat))
	return th.Animate(now) || v.face.Fading || beating
}

// Layout draws the pill and returns the capsule's bounds.
func (v *View) Layout(gtx layout.Context) (capsule image.Rectangle) {
	v.Theme.Frame(gtx, func() {
		v.update(gtx)
		v.face = v.model.Face(gtx.Now)
		if !v.face.Next.IsZero() {
			gtx.Execute(op.InvalidateCmd{At: v.face.Next})
		}
		v.prepareLabels(gtx)
		capsule = v.capsule(gtx, &v.face)
		v.tooltip(gtx, &v.face, capsule)
	})
	return capsule
}

func (v *View) update(gtx layout.Context) {
	for {
		event, ok := v.click.Update(gtx.Source)
		if !ok {
			break
		}
		if event.Kind == gesture.KindClick {
			v.tipDismissed = true
			v.Theme.Later(func() { v.act(state.ClickPill{}) })
		}
	}
	switch {
	case !v.click.Hovered():
		v.hoveredSince, v.tipDismissed = time.Time{}, false
	case v.hoveredSince.IsZero():
		v.hoveredSince = gtx.Now
	}
}

// capsule draws the collapsed face, the expanded one, or both on the way between them.
func (v *View) capsule(gtx layout.Context, face *state.Face) image.Rectangle {
	th, surface := v.Theme, gtx.Constraints.Max
	gtx.Constraints = layout.Constraints{Min: image.Pt(0, gtx.Dp(Height)), Max: image.Pt(surface.X, gtx.Dp(Height))}
	box := theme.Box{Fill: th.Panel, Border: th.Line, Radius: theme.Round}
	var collapsed, expanded op.CallOp
	var size image.Point
	if face.Reveal < 1 {
		collapsed, size = theme.Record(gtx, v.collapsed(face, gtx.Now))
	}
	if face.Expanded != nil {
		var full image.Point
		expanded, full = theme.Record(gtx, v.expanded(face))
		size = image.Pt(size.X+int(float32(full.X-size.X)*face.Reveal), full.Y)
		box.Border = theme.Mix(box.Border, th.Status(face.Expanded), face.Reveal)
	}

	bounds := image.Rectangle{Max: size}.Add(align(v.model.Settings().Pill.Anchor, size, surface))
	box.Paint(gtx, bounds)
	defer op.Offset(bounds.Min).Push(gtx.Ops).Pop()
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	v.click.Add(gtx.Ops)
	pointer.CursorPointer.Add(gtx.Ops)
	semantic.DescriptionOp("Agentik").Add(gtx.Ops)
	addFaded(gtx, collapsed, 1-face.Reveal)
	addFaded(gtx, expanded, face.Reveal)
	return bounds
}

func addFaded(gtx layout.Context, drawing op.CallOp, opacity float32) {
	if opacity <= 0 {
		return
	}
	if opacity < 1 {
		defer paint.PushOpacity(gtx.Ops, opacity).Pop()
	}
	drawing.Add(gtx.Ops)
}

// align places something of a size against the anchor's edges of the surface.
func align(anchor settings.Anchor, size, surface image.Point) image.Point {
	along := func(spare int, start, end settings.Anchor) int {
		switch {
		case anchor.Has(start):
			return 0
		case anchor.Has(end):
			return spare
		default:
			return spare / 2
		}
	}
	spare := surface.Sub(size)
	return image.Pt(
		along(spare.X, settings.AnchorLeft, settings.AnchorRight),
		along(spare.Y, settings.AnchorTop, settings.AnchorBottom))
}
