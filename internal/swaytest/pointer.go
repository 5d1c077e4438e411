package swaytest

import (
	"encoding/json"
	"image"

	"agentik/shell/wayland"
)

// Button is a mouse button, by its evdev code.
type Button uint32

// The buttons of a mouse.
const (
	Left Button = 0x110 + iota
	Right
	Middle
)

// Move puts the pointer at a point of the desktop, in logical pixels.
func (s *Sway) Move(x, y int) {
	s.t.Helper()
	d, size := s.devices, s.desktopSize()
	d.pointer.MotionAbsolute(d.now(), uint32(x), uint32(y), uint32(size.X), uint32(size.Y))
	d.endPointerFrame()
}

// Click moves the pointer, then presses and releases the left button.
func (s *Sway) Click(x, y int) {
	s.t.Helper()
	s.Move(x, y)
	s.Press(Left)
	s.Release(Left)
}

// Press holds a button down.
func (s *Sway) Press(b Button) { s.devices.button(b, wayland.PointerButtonStatePressed) }

// Release lets a button go.
func (s *Sway) Release(b Button) { s.devices.button(b, wayland.PointerButtonStateReleased) }

// Scroll turns the wheel by notches; positive is down.
func (s *Sway) Scroll(notches int) {
	const degreesPerNotch = 15
	d := s.devices
	d.pointer.AxisDiscrete(d.now(), wayland.PointerAxisVerticalScroll, wayland.FixedOf(float32(notches*degreesPerNotch)), int32(notches))
	d.pointer.AxisSource(wayland.PointerAxisSourceWheel)
	d.endPointerFrame()
}

// Swipe scrolls as two fingers on a touchpad do; positive is down.
func (s *Sway) Swipe(distance float32) {
	d := s.devices
	d.pointer.Axis(d.now(), wayland.PointerAxisVerticalScroll, wayland.FixedOf(distance))
	d.pointer.AxisSource(wayland.PointerAxisSourceFinger)
	d.endPointerFrame()
}

func (d *devices) button(b Button, state wayland.PointerButtonState) {
	d.pointer.Button(d.now(), uint32(b), state)
	d.endPointerFrame()
}

func (d *devices) endPointerFrame() {
	d.pointer.Frame()
	d.sync()
}

// desktopSize returns the logical extent of all outputs together.
func (s *Sway) desktopSize() image.Point {
	s.t.Helper()
	var outputs []struct {
		Rect struct{ X, Y, Width, Height int }
	}
	check(s.t, json.Unmarshal([]byte(s.Msg("-t", "get_outputs")), &outputs))
	var desktop image.Rectangle
	for _, o := range outputs {
		desktop = desktop.Union(image.Rect(0, 0, o.Rect.Width, o.Rect.Height).Add(image.Pt(o.Rect.X, o.Rect.Y)))
	}
	return desktop.Size()
}
