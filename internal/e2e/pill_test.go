package e2e

import (
	"errors"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"agentik/internal/swaytest"
	"agentik/monitor"
)

func TestThePillMovesAndOpensAndClosesThePanel(t *testing.T) {
	d := NewDesk(t, bin)
	d.Agent(monitor.Claude, "shop")
	d.Start()
	d.Wait("a running session", func() bool { return len(d.Sessions().Sessions) == 1 })
	capsule := d.WaitFor("the pill", PillStrip, Dark.Panel)
	first := d.Screenshot()
	d.Wait("the orb to move", func() bool { return !reflect.DeepEqual(first, d.Screenshot()) })

	for name, closePanel := range map[string]func(){
		"Escape":        func() { d.Key("Escape") },
		"outside click": func() { d.Click(20, 400) },
		"toggle":        func() { d.Do("panel-toggle") },
		"panel-close":   func() { d.Do("panel-close") },
	} {
		t.Log("closing by", name)
		d.Move(0, 0)
		d.ClickIn(capsule)
		panel := d.WaitPanel()
		if panel.Dx() != 478 || panel.Min.Y != 43 || d.Find(panel, Dark.Card).Dy() < 60 {
			t.Fatalf("the panel is at %v", panel)
		}
		closePanel()
		d.WaitNoPanel()
	}
}

func TestAttentionExpandsThePillAndAClickOpensTheQueue(t *testing.T) {
	d := NewDesk(t, bin)
	agent := d.Agent(monitor.OMP, "billing")
	d.Start()
	d.Wait("the session", func() bool { return len(d.Sessions().Sessions) == 1 })
	agent.Ask("Which rollout should I use?", monitor.Choice{Label: "Canary"})
	d.Wait("the expansion", func() bool { return d.Find(PillStrip, Dark.Blocked).Dx() > 280 })
	if !d.Find(BelowPill, Dark.Panel).Empty() {
		t.Fatal("the panel opened by itself")
	}
	d.ClickIn(d.Find(PillStrip, Dark.Panel))
	panel := d.WaitPanel()
	d.Wait("the highlighted row", func() bool { return d.Find(panel, Dark.Blocked).Dx() > 400 })
	d.Wait("the collapse", func() bool { return d.Find(PillStrip, Dark.Panel).Dx() < 220 })
}

func TestCopiedTextOutlivesThePanel(t *testing.T) {
	swaytest.Need(t, "wl-paste")
	d := NewDesk(t, bin)
	d.Agent(monitor.Claude, "商店")
	d.Start()
	d.Wait("the session", func() bool { return len(d.Sessions().Sessions) == 1 })
	d.Do("panel-open")
	d.WaitPanel()
	d.Key("j", "c", "Escape")
	d.WaitNoPanel()
	if pasted := d.Run("wl-paste", "--no-newline"); pasted != "Work on 商店" {
		t.Fatalf("pasted %q", pasted)
	}
}

func TestOneInstanceWhichToggleStartsEvenAfterACrash(t *testing.T) {
	d := NewDesk(t, bin)
	app := d.Start()
	if said, err := d.Agentik().CombinedOutput(); err != nil || !strings.Contains(string(said), "already running") {
		t.Fatalf("second start: %v, %s", err, said)
	}
	app.Kill()
	t.Cleanup(func() { d.Do("quit") })
	d.Do("panel-toggle")
	d.WaitPanel()
	d.Do("quit")
	d.WaitGone("the pill to go", PillStrip, Dark.Panel)
}

func TestALostCompositorEndsTheProgramCleanly(t *testing.T) {
	d := NewDesk(t, bin)
	app := d.Start()
	d.Kill()
	if <-app.Exited; app.Err != nil || !strings.Contains(app.Said(), "lost the compositor") {
		t.Fatalf("%v: %s", app.Err, app.Said())
	}
}

func TestWithNoDisplayTheWayOnIsNamed(t *testing.T) {
	d := NewTerminal(t, bin)
	for _, args := range [][]string{nil, {"panel-toggle"}, {"demo"}} {
		said, err := d.Agentik(args...).CombinedOutput()
		var exit *exec.ExitError
		if !errors.As(err, &exit) || exit.ExitCode() != 1 {
			t.Errorf("%v: %v", args, err)
		}
		for _, want := range []string{"WAYLAND_DISPLAY", "agentik sessions", "agentik demo --screenshot"} {
			if !strings.Contains(string(said), want) {
				t.Errorf("%v does not name %s: %s", args, want, said)
			}
		}
	}
	d.Do("demo", "--screenshot", "shot.png")
	file, err := os.Open(filepath.Join(d.Stage.Home, "shot.png"))
	d.Check(err)
	defer file.Close()
	shot, err := png.Decode(file)
	if err != nil || swaytest.Find(shot, Dark.Blocked).Empty() || swaytest.Find(shot, Dark.Card).Dy() < 600 {
		t.Fatalf("the screenshot shows no sessions: %v", err)
	}
}

func TestTheDemoRunsBesideTheRealThing(t *testing.T) {
	d := NewDesk(t, bin)
	d.Start("--no-pill")
	show := d.Background(d.Agentik("demo"))
	d.WaitFor("the demo's blocked count", PillStrip, Dark.Blocked)
	d.Check(show.Process.Signal(os.Interrupt))
	if <-show.Exited; show.Err != nil {
		t.Fatalf("%v: %s", show.Err, show.Said())
	}
}

func TestTheDesktopWidgetTakesTheKeyboardOnlyWhenClicked(t *testing.T) {
	swaytest.Need(t, "foot")
	d := NewDesk(t, bin, "for_window [app_id=foot] floating enable, resize set 300 200, move position 0 300")
	d.Agent(monitor.Claude, "shop")
	d.Spawn(d.Command("foot", "sh", "-c", "read line; echo $line >typed; read line"))
	d.Wait("the terminal", func() bool { return strings.Contains(d.Msg("-t", "get_tree"), `"foot"`) })
	d.Start("--desktop", "--no-pill")
	widget := d.WaitFor("the widget", image.Rect(640, 0, 1280, 800), Dark.Panel)
	if widget.Dx() != 418 || !d.Find(image.Rect(0, 0, 800, 38), Dark.Panel).Empty() {
		t.Fatalf("the widget is at %v, or a pill shows", widget)
	}
	d.Type("jj")
	d.Key("Return")
	d.Wait("the terminal to get the keys", func() bool {
		typed, _ := os.ReadFile(filepath.Join(d.Home, "typed"))
		return string(typed) == "jj\n"
	})
	d.Wait("the focus ring", func() bool {
		d.Click(widget.Min.X+200, widget.Max.Y-40)
		d.Key("j")
		return d.Find(widget, Dark.Accent).Dx() > 380
	})
}
