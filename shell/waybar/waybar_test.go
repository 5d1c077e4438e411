package waybar_test

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/waybar"
)

func describe(snapshot monitor.Snapshot) waybar.Module {
	model := state.New(settings.Default())
	model.Observe(snapshot, time.Time{})
	return waybar.Describe(model, time.Time{})
}

func TestTheMostUrgentSessionLeads(t *testing.T) {
	got := describe(monitor.Snapshot{
		Sessions: []monitor.Session{{ID: "a", Project: "site", State: monitor.Running}, {ID: "b", Project: "shop", State: monitor.Blocked}},
		Warnings: []monitor.Warning{{Source: "build1", Stale: true}},
	})
	if got.Text != "shop: Blocked · 1 blocked · 1 running" || !slices.Equal(got.Class, []string{"blocked", "stale"}) ||
		!strings.Contains(got.Tooltip, "build1 is stale") {
		t.Errorf("got %+v", got)
	}
}

func TestAnAgentsTextIsNeverMarkup(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"<u>", "</b>", "&", "'", `"`, "\n", "\x1b", "\xff", "\x00", "税"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "text"), "")
		got := describe(monitor.Snapshot{Sessions: []monitor.Session{
			{ID: "a", State: monitor.Running, Project: text, Host: text, Task: text},
		}})
		markup := got.Text + got.Tooltip
		if err := xml.Unmarshal([]byte("<markup>"+markup+"</markup>"), new(struct{})); err != nil || strings.Contains(markup, "<u>") {
			t.Fatalf("%q: %v", markup, err)
		}
	})
}
