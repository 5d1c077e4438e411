package swaytest

import (
	"fmt"
	"slices"
	"strings"

	"agentik/shell/wayland"
)

// Modifier masks, as every standard keymap numbers them.
var modifierMasks = map[string]uint32{"shift": 1, "ctrl": 4, "alt": 8, "super": 64}

// namedKeys and keyRows give the evdev codes of a US keyboard.
var namedKeys = map[string]uint32{
	"Escape": 1, "BackSpace": 14, "Tab": 15, "Return": 28, "space": 57, " ": 57, "\n": 28, "\t": 15,
	"Home": 102, "Up": 103, "Page_Up": 104, "Left": 105, "Right": 106,
	"End": 107, "Down": 108, "Page_Down": 109, "Delete": 111,
}

var keyRows = []struct {
	first          uint32
	plain, shifted string
}{
	{2, "1234567890-=", "!@#$%^&*()_+"},
	{16, "qwertyuiop[]", "QWERTYUIOP{}"},
	{30, "asdfghjkl;'`", `ASDFGHJKL:"~`},
	{43, `\zxcvbnm,./`, "|ZXCVBNM<>?"},
}

// Keysyms that the keyboard lacks go on spare keys, from this xkb code upwards.
const (
	firstSpareKey = 300
	evdevOffset   = 8
)

// Key presses and releases each chord in turn. A chord is a character or a
// keysym name after any modifiers: "j", "Return", "ctrl+shift+z", "dead_acute".
func (s *Sway) Key(chords ...string) {
	for _, chord := range chords {
		s.Hold(chord)()
	}
}

// Type types text. Like a real keyboard, it needs no help from the clipboard or an input method.
func (s *Sway) Type(text string) {
	for _, r := range text {
		if r < 0x80 {
			s.Key(string(r))
		} else {
			s.Key(fmt.Sprintf("U%04X", r))
		}
	}
}

// Hold presses a chord and returns the function that releases it.
func (s *Sway) Hold(chord string) (release func()) {
	const released, pressed = 0, 1
	d := s.devices
	code, modifiers := d.parseChord(chord)
	d.keyboard.Modifiers(modifiers, 0, 0, 0)
	d.keyboard.Key(d.now(), code, pressed)
	d.conn.Flush()
	return func() {
		d.keyboard.Key(d.now(), code, released)
		d.keyboard.Modifiers(0, 0, 0, 0)
		d.sync()
	}
}

// SetLayout switches to an xkb layout such as "ru". Chords still name keys as a US keyboard labels them.
func (s *Sway) SetLayout(layout string) {
	s.devices.layout = layout
	s.devices.sendKeymap()
	s.devices.sync()
}

func (d *devices) parseChord(chord string) (code, modifiers uint32) {
	if name, rest, _ := strings.Cut(chord, "+"); modifierMasks[name] != 0 {
		code, modifiers = d.parseChord(rest)
		return code, modifiers | modifierMasks[name]
	}
	if code, ok := namedKeys[chord]; ok {
		return code, 0
	}
	if len(chord) == 1 {
		for _, row := range keyRows {
			if i := strings.Index(row.plain, chord); i >= 0 {
				return row.first + uint32(i), 0
			}
			if i := strings.Index(row.shifted, chord); i >= 0 {
				return row.first + uint32(i), modifierMasks["shift"]
			}
		}
	}
	if !slices.Contains(d.extraKeysyms, chord) {
		d.extraKeysyms = append(d.extraKeysyms, chord)
		d.sendKeymap()
	}
	return uint32(firstSpareKey - evdevOffset + slices.Index(d.extraKeysyms, chord)), 0
}

func (d *devices) sendKeymap() {
	var codes, symbols string
	for i, keysym := range d.extraKeysyms {
		codes += fmt.Sprintf("<X%d> = %d;", i, firstSpareKey+i)
		symbols += fmt.Sprintf("key <X%d> {[%s]};", i, keysym)
	}
	keymap := fmt.Sprintf(`xkb_keymap {
		xkb_keycodes { include "evdev" %s };
		xkb_types { include "complete" };
		xkb_compat { include "complete" };
		xkb_symbols { include "pc+%s" %s };
	};`+"\x00", codes, d.layout, symbols)
	file, err := wayland.MemoryFile(len(keymap))
	check(d.t, err)
	defer file.Close()
	_, err = file.WriteString(keymap)
	check(d.t, err)
	d.keyboard.Keymap(uint32(wayland.KeyboardKeymapFormatXkbV1), file, uint32(len(keymap)))
}
