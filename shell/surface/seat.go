package surface

import (
	"slices"

	"agentik/shell/wayland"
)

// seat is the user's devices. Of several seats, only the first is used.
type seat struct {
	display *Display
	global  uint32
	wl      wayland.Seat
	devices wayland.SeatCapability
	serial  uint32 // of the latest input, which entitles us to the clipboard

	mouse     mouse
	touch     touch
	keyboard  keyboard
	clipboard clipboard
	textInput textInput
}

func (s *seat) init(d *Display) {
	s.display = d
	s.mouse.init(s)
	s.touch.init(s)
	s.keyboard.init(s)
	s.clipboard.init(s)
	s.textInput.init(s)
	s.wl.OnCapabilities = func(devices wayland.SeatCapability) {
		s.devices = devices
		s.update()
	}
}

func (s *seat) add(global, version uint32) {
	const withPointerFrames, newest = 5, 7
	if !s.wl.Exists() && version >= withPointerFrames {
		s.global = global
		s.display.registry.Bind(global, &s.wl, min(version, newest))
	}
}

func (s *seat) remove(global uint32) {
	if global == s.global {
		s.devices = 0
		s.mouse.setPresent(false)
		s.touch.setPresent(false)
		s.keyboard.setPresent(false)
		s.textInput.setPresent(false)
		s.clipboard.disconnect()
		s.wl.Release()
	}
}

// update follows the devices, which come and go, and holds the keyboard only while a surface can use it.
func (s *seat) update() {
	if !s.wl.Exists() {
		return
	}
	typing := slices.ContainsFunc(s.display.surfaces, (*Surface).takesKeyboard)
	s.mouse.setPresent(s.devices&wayland.SeatCapabilityPointer != 0)
	s.touch.setPresent(s.devices&wayland.SeatCapabilityTouch != 0)
	s.keyboard.setPresent(s.devices&wayland.SeatCapabilityKeyboard != 0 && typing)
	s.textInput.setPresent(typing)
	if typing {
		s.clipboard.connect()
	}
}

// forget drops every reference to a closed surface.
func (s *seat) forget(closed *Surface) {
	if s.mouse.at.surface == closed {
		s.mouse.leave()
	}
	if s.touch.at.surface == closed {
		s.touch.at.leave()
	}
	if s.keyboard.focus == closed {
		s.keyboard.leave()
	}
	if s.textInput.focus == closed {
		s.textInput.leave()
	}
	s.update()
}

func (s *seat) close() {
	s.remove(s.global)
	s.clipboard.stopTransfers()
}
