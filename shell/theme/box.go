package theme

import (
	"image"
	"image/color"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/unit"
)

// Round, as a radius, makes a capsule.
const Round unit.Dp = 1000

// Box is a rounded rectangle.
type Box struct {
	Fill, Border color.NRGBA
	Radius       unit.Dp
	// A flat side joins the box to its neighbour.
	FlatTop, FlatBottom bool
	Padding             layout.Inset
}

// Pad is an inset that is the same on opposite sides.
func Pad(vertical, horizontal unit.Dp) layout.Inset {
	return layout.Inset{Top: vertical, Bottom: vertical, Left: horizontal, Right: horizontal}
}

// Shape is the box's outline around an area.
func (b Box) Shape(gtx layout.Context, area image.Rectangle, inset int) clip.RRect {
	radius := max(0, min(gtx.Dp(b.Radius), area.Dx()/2, area.Dy()/2)-inset)
	shape := clip.UniformRRect(area.Inset(inset), radius)
	if b.FlatTop {
		shape.NW, shape.NE = 0, 0
	}
	if b.FlatBottom {
		shape.SW, shape.SE = 0, 0
	}
	return shape
}

// Paint draws the box over an area. A bordered box needs an opaque fill.
func (b Box) Paint(gtx layout.Context, area image.Rectangle) {
	inset := 0
	if b.Border.A > 0 {
		paint.FillShape(gtx.Ops, b.Border, b.Shape(gtx, area, 0).Op(gtx.Ops))
		inset = Hairline(gtx)
	}
	if b.Fill.A > 0 {
		paint.FillShape(gtx.Ops, b.Fill, b.Shape(gtx, area, inset).Op(gtx.Ops))
	}
}

// Around draws the box behind content.
func (b Box) Around(content layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		drawing, size := Record(gtx, Padded(b.Padding, content))
		b.Paint(gtx, image.Rectangle{Max: size})
		drawing.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}

// Hairline is one logical pixel in whole device pixels.
func Hairline(gtx layout.Context) int { return max(1, int(gtx.Metric.PxPerDp)) }

// Record lays a widget out for drawing later.
func Record(gtx layout.Context, widget layout.Widget) (op.CallOp, image.Point) {
	recording := op.Record(gtx.Ops)
	size := widget(gtx).Size
	return recording.Stop(), size
}

// At draws a widget at an offset, at its own size.
func At(gtx layout.Context, offset image.Point, widget layout.Widget) image.Point {
	defer op.Offset(offset).Push(gtx.Ops).Pop()
	gtx.Constraints.Min = image.Point{}
	return widget(gtx).Size
}

// Padded surrounds a widget with room.
func Padded(inset layout.Inset, widget layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions { return inset.Layout(gtx, widget) }
}

// Centered puts a widget in the middle of the least room that it is given.
func Centered(widget layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions { return layout.Center.Layout(gtx, widget) }
}

// Wide makes a widget take the whole width.
func Wide(widget layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.X = gtx.Constraints.Max.X
		return widget(gtx)
	}
}

// Sized gives a widget at least a width and a height.
func Sized(width, height unit.Dp, widget layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min = gtx.Constraints.Constrain(image.Pt(gtx.Dp(width), gtx.Dp(height)))
		return widget(gtx)
	}
}

// Limited gives a widget at most a width.
func Limited(width unit.Dp, widget layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.X = min(gtx.Constraints.Max.X, gtx.Dp(width))
		gtx.Constraints.Min.X = min(gtx.Constraints.Min.X, gtx.Constraints.Max.X)
		return widget(gtx)
	}
}

// If is the widget, or nil, which rows and columns leave out.
func If(shown bool, widget layout.Widget) layout.Widget {
	if shown {
		return widget
	}
	return nil
}

// Capped gives a widget at most a height.
func Capped(height unit.Dp, widget layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = min(gtx.Constraints.Max.Y, gtx.Dp(height))
		gtx.Constraints.Min.Y = min(gtx.Constraints.Min.Y, gtx.Constraints.Max.Y)
		return widget(gtx)
	}
}
