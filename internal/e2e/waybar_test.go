package e2e

import (
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentik/assets"
	"agentik/internal/settings"
	"agentik/internal/swaytest"
	"agentik/monitor"
)

func (d *Desk) snippet(name string) string {
	text, err := assets.Files.ReadFile("snippets/" + name)
	d.Check(err)
	return d.Write(name, string(text))
}

func TestWaybarShowsTheModuleFromTheSnippets(t *testing.T) {
	swaytest.Need(t, "waybar", "dbus-run-session")
	d := NewDesk(t, bin)
	agent := d.Agent(monitor.OMP, "R&D <b")
	d.Start("--no-pill")
	bar := d.Background(d.Program("dbus-run-session", "waybar", "-c", d.snippet("waybar.json"), "-s", d.snippet("waybar.css")))
	agent.Ask("Is a < b && c?")

	module := d.WaitFor("the blocked class", PillStrip, color.RGBA{R: 0xff, G: 0x8a, B: 0x80, A: 0xff})
	if module.Dx() < 100 || strings.Contains(bar.Said(), "markup") {
		t.Errorf("the module is at %v, and Waybar said:\n%s", module, bar.Said())
	}
	d.ClickIn(module)
	d.WaitPanel()
}

func TestWaybarStreamsWithoutThePillAndHeedsPrivacyAtOnce(t *testing.T) {
	d := NewDesk(t, bin)
	d.Configure("")
	agent := d.Agent(monitor.Claude, "secret")
	stream := d.Background(d.Agentik("waybar"))
	waitFor := func(text string) (line string) {
		d.Wait(text, func() bool {
			lines := strings.Split(strings.TrimSpace(stream.Said()), "\n")
			line = lines[len(lines)-1]
			return strings.Contains(line, text)
		})
		return line
	}
	waitFor(`{"text":"secret: Working","alt":"running"`)
	d.Configure("privacy = true\n")
	if line := waitFor(`"Claude Code: Working"`); strings.Contains(line, "secret") {
		t.Errorf("privacy leaves %s", line)
	}
	agent.Kill()
	waitFor(`{"text":"","alt":"idle"`)
}

func TestSwayAcceptsItsSnippet(t *testing.T) {
	d := NewDesk(t, bin)
	text, err := os.ReadFile(d.snippet("sway.conf"))
	d.Check(err)
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "exec ") {
			d.Msg(strings.TrimSpace(line))
		}
	}
}

func TestWaybarKeepsTheRunningAppsLastGoodSettings(t *testing.T) {
	d := NewDesk(t, bin)
	d.Configure("privacy = true\n")
	d.Agent(monitor.Claude, "diary")
	d.Start("--no-pill")
	d.Wait("the settings to be kept", func() bool {
		_, err := os.Stat(settings.LastGoodPath(filepath.Join(d.Stage.Home, ".local/state/agentik")))
		return err == nil
	})
	d.Configure("privacy = tru\n")
	bar := d.Background(d.Agentik("waybar"))
	d.Wait("the module", func() bool { return strings.Contains(bar.Said(), "Claude Code: Working") })
	if said := bar.Said(); strings.Contains(said, "diary") || !strings.Contains(said, "Settings have a mistake") {
		t.Fatal(said)
	}
}
