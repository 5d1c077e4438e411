package raster_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"gioui.org/f32"
	"gioui.org/font"
	"gioui.org/font/gofont"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"gioui.org/unit"
	"gioui.org/widget"

	"agentik/shell/canvas/canvastest"
	"agentik/shell/raster"
)

var (
	white = color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}
	ink   = color.NRGBA{R: 0x17, G: 0x1a, B: 0x20, A: 0xff}
	red   = color.NRGBA{R: 0xff, A: 0xff}
	blue  = color.NRGBA{B: 0xff, A: 0xff}
	amber = color.NRGBA{R: 0xf4, G: 0xbe, B: 0x62, A: 0xff}
)

func render(size image.Point, draw func(ops *op.Ops)) *image.RGBA {
	var ops op.Ops
	var r raster.Renderer
	draw(&ops)
	r.Load(&ops, size)
	return r.Image()
}

func newShaper() *text.Shaper {
	return text.NewShaper(text.NoSystemFonts(), text.WithCollection(gofont.Regular()))
}

func label(gtx layout.Context, shaper *text.Shaper, size unit.Sp, c color.NRGBA, s string) layout.Dimensions {
	material := op.Record(gtx.Ops)
	paint.ColorOp{Color: c}.Add(gtx.Ops)
	gtx.Constraints.Min = image.Point{}
	return widget.Label{}.Layout(gtx, shaper, font.Font{}, size, s, material.Stop())
}

func checkerboard(side, square int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			img.Set(x, y, []color.NRGBA{amber, blue}[(x/square+y/square)%2])
		}
	}
	return img
}

func newDisc(side int, tint color.NRGBA) *raster.Sprite {
	s := new(raster.Sprite)
	s.Resize(image.Pt(side, side))
	s.SetTint(tint)
	mask, radius := s.Redraw(), float64(side)/2
	for i := range mask.Pix {
		distance := math.Hypot(float64(i%side)+0.5-radius, float64(i/side)+0.5-radius)
		mask.Pix[i] = uint8(255 * max(0, 1-distance/radius))
	}
	return s
}

func zigzag(ops *op.Ops) clip.PathSpec {
	var p clip.Path
	p.Begin(ops)
	p.MoveTo(f32.Pt(6, 56))
	p.LineTo(f32.Pt(16, 8))
	p.LineTo(f32.Pt(28, 50))
	p.QuadTo(f32.Pt(40, -10), f32.Pt(46, 30))
	p.CubeTo(f32.Pt(50, 60), f32.Pt(70, 50), f32.Pt(56, 10))
	return p.End()
}

func TestGallery(t *testing.T) {
	cell := image.Rect(0, 0, 64, 64)
	turn := op.Affine(f32.AffineId().Rotate(f32.Pt(32, 32), 0.4))
	scale := func(ops *op.Ops, s float32) { op.Affine(f32.AffineId().Scale(f32.Point{}, f32.Pt(s, s))).Add(ops) }
	show := func(ops *op.Ops, img image.Image, filter paint.ImageFilter) {
		picture := paint.NewImageOp(img)
		picture.Filter = filter
		picture.Add(ops)
		paint.PaintOp{}.Add(ops)
	}
	cells := []func(ops *op.Ops){
		func(ops *op.Ops) { paint.FillShape(ops, ink, clip.RRect{Rect: cell, NW: 20, NE: 4, SE: 12}.Op(ops)) },
		func(ops *op.Ops) { paint.FillShape(ops, red, clip.Ellipse(image.Rect(0, 12, 64, 52)).Op(ops)) },
		func(ops *op.Ops) { paint.FillShape(ops, blue, clip.Outline{Path: zigzag(ops)}.Op()) },
		func(ops *op.Ops) { paint.FillShape(ops, ink, clip.Stroke{Path: zigzag(ops), Width: 7}.Op()) },
		func(ops *op.Ops) {
			paint.FillShape(ops, ink, clip.Stroke{Path: clip.UniformRRect(cell, 12).Path(ops), Width: 2}.Op())
			paint.FillShape(ops, red, clip.Stroke{Path: clip.Rect(cell.Inset(16)).Path(), Width: 8}.Op())
		},
		func(ops *op.Ops) {
			turn.Add(ops)
			paint.FillShape(ops, ink, clip.Rect(cell.Inset(8)).Op())
		},
		func(ops *op.Ops) {
			defer clip.UniformRRect(cell, 16).Push(ops).Pop()
			paint.LinearGradientOp{Stop1: f32.Pt(8, 8), Color1: red, Stop2: f32.Pt(56, 56), Color2: color.NRGBA{B: 0xff, A: 0x40}}.Add(ops)
			paint.PaintOp{}.Add(ops)
		},
		func(ops *op.Ops) {
			defer paint.PushOpacity(ops, 0.5).Pop()
			paint.FillShape(ops, red, clip.Rect{Max: image.Pt(44, 44)}.Op())
			paint.FillShape(ops, blue, clip.Ellipse(image.Rect(20, 20, 64, 64)).Op(ops))
		},
		func(ops *op.Ops) {
			defer clip.Ellipse(cell).Push(ops).Pop()
			show(ops, checkerboard(64, 8), paint.FilterLinear)
		},
		func(ops *op.Ops) { scale(ops, 0.23); show(ops, checkerboard(272, 34), paint.FilterLinear) },
		func(ops *op.Ops) { scale(ops, 16); show(ops, checkerboard(4, 1), paint.FilterLinear) },
		func(ops *op.Ops) { scale(ops, 16); show(ops, checkerboard(4, 1), paint.FilterNearest) },
		func(ops *op.Ops) { turn.Add(ops); show(ops, checkerboard(56, 14), paint.FilterLinear) },
		func(ops *op.Ops) {
			raster.Shadow{Rect: cell.Inset(6).Add(image.Pt(0, 3)), Radius: 10, Blur: 10, Color: ink}.Add(ops)
			paint.FillShape(ops, white, clip.UniformRRect(cell.Inset(6), 10).Op(ops))
		},
		func(ops *op.Ops) {
			disc := newDisc(24, red)
			disc.Add(ops)
			op.Offset(image.Pt(16, 16)).Add(ops)
			scale(ops, 2)
			disc.Add(ops)
		},
		func(ops *op.Ops) {
			label(layout.Context{Ops: ops, Constraints: layout.Exact(cell.Max)}, newShaper(), 14, ink, "Which rollout is safe?")
		},
	}
	canvastest.Golden(t, "gallery", render(image.Pt(8*80+16, 2*80+16), func(ops *op.Ops) {
		paint.Fill(ops, color.NRGBA{R: 0xd8, G: 0xde, B: 0xe9, A: 0xff})
		for i, draw := range cells {
			at := op.Offset(image.Pt(16+i%8*80, 16+i/8*80)).Push(ops)
			draw(ops)
			at.Pop()
		}
	}))
}
