// Package xkb turns key codes into Gio's key names and typed text. It loads
// libxkbcommon at run time, so the build needs neither cgo nor headers.
package xkb

import (
	"cmp"
	"errors"
	"os"
	"unicode"

	"gioui.org/io/key"
)

// Modifiers is the state that wl_keyboard.modifiers reports.
type Modifiers struct {
	Depressed, Latched, Locked, Layout uint32
}

// Held returns the modifiers in effect. It needs no keymap, since the eight real modifiers have fixed bits.
func (m Modifiers) Held() key.Modifiers {
	var held key.Modifiers
	for bit, modifier := range [...]key.Modifiers{0: key.ModShift, 2: key.ModCtrl, 3: key.ModAlt, 6: key.ModSuper} {
		if (m.Depressed|m.Latched)&(1<<bit) != 0 {
			held |= modifier
		}
	}
	return held
}

// Stroke is what a key press means. Either field may be empty.
type Stroke struct {
	Name key.Name
	Text string
}

// Keyboard holds a keymap and the Compose sequence in progress.
type Keyboard struct {
	lib     *library
	context context
	keymap  keymap
	state   state
	compose composeState // zero if the locale has no table
}

// Open loads the named library, usually [Library], and the locale's Compose table.
func Open(name string) (*Keyboard, error) {
	lib, err := openLibrary(name)
	if err != nil {
		return nil, err
	}
	// The compositor's keymap is whole, so xkeyboard-config need not be installed.
	const noDefaultIncludes = 1
	k := &Keyboard{lib: lib, context: lib.newContext(noDefaultIncludes)}
	if k.context == 0 {
		lib.close()
		return nil, errors.New("libxkbcommon gave no context")
	}
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"), "C")
	if table := lib.newComposeTable(k.context, locale, 0); table != 0 {
		k.compose = lib.newCompose(table, 0)
		lib.freeComposeTable(table)
	}
	return k, nil
}

// SetKeymap replaces the keymap. After an error, keys mean nothing.
func (k *Keyboard) SetKeymap(text string) error {
	k.dropKeymap()
	if k.keymap = k.lib.newKeymap(k.context, text, formatTextV1, 0); k.keymap == 0 {
		return errors.New("libxkbcommon cannot read the compositor's keymap")
	}
	k.state = k.lib.newState(k.keymap)
	return nil
}

// Press interprets a press of the key with the given evdev code.
func (k *Keyboard) Press(evdev uint32, m Modifiers) Stroke {
	if k.state == 0 {
		return Stroke{}
	}
	code := keycode(evdev + evdevOffset)
	k.lib.updateMask(k.state, m.Depressed, m.Latched, m.Locked, 0, 0, m.Layout)
	sym := k.lib.keysym(k.state, code)
	stroke := Stroke{Name: k.name(code, sym)}
	if m.Held()&^key.ModShift != 0 {
		return stroke // a shortcut
	}
	if text, consumed := k.feedCompose(sym); consumed {
		return Stroke{Text: text}
	}
	if r := k.lib.toRune(sym); !unicode.IsControl(r) {
		stroke.Text = string(r)
	}
	return stroke
}

// Repeats reports whether holding the key down repeats it.
func (k *Keyboard) Repeats(evdev uint32) bool {
	return k.keymap != 0 && k.lib.repeats(k.keymap, keycode(evdev+evdevOffset)) != 0
}

// feedCompose reports whether sym is part of a Compose sequence, and the text if it completes one.
func (k *Keyboard) feedCompose(sym keysym) (text string, consumed bool) {
	const ignored = 0 // a modifier key
	if k.compose == 0 || k.lib.composeFeed(k.compose, sym) == ignored {
		return "", false
	}
	status := k.lib.composeStatus(k.compose)
	if status == composeComposed {
		buffer := make([]byte, k.lib.composeText(k.compose, nil, 0)+1)
		size := k.lib.composeText(k.compose, &buffer[0], uintptr(len(buffer)))
		text = string(buffer[:size])
	}
	return text, status != composeNothing
}

// CancelCompose forgets an unfinished sequence.
func (k *Keyboard) CancelCompose() {
	if k.compose != 0 {
		k.lib.composeReset(k.compose)
	}
}

func (k *Keyboard) dropKeymap() {
	k.lib.freeState(k.state)
	k.lib.freeKeymap(k.keymap)
	k.state, k.keymap = 0, 0
}

// Close frees everything and unloads the library.
func (k *Keyboard) Close() {
	k.dropKeymap()
	k.lib.freeCompose(k.compose)
	k.lib.freeContext(k.context)
	k.lib.close()
}
