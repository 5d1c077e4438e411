package surface

import (
	"gioui.org/io/pointer"

	"agentik/shell/wayland"
)

// touch is the seat's touch screen. No view has a use for a second finger, so only the first counts.
type touch struct {
	seat   *seat
	wl     wayland.Touch
	finger int32
	at     spot
}

func (t *touch) init(s *seat) {
	t.seat = s
	t.wl.OnDown = func(serial, _ uint32, wl *wayland.Surface, finger int32, x, y wayland.Fixed) {
		s.serial = serial
		at := s.display.spotOn(wl, x, y)
		if t.at.surface == nil && at.surface != nil && !at.dismisses() {
			t.finger, t.at = finger, at
			t.send(pointer.Press)
		}
	}
	t.wl.OnMotion = func(_ uint32, finger int32, x, y wayland.Fixed) {
		if finger == t.finger {
			t.at.move(x, y)
			t.send(pointer.Move)
		}
	}
	t.wl.OnUp = func(serial, _ uint32, finger int32) {
		if s.serial = serial; finger == t.finger {
			t.send(pointer.Release)
			t.at = spot{}
		}
	}
	t.wl.OnCancel = t.at.leave
}

func (t *touch) setPresent(present bool) {
	switch {
	case present && !t.wl.Exists():
		t.seat.wl.GetTouch(&t.wl)
	case !present && t.wl.Exists():
		t.at.leave()
		t.wl.Release()
	}
}

func (t *touch) send(kind pointer.Kind) {
	const fingerID = 1 // the mouse is 0
	t.at.send(pointer.Event{Kind: kind, Source: pointer.Touch, PointerID: fingerID})
}
