package surface

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"agentik/internal/swaytest"
)

// usKeyboard keeps the machine's locale and Compose files out of a test.
func usKeyboard(t *testing.T) {
	t.Setenv("LC_ALL", "en_US.UTF-8")
	t.Setenv("XCOMPOSEFILE", "")
	os.Unsetenv("XCOMPOSEFILE")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
}

func TestTypingEditingAndCompose(t *testing.T) {
	usKeyboard(t)
	d := newDesk(t)
	view, _ := d.openField()
	d.Type("Hi, wörld?")
	d.Key("Left", "Left", "X", "End", "BackSpace", "alt+q", "Escape")
	d.waitText(view, "Hi, wörlXd")
	d.Key("ctrl+a", "dead_acute", "E", "Multi_key", "o", "c", "dead_acute", "Escape", "e")
	d.waitText(view, "É©e")
}

func TestShortcutsWorkOnACyrillicLayout(t *testing.T) {
	d := newDesk(t)
	view, _ := d.openField()
	d.SetLayout("ru+us:2")
	d.Type("ghbdtn")
	d.waitText(view, "привет")
	d.Key("ctrl+a", "z")
	d.waitText(view, "я")
}

func TestAHeldKeyRepeatsUntilReleased(t *testing.T) {
	d := newDesk(t, "input * repeat_delay 50", "input * repeat_rate 100")
	view, s := d.openField()
	release := d.Hold("j")
	d.until("repeats", func() bool { return strings.HasPrefix(view.Text(), "jjjjj") })
	release()
	d.until("the end of repeats", func() bool { return d.display.seat.keyboard.nextRepeat.IsZero() })

	defer d.Hold("k")()
	d.until("repeats", func() bool { return strings.HasSuffix(view.Text(), "kk") })
	d.do(s.Close)
	next, _ := d.openField()
	d.do(func() {
		if next.Text() != "" || !d.display.seat.keyboard.nextRepeat.IsZero() {
			t.Errorf("a held key reached the next surface: %q", next.Text())
		}
	})
}

func TestOnDemandTakesTheKeyboardWhenClicked(t *testing.T) {
	d := newDesk(t)
	placement := corner(200, 100)
	placement.Layer, placement.Keyboard = LayerBottom, KeyboardOnDemand
	s := d.open(Config{Placement: placement}, &tile{})
	d.WaitPixel(50, 30, red)
	d.do(func() {
		if d.display.seat.keyboard.focus != nil {
			t.Error("it took the keyboard unasked")
		}
	})
	d.Click(100, 60)
	d.until("the keyboard", func() bool { return d.display.seat.keyboard.focus == s })
}

func TestWithoutXkbThePointerWorksAndAWarningSaysWhy(t *testing.T) {
	d := newDesk(t)
	d.do(func() { d.display.seat.keyboard.library = "libxkbcommon-absent.so" })
	d.open(Config{Modal: true, Placement: corner(200, 100)}, &tile{})
	d.WaitPixel(50, 30, red)
	d.Type("abc")
	if err := receive(t, d.warnings); !strings.Contains(err.Error(), "keys do not work: load libxkbcommon") {
		t.Errorf("got %v", err)
	}
	d.Click(100, 60)
	d.WaitPixel(50, 30, green)
	if len(d.warnings) > 0 {
		t.Errorf("warned again: %v", <-d.warnings)
	}
}

func TestInputMethod(t *testing.T) {
	d := newDesk(t)
	method := d.InputMethod()
	sees := func(want swaytest.Field) {
		t.Helper()
		d.Wait("the input method to see "+want.Text, func() bool { return method.Field() == want })
	}
	view, s := d.openField()
	d.Type("a")
	sees(swaytest.Field{Active: true, Text: "a", Cursor: 1})
	method.Preedit("ni")
	method.Preedit("ni hao")
	d.waitText(view, "ani hao")
	method.Commit("你好")
	d.waitText(view, "a你好")
	sees(swaytest.Field{Active: true, Text: "a你好", Cursor: 7})
	method.Delete(3, 0)
	d.waitText(view, "a你")

	// The protocol's limit on a message must hold for any text.
	d.do(func() {
		view.SetText(strings.Repeat("𝄞", 3000) + "\x00")
		view.SetCaret(2700, 2700)
		s.Invalidate()
	})
	d.Wait("long text", func() bool { return len(method.Field().Text) > 1000 })

	d.do(s.Close)
	sees(swaytest.Field{})
	d.open(Config{Modal: true, Placement: corner(200, 100)}, &tile{})
	d.WaitPixel(50, 30, red)
	sees(swaytest.Field{})
}

func (d *desk) copyElsewhere(data []byte, args ...string) {
	d.t.Helper()
	var before *offer
	d.do(func() { before = d.display.seat.clipboard.selection })
	cmd := d.Command("wl-copy", append(args, "--foreground")...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(data), os.Stderr
	d.Spawn(cmd)
	d.until("the offer", func() bool { now := d.display.seat.clipboard.selection; return now != nil && now != before })
}

func TestPaste(t *testing.T) {
	swaytest.Need(t, "wl-copy")
	d := newDesk(t)
	view, _ := d.openField()
	d.copyElsewhere([]byte("one\r\ntwo 世界 \xff"), "--type", "text/plain")
	d.Key("ctrl+v")
	const pasted = "one\ntwo 世界 \uFFFD"
	d.waitText(view, pasted)

	d.copyElsewhere(bytes.Repeat([]byte("x"), maxPaste+1), "--type", "text/plain")
	d.Key("ctrl+a", "ctrl+v")
	if err := receive(t, d.warnings); !strings.Contains(err.Error(), "more than 16 MiB") {
		t.Errorf("got %v", err)
	}
	d.copyElsewhere([]byte("not text"), "--type", "image/png")
	d.Key("ctrl+v", "ctrl+c", "ctrl+End")
	d.until("our own offer", func() bool {
		o := d.display.seat.clipboard.selection
		return o != nil && len(o.types) == len(textTypes)
	})
	d.Key("ctrl+v")
	d.waitText(view, pasted+pasted)
}

func TestCopiedTextOutlivesItsSurface(t *testing.T) {
	swaytest.Need(t, "wl-paste")
	d := newDesk(t)
	_, s := d.openField()
	d.Click(100, 60)
	long := strings.Repeat("far more than a pipe holds, 世界\n", 100_000)
	d.do(func() {}) // so that the click has arrived
	d.do(func() {
		d.display.Copy(long)
		s.Close()
	})
	d.Run("sh", "-c", "wl-paste | head -c 1") // a reader that hangs up does no harm
	if got := d.Run("wl-paste", "--no-newline"); got != long {
		t.Errorf("pasted %d bytes, want %d", len(got), len(long))
	}
}
