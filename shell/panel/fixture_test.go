package panel

import (
	"image"
	"os"
	"slices"
	"testing"
	"time"

	"agentik/chat"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/canvas/canvastest"
	"agentik/shell/state"
	"agentik/shell/state/statetest"
	"agentik/shell/theme"
)

func TestMain(m *testing.M) {
	// The index of system fonts must not land in the home of whoever runs the tests.
	cache, err := os.MkdirTemp("", "agentik-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("XDG_CACHE_HOME", cache)
	m.Run()
}

// fixture is a panel with a stand-in for the shell.
type fixture struct {
	*canvastest.Screen
	t     *testing.T
	model *state.Model
	view  *View

	actions  []state.Action
	loads    []state.LoadPage
	messages []monitor.Message
	readErr  error
	pages    int
}

func show(t *testing.T, tab state.Tab, snapshot monitor.Snapshot, edits ...func(*settings.Settings)) *fixture {
	chosen := settings.Default()
	for _, edit := range edits {
		edit(&chosen)
	}
	f := &fixture{t: t, model: state.New(chosen)}
	f.model.SetChats(chat.State{Enabled: chosen.Chat, Harnesses: harnesses()})
	f.model.Observe(snapshot, canvastest.Start)
	palette := theme.NewPalette(theme.Seed{Dark: chosen.Theme.Mode != settings.ModeLight, HighContrast: f.model.HighContrast()})
	f.view = New(f.model, theme.Look{Palette: palette, OrbSpeed: f.model.OrbSpeed()}, Hanging, state.Place{Tab: tab}, f.act)
	f.Screen = canvastest.New(t, f.view, image.Pt(Width+2*ShadowRoom, MaxHeight+2*ShadowRoom), 1)
	return f
}

func (f *fixture) act(action state.Action) {
	if load, isLoad := action.(state.LoadPage); isLoad {
		f.loads = append(f.loads, load)
		return
	}
	f.actions = append(f.actions, action)
	f.model.Apply(action, canvastest.Start)
}

// settle answers the view's reads and lets its transitions end.
func (f *fixture) settle() {
	for len(f.loads) > 0 {
		load := f.loads[0]
		f.loads, f.pages = f.loads[1:], f.pages+1
		load.Transcript.Apply(load.Request, Prepare(statetest.Page(f.messages, load.Request), f.readErr))
		f.Refresh()
	}
	f.Advance(250 * time.Millisecond)
}

func (f *fixture) open(page state.Page, session string) {
	f.view.Open(state.Place{Page: page, Session: statetest.Key(session)})
	f.Refresh()
	f.settle()
}

func (f *fixture) wantShown(texts ...string) {
	f.t.Helper()
	for _, text := range texts {
		if !f.Shows(text) {
			f.t.Fatalf("%q is not among %.60q", text, f.Labels())
		}
	}
}

func (f *fixture) wantHidden(labels ...string) {
	f.t.Helper()
	for _, label := range labels {
		if f.Has(label) {
			f.t.Fatalf("%q is shown", label)
		}
	}
}

func (f *fixture) wantAction(want state.Action) {
	f.t.Helper()
	if !slices.Contains(f.actions, want) {
		f.t.Fatalf("%#v is not among %#v", want, f.actions)
	}
	f.actions = nil
}

func said(role monitor.Role, text string) monitor.Message {
	return monitor.Message{Role: role, Text: text}
}

func conversation() []monitor.Message {
	return []monitor.Message{
		said(monitor.RoleUser, "Why is the cart total off by a cent?"),
		said(monitor.RoleThinking, "Rounding, probably."),
		{Role: monitor.RoleTool, Tool: statetest.Busy().Sessions[0].Tools[1]},
		said(monitor.RoleAssistant, "## The cause\n\nTax is rounded **per line** in `lineTax`, *not* once; see "+
			"[the rule](https://tax.test/rule) and [this](file:///etc/passwd).\n\n1. Sum the lines\n2. Round once\n   - half to even\n\n"+
			"| Cart | Before | After |\n|---|--:|--:|\n| 3 pens | 3.58 | 3.57 |\n| 1 book | 9.90 | 9.90 |\n\n"+
			"```diff\n@@ cart.go\n-\ttotal += round(tax)\n+\ttotal += tax\n```\n\n> Refunds need the same fix."),
	}
}
