package surface

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"gioui.org/io/key"

	"agentik/shell/canvas"
	"agentik/shell/surface/xkb"
	"agentik/shell/wayland"
)

// maxKeymap is many times the 70 kB of a usual keymap.
const maxKeymap = 8 << 20

// keyboard is the seat's keyboard. It loads libxkbcommon at the first key, so
// that no first frame waits for it, and unloads it with the last surface that takes keys.
type keyboard struct {
	seat    *seat
	wl      wayland.Keyboard
	library string
	xkb     *xkb.Keyboard
	broken  bool // the library failed to load, and the user has been told

	keymap     *os.File // received and not yet compiled
	keymapSize int64

	focus     *Surface
	modifiers xkb.Modifiers
	down      map[uint32]key.Name // as named when pressed

	repeatDelay, repeatEvery time.Duration
	repeating                uint32
	nextRepeat               time.Time
}

func (k *keyboard) init(s *seat) {
	k.seat, k.library, k.down = s, xkb.Library, map[uint32]key.Name{}
	k.wl.OnKeymap = func(_ wayland.KeyboardKeymapFormat, file *os.File, size uint32) {
		k.keymap.Close()
		k.keymap, k.keymapSize = file, min(int64(size), maxKeymap)
	}
	k.wl.OnEnter = func(serial uint32, wl *wayland.Surface, _ []byte) {
		// Keys that are already down, such as the shortcut that opened us, are not ours.
		s.serial, k.focus = serial, s.display.surfaceOf(wl)
		k.focus.enter(func(c *canvas.Canvas, now time.Time) { c.Focus(now, true) })
	}
	k.wl.OnLeave = func(uint32, *wayland.Surface) { k.leave() }
	k.wl.OnModifiers = func(_, depressed, latched, locked, layout uint32) {
		k.modifiers = xkb.Modifiers{Depressed: depressed, Latched: latched, Locked: locked, Layout: layout}
	}
	k.wl.OnRepeatInfo = func(perSecond, delay int32) {
		k.repeatDelay, k.repeatEvery, k.nextRepeat = time.Duration(delay)*time.Millisecond, 0, time.Time{}
		if perSecond > 0 {
			k.repeatEvery = time.Second / time.Duration(perSecond)
		}
	}
	k.wl.OnKey = func(serial, _, code uint32, state wayland.KeyboardKeyState) {
		s.serial = serial
		if state == wayland.KeyboardKeyStatePressed {
			k.press(code)
		} else {
			k.release(code)
		}
	}
}

func (k *keyboard) setPresent(present bool) {
	switch {
	case present && !k.wl.Exists():
		k.seat.wl.GetKeyboard(&k.wl)
	case !present && k.wl.Exists():
		k.wl.Release()
		k.leave()
		k.keymap.Close()
		if k.xkb != nil {
			k.xkb.Close()
		}
		k.keymap, k.xkb, k.broken = nil, nil, false
	}
}

func (k *keyboard) leave() {
	left := k.focus
	k.focus, k.modifiers, k.nextRepeat = nil, xkb.Modifiers{}, time.Time{}
	clear(k.down)
	if k.xkb != nil {
		k.xkb.CancelCompose()
	}
	left.enter(func(c *canvas.Canvas, now time.Time) { c.Focus(now, false) })
}

// ready loads the library and the latest keymap, if need be.
func (k *keyboard) ready() bool {
	var err error
	if k.xkb == nil && !k.broken {
		k.xkb, err = xkb.Open(k.library)
		k.broken = err != nil
	}
	if k.xkb != nil && k.keymap != nil {
		err = k.compile()
	}
	if err != nil {
		k.seat.display.warn(fmt.Errorf("keys do not work: %w", err))
	}
	return k.xkb != nil
}

func (k *keyboard) compile() error {
	file := k.keymap
	k.keymap = nil
	defer file.Close()
	// Other clients may share the file's offset.
	text, err := io.ReadAll(io.NewSectionReader(file, 0, k.keymapSize))
	if err != nil {
		return fmt.Errorf("read the keymap: %w", err)
	}
	return k.xkb.SetKeymap(strings.TrimRight(string(text), "\x00"))
}

func (k *keyboard) press(code uint32) {
	// Keys that arrive together must each find done what the one before asked for.
	k.seat.display.runPosted()
	if k.focus == nil || !k.ready() {
		return
	}
	repeats := k.xkb.Repeats(code)
	// The view may have closed its surface, and a repeat must not reach another.
	if k.strike(code) && repeats && k.repeatEvery > 0 && k.focus != nil {
		k.repeating, k.nextRepeat = code, time.Now().Add(k.repeatDelay)
	}
}

// strike delivers a press. It reports false for a step of a Compose sequence or a key with no meaning.
func (k *keyboard) strike(code uint32) bool {
	stroke := k.xkb.Press(code, k.modifiers)
	if stroke == (xkb.Stroke{}) {
		return false
	}
	k.down[code] = stroke.Name
	k.focus.enter(func(c *canvas.Canvas, now time.Time) {
		c.Stroke(now, key.Event{Name: stroke.Name, Modifiers: k.modifiers.Held(), State: key.Press}, stroke.Text)
	})
	return true
}

func (k *keyboard) release(code uint32) {
	if code == k.repeating {
		k.nextRepeat = time.Time{}
	}
	name := k.down[code]
	delete(k.down, code)
	if name != "" {
		k.focus.enter(func(c *canvas.Canvas, now time.Time) {
			c.Key(now, key.Event{Name: name, Modifiers: k.modifiers.Held(), State: key.Release})
		})
	}
}

func (k *keyboard) repeatIfDue(now time.Time) {
	if due(k.nextRepeat, now) {
		k.nextRepeat = now.Add(k.repeatEvery) // from now, so that a stall brings no burst
		k.strike(k.repeating)
	}
}
