package surface

import (
	"image"
	"testing"

	"gioui.org/f32"
	"gioui.org/io/pointer"

	"agentik/internal/swaytest"
	"agentik/shell/wayland"
)

// No protocol makes a virtual touch screen, so the test plays the compositor's events itself.
func TestATapPressesAndOneOutsideDismisses(t *testing.T) {
	d := newDesk(t, "output * scale 2")
	view, dismissed := &tile{}, 0
	s := d.open(Config{Modal: true, Placement: corner(100, 100), OnDismiss: func() { dismissed++ }}, view)
	d.waitBounds(swaytest.Output, red, image.Rect(80, 40, 280, 240))
	const pixel wayland.Fixed = 256
	screen := &d.display.seat.touch.wl
	d.do(func() {
		screen.OnDown(1, 0, &s.content, 7, 10*pixel, 20*pixel)
		screen.OnDown(2, 0, s.root, 8, 500*pixel, 300*pixel) // a palm
		screen.OnUp(3, 0, 8)
		screen.OnUp(4, 0, 7)
	})
	d.WaitPixel(100, 100, green)
	d.do(func() {
		if len(view.presses) != 1 || view.presses[0].Source != pointer.Touch || view.presses[0].Position != f32.Pt(20, 40) || dismissed > 0 {
			t.Errorf("presses %+v, and %d dismissals", view.presses, dismissed)
		}
		screen.OnDown(5, 0, s.root, 9, 500*pixel, 300*pixel)
	})
	d.until("the dismissal", func() bool { return dismissed == 1 })
}
