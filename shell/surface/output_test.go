package surface

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentik/internal/swaytest"
)

const second = "HEADLESS-2"

func (d *desk) waitOutputs(heard *[]Output, want ...Output) {
	d.t.Helper()
	d.until("the outputs", func() bool { return slices.Equal(*heard, want) })
}

func (d *desk) listenForOutputs() *[]Output {
	heard := new([]Output)
	d.do(func() { d.display.OnOutputs = func() { *heard = d.display.Outputs() } })
	return heard
}

var first = Output{swaytest.Output, image.Pt(swaytest.Width, swaytest.Height), 1}

func TestAnAddedOutputWithItsOwnScale(t *testing.T) {
	d := newDesk(t, "output "+second+" scale 2")
	heard, closed := d.listenForOutputs(), make(chan error, 1)
	named := Config{Output: second, Placement: corner(200, 100), OnClosed: func(err error) { closed <- err }}
	d.open(named, &tile{})
	if err := receive(t, closed); !errors.Is(err, ErrNoOutput) {
		t.Errorf("on an absent output: %v", err)
	}

	d.Msg("create_output")
	d.waitOutputs(heard, first, Output{second, image.Pt(640, 400), 2})
	d.open(named, &tile{})
	d.waitBounds(second, red, image.Rect(80, 40, 480, 240))

	d.Msg("focus output " + second)
	view := &tile{}
	chosen := d.open(Config{Modal: true, Placement: corner(300, 200)}, view)
	d.until("the focused output", func() bool { return chosen.Output() == second && view.size == image.Pt(600, 400) })
	d.waitBounds(second, red, image.Rect(80, 40, 680, 440))
}

func TestFractionalScaleIsPixelExact(t *testing.T) {
	d := newDesk(t)
	if !d.display.fractionalScales.Exists() {
		t.Skip("fractional scale needs sway 1.8 or later")
	}
	for _, modal := range []bool{false, true} {
		d.Msg("output * scale 1.25")
		view := &tile{inset: 0.8} // one pixel, which resampling would smear
		s := d.open(Config{Modal: modal, Placement: corner(203, 101)}, view)
		d.waitBounds(swaytest.Output, red, image.Rect(51, 26, 299, 149))
		d.Msg("output * scale 1.6")
		d.waitBounds(swaytest.Output, red, image.Rect(65, 33, 383, 191))
		d.Click(100, 60)
		d.until("the press", func() bool { return len(view.presses) == 1 && view.presses[0].Position.Round() == image.Pt(96, 64) })
		d.do(s.Close)
	}
}

func TestUnplugAndReplug(t *testing.T) {
	d := newDesk(t)
	heard, closed := d.listenForOutputs(), make(chan error, 3)
	config := Config{Placement: corner(200, 100), OnClosed: func(err error) { closed <- err }}
	plain := d.open(config, &tile{moving: true})
	config.Modal = true
	modal := d.open(config, &tile{})
	d.until("both", func() bool { return plain.Output() != "" && modal.Output() != "" })

	d.unplug(swaytest.Output)
	d.until("no outputs", func() bool { return len(d.display.Outputs()) == 0 })
	d.open(config, &tile{})
	for range 3 {
		if err := receive(t, closed); !errors.Is(err, ErrNoOutput) && !errors.Is(err, ErrClosed) {
			t.Errorf("got %v", err)
		}
	}
	d.Msg("create_output")
	d.waitOutputs(heard, Output{second, first.Size, 1})
	d.open(config, &tile{})
	d.waitBounds(second, red, image.Rect(40, 20, 240, 120))
}

func (d *desk) unplug(output string) {
	d.t.Helper()
	if d.Command("swaymsg", "output", output, "unplug").Run() != nil {
		d.t.Skip("unplugging needs sway 1.8 or later")
	}
}

func TestTheWindowGetsTheKeyboardBack(t *testing.T) {
	swaytest.Need(t, "foot")
	for name, end := range map[string]func(*desk, *Surface){
		"closed":    func(d *desk, s *Surface) { d.do(s.Close) },
		"unplugged": func(d *desk, _ *Surface) { d.unplug(second) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.Spawn(d.Command("foot", "sh", "-c", "head -n 1 > typed"))
			d.Wait("the terminal", func() bool { return strings.Contains(d.Msg("-t", "get_tree"), `"app_id": "foot"`) })
			heard := d.listenForOutputs()
			d.Msg("create_output")
			d.until("the output", func() bool { return len(*heard) == 2 })
			pill := corner(200, 100)
			pill.Layer = LayerOverlay
			d.open(Config{Placement: pill}, &tile{})
			s := d.open(Config{Output: second, Modal: true, Placement: corner(200, 100)}, &tile{})
			d.until("the keyboard", func() bool { return d.display.seat.keyboard.focus == s })
			d.Type("not this")

			end(d, s)
			d.until("the close", func() bool { return s.closed() && len(d.display.orphans) == 0 })
			d.Type("this\n")
			d.Wait("the line", func() bool {
				typed, _ := os.ReadFile(filepath.Join(d.Home, "typed"))
				return string(typed) == "this\n"
			})
		})
	}
}
