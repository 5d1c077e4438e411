package raster_test

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gioui.org/f32"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"agentik/shell/raster"
)

func TestTranslucentPixelsCompositeAsWaylandExpects(t *testing.T) {
	drawn := render(image.Pt(1, 1), func(ops *op.Ops) { paint.Fill(ops, color.NRGBA{R: 0xc0, G: 0xc0, B: 0xc0, A: 0x80}) })
	desktop := image.NewRGBA(drawn.Rect)
	desktop.SetRGBA(0, 0, color.RGBA{216, 222, 233, 255})
	draw.Draw(desktop, desktop.Rect, drawn, image.Point{}, draw.Over)
	if got := desktop.RGBAAt(0, 0); got != (color.RGBA{204, 207, 212, 255}) {
		t.Errorf("got %v", got)
	}
}

func TestGroupFadesAsAWhole(t *testing.T) {
	img := render(image.Pt(1, 1), func(ops *op.Ops) {
		defer paint.PushOpacity(ops, 0.5).Pop()
		paint.Fill(ops, red)
		paint.Fill(ops, blue)
	})
	if got := img.RGBAAt(0, 0); got != (color.RGBA{B: 128, A: 128}) {
		t.Errorf("got %v, want half blue and no red", got)
	}
}

func TestDeferredDrawingKeepsItsOffsetAndEscapesItsClip(t *testing.T) {
	img := render(image.Pt(3, 1), func(ops *op.Ops) {
		at, within := op.Offset(image.Pt(1, 0)).Push(ops), clip.Rect{}.Push(ops)
		tooltip := op.Record(ops)
		paint.FillShape(ops, red, clip.Rect{Max: image.Pt(1, 1)}.Op())
		op.Defer(ops, tooltip.Stop())
		within.Pop()
		at.Pop()
		paint.Fill(ops, blue)
	})
	if img.RGBAAt(0, 0).B != 255 || img.RGBAAt(1, 0).R != 255 {
		t.Errorf("got %v, want blue, red, blue", img.Pix)
	}
}

// The reference is the distance to the outline, which shares nothing with the rasteriser.
func TestRoundedShapesMatchTheirGeometry(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 150 {
		rect := image.Rect(0, 0, 16+random.IntN(120), 16+random.IntN(90)).Add(image.Pt(random.IntN(30)-15, random.IntN(30)-15))
		radius, offset := 4+random.IntN(min(rect.Dx(), rect.Dy())/2-3), float32(random.IntN(4))/4
		width := float32(random.IntN(2) * (2 + random.IntN(5)))
		img := render(stage, func(ops *op.Ops) {
			op.Affine(f32.AffineId().Offset(f32.Pt(offset, offset))).Add(ops)
			rounded := clip.UniformRRect(rect, radius)
			shape := rounded.Op(ops)
			if width > 0 {
				shape = clip.Stroke{Path: rounded.Path(ops), Width: width}.Op()
			}
			paint.FillShape(ops, white, shape)
		})
		beyond := func(pixel, low, high int) float64 {
			return math.Abs(float64(pixel)+0.5-float64(offset)-float64(low+high)/2) - float64(high-low)/2 + float64(radius)
		}
		for i := range stage.X * stage.Y {
			x, y := i%stage.X, i/stage.X
			dx, dy := beyond(x, rect.Min.X, rect.Max.X), beyond(y, rect.Min.Y, rect.Max.Y)
			outside := math.Hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - float64(radius)
			if width > 0 {
				outside = math.Abs(outside) - float64(width)/2
			}
			if got, want := float64(img.RGBAAt(x, y).A)/255, min(max(0.5-outside, 0), 1); math.Abs(got-want) > 0.15 {
				t.Fatalf("%v, radius %d, stroke %v: (%d, %d) is %.2f, want %.2f", rect, radius, width, x, y, got, want)
			}
		}
	}
}

func TestHugeShapesAreCutToTheViewport(t *testing.T) {
	img := render(stage, func(ops *op.Ops) {
		paint.FillShape(ops, white, clip.Ellipse(image.Rect(-50_000, 40, 50_000, 100_040)).Op(ops))
	})
	if above, below := img.RGBAAt(10, 38).A, img.RGBAAt(10, 42).A; above != 0 || below != 255 {
		t.Errorf("coverage is %d above the edge and %d below", above, below)
	}
}

func TestDegenerateTransformsDrawNothing(t *testing.T) {
	for _, factor := range []float32{0, float32(math.NaN()), float32(math.Inf(1))} {
		img := render(stage, func(ops *op.Ops) {
			op.Affine(f32.AffineId().Scale(f32.Point{}, f32.Pt(factor, factor))).Add(ops)
			paint.FillShape(ops, red, clip.Stroke{Path: zigzag(ops), Width: 2}.Op())
			paint.FillShape(ops, red, clip.Rect{Max: stage}.Op())
			raster.Shadow{Rect: image.Rectangle{Max: stage}, Blur: 4, Color: red}.Add(ops)
			newDisc(8, red).Add(ops)
			paint.NewImageOp(checkerboard(8, 2)).Add(ops)
			paint.PaintOp{}.Add(ops)
		})
		if got := img.RGBAAt(4, 4); got.A != 0 {
			t.Errorf("scale %v drew %v", factor, got)
		}
	}
}

func TestShrunkImagesAverageTheirPixels(t *testing.T) {
	img := render(image.Pt(16, 16), func(ops *op.Ops) {
		op.Affine(f32.AffineId().Scale(f32.Point{}, f32.Pt(16.0/136, 16.0/136))).Add(ops)
		paint.NewImageOp(checkerboard(136, 1)).Add(ops)
		paint.PaintOp{}.Add(ops)
	})
	for i := 0; i < len(img.Pix); i += 4 {
		if r := int(img.Pix[i]); img.Pix[i+3] != 255 || r < int(amber.R)/2-4 || r > int(amber.R)/2+4 {
			t.Fatalf("pixel %d is %v, want the mean of both colours", i/4, img.Pix[i:i+4])
		}
	}
}

func TestStampsPaintAsTheirSpritesWould(t *testing.T) {
	ink, size := color.NRGBA{R: 200, G: 90, A: 180}, image.Pt(60, 50)
	sprite := new(raster.Sprite)
	sprite.Resize(image.Pt(9, 40))
	sprite.SetTint(ink)
	for i := range sprite.Redraw().Pix {
		sprite.Redraw().Pix[i] = uint8(i * 7)
	}
	all := []raster.Stamp{{Sprite: sprite, At: image.Pt(-4, -3)}, {Sprite: sprite, At: image.Pt(2, 5)}, {Sprite: sprite, At: image.Pt(50, 20)}}
	drawn := func(add func(*op.Ops)) []uint8 {
		return render(size, func(ops *op.Ops) {
			paint.Fill(ops, color.NRGBA{B: 255, A: 255})
			op.Offset(image.Pt(3, 2)).Add(ops)
			defer clip.UniformRRect(image.Rect(0, 0, 54, 44), 14).Push(ops).Pop()
			add(ops)
		}).Pix
	}
	together := drawn(func(ops *op.Ops) { raster.AddStamps(ops, all, ink) })
	apart := drawn(func(ops *op.Ops) {
		for _, stamp := range all {
			moved := op.Offset(stamp.At).Push(ops)
			sprite.Add(ops)
			moved.Pop()
		}
	})
	if !slices.Equal(together, apart) {
		t.Fatal("the pixels differ")
	}
}
