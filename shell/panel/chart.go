package panel

import (
	"image"
	"image/color"

	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"agentik/internal/plain"
	"agentik/monitor"
	"agentik/monitor/history/report"
	"agentik/shell/theme"
)

const (
	plotHeight = 104
	axisHeight = 20
	// axisLabels is about how many bars are named below the plot.
	axisLabels = 7
)

// chart draws tokens as bars, stacked by harness. The bar under the pointer tells its figures.
type chart struct {
	pointerX int
	hovered  bool
}

func (c *chart) widget(v *View, bars []report.Bar, hourly bool, colorOf func(harness string) color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		th, plot := v.Theme, image.Pt(gtx.Constraints.Max.X, gtx.Dp(plotHeight))
		size := plot.Add(image.Pt(0, gtx.Dp(axisHeight)))
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		c.track(gtx)
		theme.Name(gtx, plot, "Chart")
		var most int64
		for _, bar := range bars {
			most = max(most, totalOf(bar).Tokens.Total())
		}
		if most == 0 {
			idle := theme.Centered(th.Label(theme.Body, th.Muted, "No tokens were used in this time"))
			theme.At(gtx, image.Point{}, theme.Sized(0, plotHeight, theme.Wide(idle)))
		}
		axisFormat, tipFormat := "2 Jan", "Mon 2 Jan"
		if hourly {
			axisFormat, tipFormat = "15:04", "15:04"
		}
		paint.FillShape(gtx.Ops, th.Line, clip.Rect(image.Rect(0, plot.Y, plot.X, plot.Y+theme.Hairline(gtx))).Op())
		for i, bar := range bars {
			slot := image.Rect(plot.X*i/len(bars), 0, plot.X*(i+1)/len(bars), plot.Y)
			start := bar.Start.In(v.now.Location())
			if c.hovered && c.pointerX >= slot.Min.X && c.pointerX < slot.Max.X {
				theme.Box{Fill: theme.Faded(th.Text, 0.08), Radius: 4, FlatBottom: true}.Paint(gtx, slot)
				th.SetTip(start.Format(tipFormat) + ": " + describeBar(bar))
			}
			gap := plot.X / len(bars) / 6
			stack(gtx, image.Rect(slot.Min.X+gap, gtx.Dp(4), slot.Max.X-gap, plot.Y), bar, most, colorOf)
			if every := (len(bars) + axisLabels - 1) / axisLabels; i%every == every/2 {
				label := th.Label(theme.Tiny, th.Muted, start.Format(axisFormat))
				gtx.Constraints.Min = image.Point{}
				_, text := theme.Record(gtx, label)
				theme.At(gtx, image.Pt((slot.Min.X+slot.Max.X-text.X)/2, plot.Y+gtx.Dp(2)), label)
			}
		}
		return layout.Dimensions{Size: size}
	}
}

func (c *chart) track(gtx layout.Context) {
	event.Op(gtx.Ops, c)
	for {
		next, ok := gtx.Event(pointer.Filter{Target: c, Kinds: pointer.Enter | pointer.Move | pointer.Leave | pointer.Cancel})
		if !ok {
			return
		}
		if moved, ok := next.(pointer.Event); ok {
			c.pointerX, c.hovered = int(moved.Position.X), moved.Kind&(pointer.Enter|pointer.Move) != 0
		}
	}
}

// stack draws one bar within area, which the tallest bar fills. A bar with any tokens is never invisible.
func stack(gtx layout.Context, area image.Rectangle, bar report.Bar, most int64, colorOf func(harness string) color.NRGBA) {
	var below int64
	bottom := area.Max.Y
	for _, part := range bar.Harnesses {
		below += part.Tokens.Total()
		top := area.Max.Y - max(int(float64(below)/float64(most)*float64(area.Dy())), theme.Hairline(gtx))
		paint.FillShape(gtx.Ops, colorOf(part.Key), clip.Rect(image.Rect(area.Min.X, top, area.Max.X, bottom)).Op())
		bottom = top
	}
}

func totalOf(bar report.Bar) (total report.Total) {
	for _, part := range bar.Harnesses {
		total.Add(part.Total)
	}
	return total
}

func describeBar(bar report.Bar) string {
	total := totalOf(bar)
	parts := []string{plain.Abbreviated(total.Tokens.Total()) + " tokens", total.Cost()}
	for _, part := range bar.Harnesses {
		parts = append(parts, monitor.Harness(part.Key).Name()+" "+plain.Abbreviated(part.Tokens.Total()))
	}
	return joined(parts...)
}
