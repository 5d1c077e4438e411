package theme

import (
	"image"
	"image/color"

	"gioui.org/io/semantic"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"agentik/internal/plain"
	"agentik/shell/typeset"
)

// TextStyle is one step of the type scale.
type TextStyle struct {
	Face       typeset.Face
	Size       unit.Dp
	LineHeight unit.Dp
	Lines      int // more than one lets the text wrap
}

// The type scale.
var (
	Title    = TextStyle{typeset.Medium, 17, 24, 1}
	RowTitle = TextStyle{typeset.Medium, 14, 20, 1}
	Prose    = TextStyle{typeset.Regular, 14, 20, 1}
	Body     = TextStyle{typeset.Regular, 13, 18, 1}
	Strong   = TextStyle{typeset.Medium, 13, 18, 1}
	Status   = TextStyle{typeset.Medium, 12, 18, 1}
	Caption  = TextStyle{typeset.Regular, 12, 18, 1}
	Tiny     = TextStyle{typeset.Medium, 11, 18, 1}
	Code     = TextStyle{typeset.Mono, 12, 18, 1}
)

// Wrapped is the style on up to the given number of lines.
func (s TextStyle) Wrapped(lines int) TextStyle {
	s.Lines = lines
	return s
}

// Span is text in the style, for a paragraph.
func (s TextStyle) Span(gtx layout.Context, ink color.NRGBA, text string) typeset.Span {
	return typeset.Span{Text: text, Face: s.Face, Size: float32(gtx.Dp(s.Size)), Color: ink}
}

// laidOut lays out any text, however long or hostile, within the available width.
func (t *Theme) laidOut(gtx layout.Context, style TextStyle, ink color.NRGBA, text string) *typeset.Paragraph {
	key := labelKey{text, style, ink, gtx.Constraints.Max.X, gtx.Metric.PxPerDp}
	return t.labels.get(key, func() *typeset.Paragraph {
		const widestLine = 130 // characters
		span := style.Span(gtx, ink, plain.Line(text, widestLine*style.Lines))
		return t.Fonts.Layout([]typeset.Span{span}, typeset.Frame{
			Width: key.width, LineHeight: gtx.Dp(style.LineHeight), MaxLines: style.Lines,
		})
	})
}

// Label draws text and names it for tests and assistive programs. Empty text takes no room.
func (t *Theme) Label(style TextStyle, ink color.NRGBA, text string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if text == "" {
			return layout.Dimensions{Size: gtx.Constraints.Min}
		}
		paragraph := t.laidOut(gtx, style, ink, text)
		paragraph.Draw(gtx.Ops)
		Name(gtx, paragraph.Size, text)
		return layout.Dimensions{Size: gtx.Constraints.Constrain(paragraph.Size)}
	}
}

// Name labels an area at the current origin for tests and assistive programs.
func Name(gtx layout.Context, size image.Point, label string) {
	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	semantic.LabelOp(label).Add(gtx.Ops)
}
