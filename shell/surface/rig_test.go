package surface

import (
	"context"
	"image"
	"image/color"
	"testing"
	"time"

	"eliasnaur.com/font/roboto/robotoregular"
	"gioui.org/font/opentype"
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"gioui.org/unit"
	"gioui.org/widget"
	"go.uber.org/goleak"

	"agentik/internal/swaytest"
	"agentik/shell/canvas"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	red   = color.NRGBA{R: 0xe0, G: 0x20, B: 0x10, A: 0xff}
	green = color.NRGBA{R: 0x10, G: 0xc0, B: 0x30, A: 0xff}
	white = color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}
	black = color.NRGBA{A: 0xff}
)

// desk is a Display running on its own sway.
type desk struct {
	*swaytest.Sway
	t        *testing.T
	display  *Display
	ended    chan error
	warnings chan error
}

func newDesk(t *testing.T, config ...string) *desk {
	t.Helper()
	d := &desk{Sway: swaytest.Start(t, config...), t: t, ended: make(chan error, 1), warnings: make(chan error, 10)}
	var err error
	if d.display, err = connect(d.Socket); err != nil {
		t.Fatal(err)
	}
	d.display.OnWarning = func(err error) { d.warnings <- err }
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		d.ended <- d.display.Run(ctx)
		close(d.ended)
	}()
	t.Cleanup(func() {
		stop()
		if err := <-d.ended; err != nil {
			t.Error(err)
		}
		d.display.Close()
	})
	return d
}

// do runs f on the display's goroutine, and waits for the compositor to handle what it sent.
func (d *desk) do(f func()) {
	d.t.Helper()
	done := make(chan struct{})
	d.display.Post(func() {
		f()
		d.display.Sync(func() { close(done) })
	})
	receive(d.t, done)
}

// until polls a condition on the display's goroutine.
func (d *desk) until(what string, holds func() bool) {
	d.t.Helper()
	d.Wait(what, func() (ok bool) {
		d.do(func() { ok = holds() })
		return ok
	})
}

func (d *desk) open(config Config, view canvas.View) (s *Surface) {
	d.t.Helper()
	d.do(func() { s = d.display.Open(config, view) })
	return s
}

// waitBounds waits until the pixels of a colour span exactly want.
func (d *desk) waitBounds(output string, c color.Color, want image.Rectangle) {
	d.t.Helper()
	var got image.Rectangle
	defer func() {
		if got != want {
			d.t.Logf("the colour spans %v, want %v", got, want)
		}
	}()
	d.Wait("the view's pixels", func() bool {
		got = swaytest.Find(d.ScreenshotOf(output), c)
		return got == want
	})
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(20 * time.Second):
		t.Fatal("nothing came")
	}
	return value
}

func corner(width, height int) Placement {
	return Placement{Layer: LayerTop, Anchor: Top | Left, Margin: Margin{Top: 20, Left: 40}, Size: image.Pt(width, height)}
}

// tile is a red rectangle that turns green when pressed.
type tile struct {
	inset    unit.Dp
	moving   bool
	onLayout func(layout.Context)

	presses         []pointer.Event
	scrolled        float32
	layouts, frames int
	size            image.Point
}

func (v *tile) Layout(gtx layout.Context) image.Rectangle {
	v.layouts++
	v.size = gtx.Constraints.Max
	filter := pointer.Filter{Target: v, Kinds: pointer.Press | pointer.Scroll, ScrollY: pointer.ScrollRange{Min: -1e6, Max: 1e6}}
	for e, ok := gtx.Event(filter); ok; e, ok = gtx.Event(filter) {
		if e := e.(pointer.Event); e.Kind == pointer.Press {
			v.presses = append(v.presses, e)
		} else {
			v.scrolled += e.Scroll.Y
		}
	}
	if v.onLayout != nil {
		v.onLayout(gtx)
	}
	solid := image.Rectangle{Max: v.size}.Inset(gtx.Dp(v.inset))
	defer clip.Rect(solid).Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, v)
	pointer.CursorPointer.Add(gtx.Ops)
	if len(v.presses) > 0 {
		paint.Fill(gtx.Ops, green)
	} else {
		paint.Fill(gtx.Ops, red)
	}
	return solid
}

func (v *tile) Animate(time.Time) bool {
	v.frames++
	return v.moving
}

// field is a focused editor on white.
type field struct {
	widget.Editor
	shaper *text.Shaper
}

func (v *field) Layout(gtx layout.Context) image.Rectangle {
	paint.Fill(gtx.Ops, white)
	ink := op.Record(gtx.Ops)
	paint.ColorOp{Color: black}.Add(gtx.Ops)
	material := ink.Stop()
	v.Editor.Layout(gtx, v.shaper, text.FontFace{}.Font, 16, material, material)
	if !gtx.Focused(&v.Editor) {
		gtx.Execute(key.FocusCmd{Tag: &v.Editor})
	}
	return image.Rectangle{Max: gtx.Constraints.Max}
}

func (v *field) Animate(time.Time) bool { return false }

// openField opens a modal editor and waits until it has the keyboard.
func (d *desk) openField() (*field, *Surface) {
	d.t.Helper()
	face, err := opentype.Parse(robotoregular.TTF)
	if err != nil {
		d.t.Fatal(err)
	}
	v := &field{shaper: text.NewShaper(text.NoSystemFonts(), text.WithCollection([]text.FontFace{{Face: face}}))}
	s := d.open(Config{Modal: true, Placement: corner(400, 100), OnClosed: func(err error) { d.t.Errorf("closed: %v", err) }}, v)
	d.until("the keyboard", func() bool { return d.display.seat.keyboard.focus == s })
	return v, s
}

func (d *desk) waitText(v *field, want string) {
	d.t.Helper()
	var got string
	defer func() {
		if got != want {
			d.t.Logf("the editor holds %.200q, want %.200q", got, want)
		}
	}()
	d.until("the text", func() bool {
		got = v.Text()
		return got == want
	})
}
