package canvas_test

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"
	"time"

	"gioui.org/font"
	"gioui.org/font/gofont"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"gioui.org/widget"

	"agentik/orbrender"
	"agentik/shell/canvas"
	"agentik/shell/canvas/canvastest"
	"agentik/shell/raster"
)

// cards is a panel of rows, each with an orb and three labels, at scale 2.
type cards struct {
	shaper *text.Shaper
	list   layout.List
	orbs   [16]raster.Sprite
	task   string
}

func grey(level uint8) color.NRGBA { return color.NRGBA{R: level, G: level, B: level, A: 0xff} }

func (c *cards) Layout(gtx layout.Context) image.Rectangle {
	panel := image.Rect(0, 0, 960, 1280)
	defer op.Offset(image.Pt(48, 36)).Push(gtx.Ops).Pop()
	raster.Shadow{Rect: panel.Add(image.Pt(0, 12)), Radius: 40, Blur: 48, Color: color.NRGBA{A: 102}}.Add(gtx.Ops)
	defer clip.UniformRRect(panel, 40).Push(gtx.Ops).Pop()
	paint.Fill(gtx.Ops, grey(0x14))
	gtx.Constraints = layout.Exact(panel.Max)
	c.list.Layout(gtx, 100_000, c.row)
	paint.FillShape(gtx.Ops, grey(0x35), clip.Stroke{Path: clip.UniformRRect(panel, 40).Path(gtx.Ops), Width: 4}.Op())
	return panel
}

func (c *cards) row(gtx layout.Context, i int) layout.Dimensions {
	defer clip.UniformRRect(image.Rect(24, 8, 936, 128), 24).Push(gtx.Ops).Pop()
	paint.Fill(gtx.Ops, grey(0x1f))
	gtx.Constraints.Min = image.Point{}
	label := func(x, y int, s string) {
		defer op.Offset(image.Pt(x, y)).Push(gtx.Ops).Pop()
		paint.ColorOp{Color: grey(0xec)}.Add(gtx.Ops)
		widget.Label{MaxLines: 1}.Layout(gtx, c.shaper, font.Font{}, 13, s, op.CallOp{})
	}
	label(136, 28, fmt.Sprint("project-", i))
	label(136, 72, fmt.Sprint(i, c.task))
	label(780, 28, "Verifying")
	defer op.Offset(image.Pt(48, 36)).Push(gtx.Ops).Pop()
	orb := &c.orbs[i%len(c.orbs)]
	orb.Resize(image.Pt(64, 64))
	orb.SetTint(grey(0xb8))
	orb.Add(gtx.Ops)
	return layout.Dimensions{Size: image.Pt(960, 136)}
}

func (c *cards) Animate(now time.Time) bool {
	for n := range c.list.Position.Count {
		i := c.list.Position.First + n
		orbrender.Draw(c.orbs[i%len(c.orbs)].Redraw(), orbrender.Kind(i%9), 32, 2, now.Sub(canvastest.Start).Seconds())
	}
	return true
}

// pill is a capsule with one orb.
type pill struct{ orb raster.Sprite }

func (p *pill) Layout(gtx layout.Context) image.Rectangle {
	capsule := image.Rect(135, 4, 305, 32)
	paint.FillShape(gtx.Ops, grey(0x14), clip.UniformRRect(capsule, 14).Op(gtx.Ops))
	paint.FillShape(gtx.Ops, grey(0x35), clip.Stroke{Path: clip.UniformRRect(capsule, 14).Path(gtx.Ops), Width: 1}.Op())
	defer op.Offset(image.Pt(141, 8)).Push(gtx.Ops).Pop()
	p.orb.Resize(image.Pt(20, 20))
	p.orb.SetTint(grey(0xb8))
	p.orb.Add(gtx.Ops)
	return capsule
}

func (p *pill) Animate(now time.Time) bool {
	orbrender.Draw(p.orb.Redraw(), orbrender.Working, 20, 1, now.Sub(canvastest.Start).Seconds())
	return true
}

// benchmarkFrames paints into two buffers in turn, as a surface does.
func benchmarkFrames(b *testing.B, view canvas.View, size image.Point, scale float32, before func(*canvas.Canvas)) {
	c := canvas.New(view)
	c.Resize(size, scale)
	var buffers [2]*raster.Buffer
	for i := range buffers {
		buffers[i] = raster.NewBuffer(make([]byte, size.X*size.Y*raster.BytesPerPixel), size)
		c.Frame(canvastest.Start)
		c.Paint(buffers[i])
	}
	var times []time.Duration
	for now := canvastest.Start; b.Loop(); now = now.Add(canvastest.FramePeriod) {
		began := time.Now()
		before(c)
		c.Frame(now)
		c.Paint(buffers[len(times)%2])
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2])/1e3, "p50-µs")
	b.ReportMetric(float64(times[len(times)*99/100])/1e3, "p99-µs")
}

func BenchmarkPillFrame(b *testing.B) {
	benchmarkFrames(b, new(pill), image.Pt(440, 120), 1, func(*canvas.Canvas) {})
}

func BenchmarkPanelFrame(b *testing.B) {
	for _, pixelsPerFrame := range []int{0, 12, 136} {
		b.Run(fmt.Sprint("scroll=", pixelsPerFrame), func(b *testing.B) {
			view := &cards{
				shaper: text.NewShaper(text.NoSystemFonts(), text.WithCollection(gofont.Regular())),
				list:   layout.List{Axis: layout.Vertical},
				task:   " failing tests: fix the tax rounding in checkout",
			}
			benchmarkFrames(b, view, image.Pt(1056, 1376), 2, func(c *canvas.Canvas) {
				if pixelsPerFrame > 0 {
					view.list.Position.Offset += pixelsPerFrame
					c.Invalidate()
				}
			})
		})
	}
}

// prose is a page filled with paragraphs that all differ.
type prose struct {
	shaper *text.Shaper
	list   layout.List
}

func (p *prose) Layout(gtx layout.Context) image.Rectangle {
	paint.Fill(gtx.Ops, grey(0x14))
	p.list.Layout(gtx, 100_000, func(gtx layout.Context, i int) layout.Dimensions {
		paint.ColorOp{Color: grey(0xec)}.Add(gtx.Ops)
		paragraph := strings.Repeat(fmt.Sprint("the quick brown fox ", i, " jumps over it "), 8)
		return widget.Label{}.Layout(gtx, p.shaper, font.Font{}, 14, paragraph, op.CallOp{})
	})
	return image.Rectangle{Max: gtx.Constraints.Max}
}

func (*prose) Animate(time.Time) bool { return false }

func BenchmarkProseFrame(b *testing.B) {
	view := &prose{text.NewShaper(text.NoSystemFonts(), text.WithCollection(gofont.Regular())), layout.List{Axis: layout.Vertical}}
	benchmarkFrames(b, view, image.Pt(960, 1280), 2, func(c *canvas.Canvas) {
		view.list.Position.Offset += 40
		c.Invalidate()
	})
}
