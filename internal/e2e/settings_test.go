package e2e

import (
	"image"
	"image/color"
	"os"
	"strings"
	"testing"

	"agentik/internal/swaytest"
	"agentik/monitor"
)

func TestSettingsApplyLiveAndAMistakeKeepsTheLastGood(t *testing.T) {
	d := NewDesk(t, bin)
	d.Agent(monitor.Claude, "secret")
	app := d.Start()
	d.Wait("the session", func() bool { return len(d.Sessions().Sessions) == 1 })
	corner := image.Rect(0, 700, 300, 800)
	d.Configure("\uFEFFexcluded_projects = 'secret, other'\r\n[pill]\r\nanchor = 'bottom-left'\r\n[theme]\r\nmode = 'Light'\r\n")
	d.WaitFor("a light pill in the corner", corner, Light.Panel)
	d.Wait("the exclusion", func() bool { return len(d.Sessions().Sessions) == 0 })

	d.Configure("\nsrot = 'attention'\n")
	d.Wait("the message", func() bool { return strings.Contains(app.Said(), "line 2: srot: unknown key; did you mean sort?") })
	app.Kill()
	d.Start()
	d.WaitFor("the last good settings after a restart", corner, Light.Panel)
	d.Do("panel-open")
	d.WaitFor("the panel's banner", image.Rect(0, 0, 640, 750), Light.Waiting)
	if shown := d.Sessions().Sessions; len(shown) > 0 {
		t.Fatalf("an excluded project shows: %+v", shown)
	}
}

func TestExcludingAProjectClosesItsOpenPage(t *testing.T) {
	d := NewDesk(t, bin)
	d.Agent(monitor.Claude, "secret")
	d.Start()
	d.Wait("the session", func() bool { return len(d.Sessions().Sessions) == 1 })
	d.Do("panel-open")
	d.WaitPanel()
	d.Key("Down", "Return")
	d.Wait("its page", func() bool { return d.Find(BelowPill, Dark.Panel).Dy() > 600 })
	d.Configure("excluded_projects = 'secret'")
	d.Wait("the empty list", func() bool { return d.Find(BelowPill, Dark.Panel).Dy() < 400 })
}

func TestTheSettingsTabEditsTheFile(t *testing.T) {
	d := NewDesk(t, bin)
	path := d.Configure("# mine\nshow_task = true # keep\n")
	d.Start()
	d.Do("panel-open", "settings")
	d.WaitPanel()
	d.Key("Down", "Return")
	d.Wait("the edit", func() bool {
		text, _ := os.ReadFile(path)
		return string(text) == "# mine\nshow_task = false # keep\n"
	})
}

func TestThePillFollowsAPaletteFile(t *testing.T) {
	d := NewDesk(t, bin)
	d.Configure("[theme]\npalette = 'pywal'\n")
	d.Start()
	for hex, want := range map[string]color.RGBA{"#201030": {0x20, 0x10, 0x30, 0xff}, "#fff8e0": {0xff, 0xf8, 0xe0, 0xff}} {
		d.Write(".cache/wal/colors.json", `{"special":{"background":"`+hex+`"}}`)
		d.WaitFor("the pill in "+hex, PillStrip, want)
	}
}

func TestEachOutputHasAPillAtItsOwnScale(t *testing.T) {
	d := NewDesk(t, bin)
	d.Start()
	plain := d.WaitFor("the pill", PillStrip, Dark.Line)
	d.Msg("create_output")
	d.Msg("output", "HEADLESS-2", "scale", "2")
	d.Wait("a pill twice as large", func() bool {
		return swaytest.Find(d.ScreenshotOf("HEADLESS-2"), Dark.Line).Dy() == 2*plain.Dy()
	})
	d.Configure("[pill]\noutput = 'HEADLESS-2'\n")
	d.WaitGone("the first pill to go", PillStrip, Dark.Panel)
}

func TestThePillSitsBelowABarOrOverIt(t *testing.T) {
	swaytest.Need(t, "swaybar")
	d := NewDesk(t, bin, "bar {", "position top", "height 40", "}")
	d.Start()
	d.Wait("the pill below the bar", func() bool { return d.Find(image.Rect(400, 0, 880, 100), Dark.Line).Min.Y == 46 })
	d.Configure("[pill]\nover_bar = true\n")
	d.Wait("the pill over the bar", func() bool { return d.Find(image.Rect(400, 0, 880, 100), Dark.Line).Min.Y == 6 })
}
