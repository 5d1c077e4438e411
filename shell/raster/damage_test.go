package raster_test

import (
	"bytes"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"gioui.org/f32"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"agentik/shell/raster"
)

var stage = image.Pt(120, 90)

func newBuffer(size image.Point) *raster.Buffer {
	return raster.NewBuffer(make([]byte, size.X*size.Y*raster.BytesPerPixel), size)
}

// randomScene is a list of steps. A step draws, or wraps the few steps after it.
type randomScene struct {
	*rand.Rand
	steps   []func(ops *op.Ops, inner func())
	sprites []*raster.Sprite
}

func (s *randomScene) rect() image.Rectangle {
	return image.Rect(0, 0, 2+s.IntN(110), 2+s.IntN(80)).Add(image.Pt(s.IntN(110)-20, s.IntN(80)-20))
}

func (s *randomScene) color() color.NRGBA {
	return color.NRGBA{R: uint8(s.Int()), G: uint8(s.Int()), B: uint8(s.Int()), A: uint8(min(s.IntN(500), 255))}
}

func (s *randomScene) newStep() func(*op.Ops, func()) {
	rect, c, amount := s.rect(), s.color(), s.Float32()
	rounded := clip.UniformRRect(rect, min(rect.Dx(), rect.Dy())/3)
	sprite, picture := s.sprites[s.IntN(len(s.sprites))], paint.NewImageOp(checkerboard(20, 3))
	at := op.Offset(rect.Min)
	steps := []func(*op.Ops, func()){
		func(o *op.Ops, _ func()) { paint.FillShape(o, c, clip.Rect(rect).Op()) },
		func(o *op.Ops, _ func()) { paint.FillShape(o, c, rounded.Op(o)) },
		func(o *op.Ops, _ func()) { paint.FillShape(o, c, clip.Ellipse(rect).Op(o)) },
		func(o *op.Ops, _ func()) {
			paint.FillShape(o, c, clip.Stroke{Path: rounded.Path(o), Width: 0.5 + 4*amount}.Op())
		},
		func(o *op.Ops, _ func()) { raster.Shadow{Rect: rect, Radius: 5, Blur: 7, Color: c}.Add(o) },
		func(o *op.Ops, _ func()) { defer at.Push(o).Pop(); sprite.Add(o) },
		func(o *op.Ops, _ func()) { defer at.Push(o).Pop(); picture.Add(o); paint.PaintOp{}.Add(o) },
		func(o *op.Ops, _ func()) {
			defer rounded.Push(o).Pop()
			paint.LinearGradientOp{Stop2: f32.Pt(90, 60*amount), Color1: c, Color2: blue}.Add(o)
			paint.PaintOp{}.Add(o)
		},
		func(o *op.Ops, inner func()) { defer rounded.Push(o).Pop(); inner() },
		func(o *op.Ops, inner func()) { defer paint.PushOpacity(o, 0.5).Pop(); inner() },
		func(o *op.Ops, inner func()) {
			defer op.Affine(f32.AffineId().Offset(f32.Pt(9*amount, amount))).Push(o).Pop()
			inner()
		},
		func(o *op.Ops, inner func()) {
			defer op.Affine(f32.AffineId().Rotate(f32.Pt(60, 45), amount)).Push(o).Pop()
			inner()
		},
		func(o *op.Ops, inner func()) { m := op.Record(o); inner(); op.Defer(o, m.Stop()) },
	}
	return steps[s.IntN(len(steps))]
}

func (s *randomScene) change() (needsLayout bool) {
	i, j := s.IntN(len(s.steps)), s.IntN(len(s.steps))
	switch sprite := s.sprites[s.IntN(len(s.sprites))]; s.IntN(6) {
	case 0:
		sprite.SetTint(s.color())
		return false
	case 1:
		mask := sprite.Redraw()
		mask.Pix[s.IntN(len(mask.Pix))] = uint8(s.Int())
		return false
	case 2:
		s.steps[i], s.steps[j] = s.steps[j], s.steps[i]
	case 3:
		s.steps = slices.Insert(s.steps, i, s.steps[j])
	case 4:
		s.steps = append(slices.Delete(s.steps, i, i+1), s.newStep())
	default:
		sprite.SetTint(s.color())
	}
	return true
}

func (s *randomScene) draw(ops *op.Ops) {
	next := 0
	var take func(n int)
	take = func(n int) {
		for ; n > 0 && next < len(s.steps); n-- {
			next++
			s.steps[next-1](ops, func() { take(2) })
		}
	}
	take(len(s.steps))
}

func TestDamageRepaintEqualsFullRepaint(t *testing.T) {
	for seed := range uint64(40) {
		s := randomScene{Rand: rand.New(rand.NewPCG(seed, 0)), sprites: []*raster.Sprite{newDisc(20, red), newDisc(9, blue)}}
		for range 2 + s.IntN(14) {
			s.steps = append(s.steps, s.newStep())
		}
		var r raster.Renderer
		buffers := []*raster.Buffer{newBuffer(stage), newBuffer(stage)}
		previous := image.NewRGBA(image.Rectangle{Max: stage})
		for frame := range 25 {
			if s.change() || frame == 0 {
				var ops op.Ops
				s.draw(&ops)
				r.Load(&ops, stage)
			}
			damage := r.Damage()
			buffer := buffers[s.IntN(4)/3] // one of them often falls far behind
			r.Paint(buffer)
			want := render(stage, s.draw)
			if !bytes.Equal(buffer.Image().Pix, want.Pix) {
				t.Fatalf("seed %d, frame %d: the buffer differs from a full repaint", seed, frame)
			}
			for i := range stage.X * stage.Y {
				at := image.Pt(i%stage.X, i/stage.X)
				c := want.RGBAAt(at.X, at.Y)
				if c != previous.RGBAAt(at.X, at.Y) && !slices.ContainsFunc(damage, at.In) {
					t.Fatalf("seed %d, frame %d: %v changed outside the damage %v", seed, frame, at, damage)
				}
				if max(c.R, c.G, c.B) > c.A {
					t.Fatalf("seed %d, frame %d: %v at %v is not premultiplied", seed, frame, c, at)
				}
			}
			previous = want
		}
	}
}

func drawPill(ops *op.Ops, orb, hidden *raster.Sprite) {
	defer clip.UniformRRect(image.Rect(10, 30, 110, 58), 14).Push(ops).Pop()
	paint.Fill(ops, ink)
	hidden.Add(ops)
	defer op.Offset(image.Pt(16, 34)).Push(ops).Pop()
	orb.Add(ops)
}

func TestOnlyChangedVisibleSpritesAreDamaged(t *testing.T) {
	var ops op.Ops
	var r raster.Renderer
	orb, hidden, buffer := newDisc(20, red), newDisc(20, red), newBuffer(stage)
	drawPill(&ops, orb, hidden)
	r.Load(&ops, stage)
	r.Damage()

	r.Load(&ops, stage)
	hidden.Redraw()
	orb.SetTint(red)
	if damage := r.Damage(); damage != nil {
		t.Errorf("nothing visible changed, but the damage is %v", damage)
	}
	if n := testing.AllocsPerRun(10, func() {
		orb.Redraw()
		if damage := r.Damage(); len(damage) != 1 || damage[0] != image.Rect(16, 34, 36, 54) {
			t.Errorf("the damage is %v, want the orb", damage)
		}
		r.Paint(buffer)
	}); n != 0 {
		t.Errorf("a sprite frame makes %v allocations", n)
	}
}

func TestRowsOutsideTheDrawingAreNeverWritten(t *testing.T) {
	const canary, rowBytes = 0xa5, 120 * raster.BytesPerPixel
	memory := bytes.Repeat([]byte{canary}, stage.Y*rowBytes)
	buffer := raster.NewBuffer(memory, stage)
	var ops op.Ops
	var r raster.Renderer
	drawPill(&ops, newDisc(20, red), newDisc(20, red))
	for _, frame := range []*op.Ops{&ops, new(op.Ops), &ops} {
		r.Load(frame, stage)
		r.Damage()
		r.Paint(buffer)
	}
	outside := slices.Concat(memory[:30*rowBytes], memory[58*rowBytes:])
	if bytes.Count(outside, []byte{canary}) != len(outside) {
		t.Error("rows above or below the pill were written")
	}
	if got := memory[44*rowBytes+80*4:][:4]; !bytes.Equal(got, []byte{ink.B, ink.G, ink.R, ink.A}) {
		t.Errorf("the pill's bytes are %x, want ARGB8888", got)
	}
}
