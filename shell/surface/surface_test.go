package surface

import (
	"errors"
	"image"
	"os"
	"strings"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"agentik/internal/swaytest"
)

func TestOnlyTheSolidPartTakesClicks(t *testing.T) {
	d := newDesk(t)
	under, over := &tile{}, &tile{inset: 30}
	below := corner(200, 100)
	below.Layer = LayerBottom
	d.open(Config{Placement: below}, under)
	d.open(Config{Placement: corner(200, 100)}, over)
	d.until("both", func() bool { return under.frames > 0 && over.frames > 0 })

	d.Click(100, 60)
	d.waitBounds(swaytest.Output, green, image.Rect(70, 50, 210, 90))
	d.Click(45, 25)
	d.waitBounds(swaytest.Output, green, image.Rect(40, 20, 240, 120))
	d.do(func() {
		if len(over.presses) != 1 || over.presses[0].Position.Round() != image.Pt(60, 40) || over.presses[0].Buttons != pointer.ButtonPrimary {
			t.Errorf("presses: %v", over.presses)
		}
	})
}

func TestWheelAndTouchpad(t *testing.T) {
	d := newDesk(t, "output * scale 2")
	view := &tile{}
	d.open(Config{Placement: corner(200, 100)}, view)
	d.WaitPixel(100, 100, red)
	d.Move(100, 60)
	d.Scroll(2)
	d.until("two notches", func() bool { return view.scrolled == 2*60*2 })
	d.Swipe(-7.5)
	d.until("the swipe", func() bool { return view.scrolled == 2*60*2-15 })
}

func TestConfigureMovesResizesAndFits(t *testing.T) {
	d := newDesk(t)
	s := d.open(Config{Placement: corner(200, 100)}, &tile{})
	for _, step := range []struct {
		Placement
		want image.Rectangle
	}{
		{Placement{Anchor: Bottom | Right, Margin: Margin{Bottom: 10, Right: 10}, Size: image.Pt(200, 100)}, image.Rect(1070, 690, 1270, 790)},
		{Placement{Anchor: Top, Size: image.Pt(400, 50)}, image.Rect(440, 0, 840, 50)},
		{Placement{Anchor: Top | Left, Size: image.Pt(5000, 5000), MaxHeight: 0.5}, image.Rect(0, 0, 1280, 400)},
		{Placement{Anchor: Left, Margin: Margin{Top: 5, Bottom: 15}, Size: image.Pt(100, 0)}, image.Rect(0, 5, 100, 785)},
	} {
		step.Layer = LayerTop
		d.do(func() { s.Configure(step.Placement) })
		d.waitBounds(swaytest.Output, red, step.want)
	}
}

func TestScaleFollowsTheOutput(t *testing.T) {
	d := newDesk(t)
	view := &tile{}
	d.open(Config{Placement: corner(200, 100)}, view)
	d.waitBounds(swaytest.Output, red, image.Rect(40, 20, 240, 120))
	d.Msg("output * scale 2")
	d.until("twice the pixels", func() bool { return view.size == image.Pt(400, 200) })
	d.Click(100, 60)
	d.waitBounds(swaytest.Output, green, image.Rect(80, 40, 480, 240))
	d.do(func() {
		if got := view.presses[0].Position; got != f32.Pt(120, 80) {
			t.Errorf("pressed at %v", got)
		}
	})
}

func TestModal(t *testing.T) {
	for name, withViewporter := range map[string]bool{"stretched": true, "without viewporter": false} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			if !withViewporter {
				d.do(d.display.viewporter.Destroy)
			}
			view, dismissed := &tile{inset: 10}, 0
			placement := Placement{Anchor: Top, Margin: Margin{Top: 50, Right: 8}, Size: image.Pt(400, 2000), MaxHeight: 0.5}
			s := d.open(Config{Modal: true, Placement: placement, OnDismiss: func() { dismissed++ }}, view)
			d.waitBounds(swaytest.Output, red, image.Rect(450, 60, 830, 440))
			d.WaitPixel(5, 700, swaytest.Background)

			d.Click(600, 200)
			d.WaitPixel(500, 100, green)
			d.Click(445, 200) // on the content, outside what is solid
			d.Click(1200, 780)
			d.until("two dismissals", func() bool { return dismissed == 2 && len(view.presses) == 1 })
			d.do(s.Close)
			if left := swaytest.Find(d.Screenshot(), green); !left.Empty() {
				t.Errorf("still on screen after Sync: %v", left)
			}
		})
	}
}

func TestBarsAreAvoidedOrCovered(t *testing.T) {
	swaytest.Need(t, "swaybar")
	d := newDesk(t, "bar {", "position top", "height 30", "}")
	placement := Placement{Layer: LayerOverlay, Anchor: Top | Left, Size: image.Pt(100, 100)}
	for _, modal := range []bool{false, true} {
		placement.OverBars = false
		s := d.open(Config{Modal: modal, Placement: placement}, &tile{})
		d.waitBounds(swaytest.Output, red, image.Rect(0, 30, 100, 130))
		placement.OverBars = true
		d.do(func() { s.Configure(placement) })
		d.waitBounds(swaytest.Output, red, image.Rect(0, 0, 100, 100))
		d.do(s.Close)
	}
}

func TestFramesComeOnlyWhileSomethingMoves(t *testing.T) {
	for name, config := range map[string]Config{"plain": {}, "modal": {Modal: true}} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			view := &tile{moving: true}
			config.Placement = corner(200, 100)
			s := d.open(config, view)
			var layouts int
			d.until("motion", func() bool { layouts = view.layouts; return view.frames > 5 })
			d.until("more motion", func() bool { return view.frames > 15 })
			d.do(func() {
				if view.moving = false; view.layouts != layouts {
					t.Errorf("motion alone caused %d layouts", view.layouts-layouts)
				}
			})
			d.until("rest", func() bool { return !s.callback.Exists() && d.display.step().IsZero() && !s.callback.Exists() })
		})
	}
}

func TestFastOutputsAreCapped(t *testing.T) {
	d := newDesk(t, "output * mode 1280x800@240Hz")
	view, start := &tile{moving: true}, time.Now()
	d.open(Config{Placement: corner(200, 100)}, view)
	const frames = 20
	d.until("motion", func() bool { return view.frames > frames })
	if took := time.Since(start); took < (frames-2)*frameInterval {
		t.Errorf("%d frames came in %v", frames, took)
	}
}

func TestTimers(t *testing.T) {
	d := newDesk(t)
	view := &tile{}
	view.onLayout = func(gtx layout.Context) {
		if view.layouts < 3 {
			gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(30 * time.Millisecond)})
		}
	}
	d.open(Config{Placement: corner(200, 100)}, view)
	d.until("the layouts that the view asked for", func() bool { return view.layouts == 3 })
}

func TestAPanicClosesOnlyItsSurface(t *testing.T) {
	d := newDesk(t)
	closed := make(chan error, 1)
	faulty := &tile{}
	faulty.onLayout = func(layout.Context) {
		if len(faulty.presses) > 0 {
			panic("a bug in the view")
		}
	}
	d.open(Config{Placement: corner(200, 100)}, &tile{})
	d.open(Config{Modal: true, Placement: corner(400, 400), OnClosed: func(err error) { closed <- err }}, faulty)
	d.WaitPixel(300, 300, red)
	d.Click(300, 300)
	var panicked *PanicError
	if err := receive(t, closed); !errors.As(err, &panicked) || !strings.Contains(string(panicked.Stack), "surface_test.go") {
		t.Errorf("got %v", err)
	}
	d.WaitPixel(250, 250, swaytest.Background)
	d.Click(100, 60)
	d.WaitPixel(50, 30, green)
}

func TestAViewMayCloseItsOwnSurface(t *testing.T) {
	d := newDesk(t)
	var s *Surface
	view := &tile{onLayout: func(layout.Context) { s.Close() }}
	d.do(func() {
		s = d.display.Open(Config{Modal: true, Placement: corner(200, 100), OnClosed: func(err error) { t.Error(err) }}, view)
	})
	d.until("the close", s.closed)
	d.do(func() {
		s.Invalidate()
		s.Configure(corner(1, 1))
		s.Close()
	})
}

func TestClosingGivesEverythingBack(t *testing.T) {
	d := newDesk(t)
	held := func() (descriptors, mappings int) {
		fds, _ := os.ReadDir("/proc/self/fd")
		maps, _ := os.ReadFile("/proc/self/maps")
		return len(fds), strings.Count(string(maps), "memfd:") + strings.Count(string(maps), "libxkbcommon")
	}
	before, _ := held()
	for range 3 {
		view, s := d.openField()
		d.Type("a")
		d.waitText(view, "a")
		if _, mappings := held(); mappings == 0 {
			t.Fatal("an open surface maps nothing, so nothing is tested")
		}
		d.do(s.Close)
	}
	if after, mappings := held(); after > before || mappings != 0 {
		t.Errorf("%d descriptors became %d, and %d mappings are left", before, after, mappings)
	}
}
