package theme

import (
	"image"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
)

func rigid(widgets []layout.Widget) []layout.FlexChild {
	children := make([]layout.FlexChild, 0, len(widgets))
	for _, widget := range widgets {
		if widget != nil {
			children = append(children, layout.Rigid(loose(widget)))
		}
	}
	return children
}

func loose(widget layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min = image.Point{}
		return widget(gtx)
	}
}

// Row puts widgets side by side, centred on one line. Earlier ones get room first.
func Row(gap unit.Dp, widgets ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Alignment: layout.Middle, Gap: gtx.Dp(gap)}.Layout(gtx, rigid(widgets)...)
	}
}

// Column stacks widgets from the top left.
func Column(gap unit.Dp, widgets ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Axis: layout.Vertical, Gap: gtx.Dp(gap)}.Layout(gtx, rigid(widgets)...)
	}
}

// Spread fills a line: end keeps its size at the right, and start gets the rest.
func Spread(gap unit.Dp, start, end layout.Widget) layout.Widget {
	if end == nil {
		return Wide(start)
	}
	return func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Alignment: layout.Middle, Gap: gtx.Dp(gap)}.Layout(gtx,
			layout.Flexed(1, func(gtx layout.Context) layout.Dimensions {
				gtx.Constraints.Min.Y = 0
				return start(gtx)
			}), layout.Rigid(loose(end)))
	}
}

// Shrinking is a row of two in which the first gives way, yet stays next to the second.
func Shrinking(gap unit.Dp, first, second layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		drawing, size := Record(gtx, loose(second))
		kept := func(gtx layout.Context) layout.Dimensions {
			drawing.Add(gtx.Ops)
			return layout.Dimensions{Size: size}
		}
		return Row(gap, func(gtx layout.Context) layout.Dimensions {
			gtx.Constraints.Max.X = max(0, gtx.Constraints.Max.X-size.X)
			return first(gtx)
		}, kept)(gtx)
	}
}

// Flow puts widgets side by side and wraps them onto further lines.
func Flow(gap unit.Dp, widgets ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		var at, total image.Point
		for _, widget := range widgets {
			if widget == nil {
				continue
			}
			drawing, size := Record(gtx, loose(widget))
			if at.X > 0 && at.X+size.X > gtx.Constraints.Max.X {
				at = image.Pt(0, total.Y+gtx.Dp(gap))
			}
			moved := op.Offset(at).Push(gtx.Ops)
			drawing.Add(gtx.Ops)
			moved.Pop()
			total = image.Pt(max(total.X, at.X+size.X), max(total.Y, at.Y+size.Y))
			at.X += size.X + gtx.Dp(gap)
		}
		return layout.Dimensions{Size: gtx.Constraints.Constrain(total)}
	}
}

// Nothing draws nothing, in the least room that it is given.
func Nothing(gtx layout.Context) layout.Dimensions {
	return layout.Dimensions{Size: gtx.Constraints.Min}
}

// Stack is a column whose widgets are centred.
func Stack(gap unit.Dp, widgets ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Axis: layout.Vertical, Alignment: layout.Middle, Gap: gtx.Dp(gap)}.Layout(gtx, rigid(widgets)...)
	}
}

// Unless leaves a widget out when less than a width is left for it.
func Unless(narrowerThan unit.Dp, widget layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if gtx.Constraints.Max.X < gtx.Dp(narrowerThan) {
			return Nothing(gtx)
		}
		return widget(gtx)
	}
}

// Between fills the height: the middle widget gets what the top and the bottom one leave.
func Between(top, middle, bottom layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		children := append(rigid([]layout.Widget{top}), layout.Flexed(1, Wide(middle)))
		return layout.Flex{Axis: layout.Vertical}.Layout(gtx, append(children, rigid([]layout.Widget{bottom})...)...)
	}
}

// Above stacks two widgets, and gives the lower one its height first.
func Above(gap unit.Dp, upper, lower layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		drawing, size := Record(gtx, loose(lower))
		gtx.Constraints.Max.Y = max(0, gtx.Constraints.Max.Y-size.Y-gtx.Dp(gap))
		gtx.Constraints.Min.Y = min(max(0, gtx.Constraints.Min.Y-size.Y-gtx.Dp(gap)), gtx.Constraints.Max.Y)
		top := upper(gtx).Size.Y + gtx.Dp(gap)
		defer op.Offset(image.Pt(0, top)).Push(gtx.Ops).Pop()
		drawing.Add(gtx.Ops)
		return layout.Dimensions{Size: image.Pt(gtx.Constraints.Max.X, top+size.Y)}
	}
}

// FirstFitting draws the first of some widgets that is not squeezed by the width, if any is.
func FirstFitting(widgets ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		for _, widget := range widgets {
			if Fits(gtx, widget, gtx.Constraints.Max.X) {
				return widget(unbounded(gtx))
			}
		}
		return Nothing(gtx)
	}
}

// Fits reports whether a widget that has all the room it wants is no wider than a width.
func Fits(gtx layout.Context, widget layout.Widget, width int) bool {
	_, size := Record(unbounded(gtx), widget)
	return size.X <= width
}

func unbounded(gtx layout.Context) layout.Context {
	const ample = 1 << 14
	gtx.Constraints.Min, gtx.Constraints.Max.X = image.Point{}, ample
	return gtx
}

// AtEnd puts a widget at the right of the least room that it is given.
func AtEnd(widget layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions { return layout.E.Layout(gtx, loose(widget)) }
}
