package surface

import (
	"image"
	"testing"

	"agentik/internal/swaytest"
)

// withBar is a desk that has a bar of 30 pixels at the top.
func withBar(t *testing.T) *desk {
	swaytest.Need(t, "swaybar")
	d := newDesk(t, "bar {", "position top", "height 30", "}")
	probe := d.open(Config{Placement: corner(10, 10)}, &tile{})
	d.waitBounds(swaytest.Output, red, image.Rect(40, 50, 50, 60))
	d.do(probe.Close)
	return d
}

func TestAClickOnABarOrOnAnotherOutputDismisses(t *testing.T) {
	d := withBar(t)
	d.Msg("create_output")
	d.until("the second output", func() bool { return len(d.display.Outputs()) == 2 })
	view, dismissed := &tile{}, 0
	placement := Placement{Anchor: Top | Left, Size: image.Pt(100, 100)}
	d.open(Config{Modal: true, Output: swaytest.Output, Placement: placement, OnDismiss: func() { dismissed++ }}, view)
	d.waitBounds(swaytest.Output, red, image.Rect(0, 30, 100, 130))
	for i, at := range []image.Point{{50, 10}, {1330, 60}} {
		d.Click(at.X, at.Y)
		d.until("a dismissal", func() bool { return dismissed == i+1 && len(view.presses) == 0 })
	}
}

func TestAModalSurfaceOpensByThePointerOnlyIfThatIsOnTheBar(t *testing.T) {
	d := withBar(t)
	placement := Placement{Anchor: Top, Margin: Margin{Right: 8}, Size: image.Pt(400, 100), NearPointer: true}
	for pointer, left := range map[image.Point]int{{300, 10}: 100, {1250, 10}: 872, {300, 400}: 440} {
		d.Move(pointer.X, pointer.Y)
		d.until("the pointer", d.display.seat.mouse.wl.Exists)
		s := d.open(Config{Modal: true, Placement: placement}, &tile{})
		d.waitBounds(swaytest.Output, red, image.Rect(left, 30, left+400, 130))
		d.do(func() { s.Configure(placement) })
		d.waitBounds(swaytest.Output, red, image.Rect(left, 30, left+400, 130))
		d.do(s.Close)
	}
}

func TestAShadowMayHangOverTheBar(t *testing.T) {
	d := withBar(t)
	placement := Placement{Anchor: Top | Left, Margin: Margin{Top: -22, Left: -22}, Size: image.Pt(200, 200)}
	d.open(Config{Modal: true, Placement: placement}, &tile{inset: 30})
	d.waitBounds(swaytest.Output, red, image.Rect(8, 38, 148, 178))
	d.Click(50, 50)
	d.WaitPixel(100, 100, green)
}
