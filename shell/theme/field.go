package theme

import (
	"image"
	"image/color"

	"gioui.org/io/key"
	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/unit"
	"gioui.org/widget"
	"gioui.org/widget/material"
)

// Field draws an editor in an outlined box. The hint shows while it is empty, and names it.
func (t *Theme) Field(editor *widget.Editor, hint string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		box := Box{Fill: t.Card, Border: t.Edge, Radius: 8, Padding: Pad(7, 10)}
		dimensions := box.Around(Wide(t.Editor(editor, hint)))(gtx)
		if gtx.Focused(editor) {
			t.FocusRing(gtx, box, image.Rectangle{Max: dimensions.Size})
		}
		return dimensions
	}
}

// Editor draws an editor with no box.
func (t *Theme) Editor(editor *widget.Editor, hint string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y = max(gtx.Constraints.Min.Y, gtx.Dp(Body.LineHeight))
		if editor.Len() == 0 {
			At(gtx, image.Pt(gtx.Dp(2), 0), t.Label(Body, t.Muted, hint)) // clear of the caret
		}
		if t.focusEditor == editor {
			t.focusEditor = nil
			gtx.Execute(key.FocusCmd{Tag: editor})
			gtx.Execute(op.InvalidateCmd{})
		}
		t.typing = t.typing || gtx.Focused(editor)
		shaper, font := t.Fonts.Shaper(Body.Face, editor.Text())
		editor.LineHeight, editor.LineHeightScale = unit.Sp(Body.LineHeight), 1
		lowered := op.Offset(image.Pt(0, gtx.Dp(1))).Push(gtx.Ops)
		dimensions := editor.Layout(gtx, shaper, font, gtx.Metric.PxToSp(gtx.Dp(Body.Size)), brush(gtx, t.Text), brush(gtx, t.Selection()))
		lowered.Pop()
		defer clip.Rect{Max: dimensions.Size}.Push(gtx.Ops).Pop()
		semantic.DescriptionOp(hint).Add(gtx.Ops)
		return dimensions
	}
}

// FocusEditor gives an editor the keyboard when it is next drawn.
func (t *Theme) FocusEditor(editor *widget.Editor) { t.focusEditor = editor }

// Typing reports whether an editor drawn in this frame has the keyboard.
func (t *Theme) Typing() bool { return t.typing }

// WasTyping is Typing for the frame before, for what is laid out ahead of the editors.
func (t *Theme) WasTyping() bool { return t.wasTyping }

// Selection is the background of selected text.
func (t *Theme) Selection() color.NRGBA { return Faded(t.Accent, 0.32) }

func brush(gtx layout.Context, ink color.NRGBA) op.CallOp {
	recording := op.Record(gtx.Ops)
	paint.ColorOp{Color: ink}.Add(gtx.Ops)
	return recording.Stop()
}

// Gutter is the room on each side of a list's rows. The scrollbar lies in the right one.
const Gutter unit.Dp = 12

// List draws a vertical list with a thin scrollbar.
func (t *Theme) List(gtx layout.Context, list *widget.List, length int, row layout.ListElement) layout.Dimensions {
	list.Axis = layout.Vertical
	style := material.List(&material.Theme{}, list)
	style.AnchorStrategy = material.Overlay
	style.Track = material.ScrollTrackStyle{MajorPadding: 12, MinorPadding: 4}
	style.Indicator = material.ScrollIndicatorStyle{
		MajorMinLen: 28, MinorWidth: 4, CornerRadius: 2, Color: Faded(t.Edge, 0.6), HoverColor: t.Muted,
	}
	gtx.Constraints.Min.X = gtx.Constraints.Max.X
	return style.Layout(gtx, length, func(gtx layout.Context, index int) layout.Dimensions {
		return Pad(0, Gutter).Layout(gtx, func(gtx layout.Context) layout.Dimensions { return row(gtx, index) })
	})
}
