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
	centered   bool
}

// The type scale.
var (
	Title    = oneLine(typeset.Medium, 17, 24)
	RowTitle = oneLine(typeset.Medium, 14, 20)
	Prose    = oneLine(typeset.Regular, 14, 20)
	Body     = oneLine(typeset.Regular, 13, 18)
	Strong   = oneLine(typeset.Medium, 13, 18)
	Status   = oneLine(typeset.Medium, 12, 18)
	Caption  = oneLine(typeset.Regular, 12, 18)
	Tiny     = oneLine(typeset.Medium, 11, 18)
	Code     = oneLine(typeset.Mono, 12, 18)
)

func oneLine(face typeset.Face, size, lineHeight unit.Dp) TextStyle {
	return TextStyle{Face: face, Size: size, LineHeight: lineHeight, Lines: 1}
}

// Centered is the style with each line in the middle of the longest.
func (s TextStyle) Centered() TextStyle {
	s.centered = true
	return s
}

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
			Width: key.width, LineHeight: gtx.Dp(style.LineHeight), MaxLines: style.Lines, Centered: style.centered,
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
