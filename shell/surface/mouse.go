package surface

import (
	"gioui.org/f32"
	"gioui.org/io/pointer"

	"agentik/shell/wayland"
)

// wheelGain turns a wheel's 15 units a notch into 60 logical pixels, about
// three lines. A touchpad's units are logical pixels already.
const wheelGain = 4

// buttons maps evdev codes.
var buttons = map[uint32]pointer.Buttons{
	0x110: pointer.ButtonPrimary,
	0x111: pointer.ButtonSecondary,
	0x112: pointer.ButtonTertiary,
}

// cursorShapes holds the cursors that views use. Any other is the arrow.
var cursorShapes = map[pointer.Cursor]wayland.CursorShapeDeviceShape{
	pointer.CursorText:       wayland.CursorShapeDeviceShapeText,
	pointer.CursorPointer:    wayland.CursorShapeDeviceShapePointer,
	pointer.CursorGrab:       wayland.CursorShapeDeviceShapeGrab,
	pointer.CursorGrabbing:   wayland.CursorShapeDeviceShapeGrabbing,
	pointer.CursorNotAllowed: wayland.CursorShapeDeviceShapeNotAllowed,
	pointer.CursorProgress:   wayland.CursorShapeDeviceShapeProgress,
}

// mouse is the seat's pointer.
type mouse struct {
	seat   *seat
	wl     wayland.Pointer
	shapes wayland.CursorShapeDevice

	at          spot
	enterSerial uint32
	shape       wayland.CursorShapeDeviceShape // zero until set for this visit
	held        pointer.Buttons
	scroll      f32.Point // gathered until the frame event
	smooth      bool      // the scroll is not a wheel's
}

func (m *mouse) init(s *seat) {
	m.seat = s
	m.wl.OnEnter = func(serial uint32, wl *wayland.Surface, x, y wayland.Fixed) {
		m.at, m.enterSerial, m.shape = s.display.spotOn(wl, x, y), serial, 0
		m.send(pointer.Move, f32.Point{})
	}
	m.wl.OnLeave = func(uint32, *wayland.Surface) { m.leave() }
	m.wl.OnMotion = func(_ uint32, x, y wayland.Fixed) {
		m.at.move(x, y)
		m.send(pointer.Move, f32.Point{})
	}
	m.wl.OnButton = func(serial, _, code uint32, state wayland.PointerButtonState) {
		s.serial = serial
		if state == wayland.PointerButtonStatePressed {
			m.press(buttons[code])
		} else {
			m.release(buttons[code])
		}
	}
	m.wl.OnAxisSource = func(source wayland.PointerAxisSource) {
		m.smooth = source == wayland.PointerAxisSourceFinger || source == wayland.PointerAxisSourceContinuous
	}
	m.wl.OnAxis = func(_ uint32, axis wayland.PointerAxis, distance wayland.Fixed) {
		if axis == wayland.PointerAxisVerticalScroll {
			m.scroll.Y += distance.Float()
		} else {
			m.scroll.X += distance.Float()
		}
	}
	m.wl.OnFrame = m.finishScroll
}

func (m *mouse) setPresent(present bool) {
	switch {
	case present && !m.wl.Exists():
		m.seat.wl.GetPointer(&m.wl)
		m.seat.display.cursorShapes.GetPointer(&m.shapes, &m.wl)
	case !present && m.wl.Exists():
		m.leave()
		m.shapes.Destroy()
		m.wl.Release()
	}
}

func (m *mouse) leave() {
	m.held = 0
	m.at.leave()
}

func (m *mouse) press(button pointer.Buttons) {
	if m.at.surface == nil || m.held == 0 && m.at.dismisses() {
		return
	}
	if button != 0 {
		m.held |= button
		m.send(pointer.Press, f32.Point{})
	}
}

func (m *mouse) release(button pointer.Buttons) {
	if m.held&button != 0 {
		m.held &^= button
		m.send(pointer.Release, f32.Point{})
	}
}

func (m *mouse) finishScroll() {
	scroll, smooth := m.scroll, m.smooth
	m.scroll, m.smooth = f32.Point{}, false
	if scroll == (f32.Point{}) {
		return
	}
	if !smooth {
		scroll = scroll.Mul(wheelGain)
	}
	m.send(pointer.Scroll, scroll)
}

func (m *mouse) send(kind pointer.Kind, scroll f32.Point) {
	modifiers := m.seat.keyboard.modifiers.Held()
	m.at.send(pointer.Event{Kind: kind, Source: pointer.Mouse, Buttons: m.held, Scroll: scroll, Modifiers: modifiers})
}

func (m *mouse) setCursor(cursor pointer.Cursor) {
	shape, ok := cursorShapes[cursor]
	if !ok {
		shape = wayland.CursorShapeDeviceShapeDefault
	}
	if shape != m.shape {
		m.shape = shape
		m.shapes.SetShape(m.enterSerial, shape)
	}
}
