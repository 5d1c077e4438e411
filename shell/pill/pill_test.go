package pill

import (
	"image"
	"image/draw"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/canvas/canvastest"
	"agentik/shell/state"
	"agentik/shell/state/statetest"
	"agentik/shell/theme"
)

type fixture struct {
	*canvastest.Screen
	model   *state.Model
	view    *View
	actions []state.Action
}

func show(t *testing.T, chosen settings.Settings, snapshot monitor.Snapshot) *fixture {
	f := &fixture{model: state.New(chosen)}
	f.model.Observe(snapshot, canvastest.Start)
	palette := theme.NewPalette(theme.Seed{Dark: chosen.Theme.Mode != settings.ModeLight, HighContrast: f.model.HighContrast()})
	f.view = New(f.model, theme.Look{Palette: palette, OrbSpeed: f.model.OrbSpeed()}, func(action state.Action) {
		f.actions = append(f.actions, action)
	})
	f.view.OnHeight = func(height int) { f.Canvas.Resize(image.Pt(Width, height).Mul(2), 2) }
	f.Screen = canvastest.New(t, f.view, image.Pt(Width, Height), 2)
	return f
}

func (f *fixture) observe(sessions ...monitor.Session) {
	f.model.Observe(statetest.Of(sessions...), f.Now)
	f.Refresh()
}

func with(edit func(*settings.Settings)) settings.Settings {
	chosen := settings.Default()
	edit(&chosen)
	return chosen
}

func TestEveryFace(t *testing.T) {
	for _, mode := range []settings.Mode{settings.ModeDark, settings.ModeLight} {
		chosen := with(func(s *settings.Settings) { s.Theme.Mode = mode })
		sheet := image.NewRGBA(image.Rect(0, 0, 2*Width, 6*2*(Height+4)))
		row := 0
		add := func(f *fixture) {
			draw.Draw(sheet, sheet.Rect.Add(image.Pt(0, row*2*(Height+4))), f.Image(), image.Point{}, draw.Src)
			row++
		}
		add(show(t, chosen, monitor.Snapshot{}))
		busy := statetest.Busy()
		f := show(t, chosen, busy)
		add(f)
		f.model.Pin(statetest.Key("infra"))
		busy.Warnings = []monitor.Warning{{Source: "omp", Stale: true}}
		f.model.Observe(busy, f.Now)
		f.Refresh()
		add(f)
		for _, next := range []monitor.State{monitor.Blocked, monitor.Waiting} {
			f = show(t, chosen, statetest.Of(statetest.Session("billing", monitor.Running)))
			changed := statetest.Session("billing", next)
			changed.Task = "Which rollout? " + strings.Repeat(string(next), int(next[0]-'b'))
			f.observe(changed)
			f.Advance(time.Second / 2)
			add(f)
		}
		chosen.Presentation = true
		add(show(t, chosen, statetest.Busy()))
		canvastest.Golden(t, "faces-"+string(mode), sheet)
	}
}

func TestWidthStaysWhileSessionsRotate(t *testing.T) {
	f := show(t, settings.Default(), statetest.Busy())
	capsule, labels := f.Canvas.Solid(), map[string]bool{}
	for range 5 {
		for _, label := range f.Labels() {
			labels[label] = true
		}
		if f.Advance(2500 * time.Millisecond); f.Canvas.Solid() != capsule {
			t.Fatalf("the capsule moved from %v to %v", capsule, f.Canvas.Solid())
		}
	}
	for _, want := range []string{"1", "5", "Verifying", "Connecting", "Waiting", "Blocked", "! 2", "? 1"} {
		if !labels[want] {
			t.Errorf("never showed %q, only %v", want, labels)
		}
	}
}

func TestNumberAndWorkStateCanBeHidden(t *testing.T) {
	f := show(t, with(func(s *settings.Settings) { s.ShowNumber, s.ShowWorkState = false, false }), statetest.Busy())
	if f.Has("1") || f.Has("Verifying") || !f.Has("agentik") {
		t.Fatal(f.Labels())
	}
}

func TestExpansionNamesProjectAndTaskAndOpensNothingByItself(t *testing.T) {
	for _, privacy := range []bool{false, true} {
		f := show(t, with(func(s *settings.Settings) { s.Privacy = privacy }), statetest.Of(statetest.Session("shop", monitor.Running)))
		f.observe(statetest.Session("shop", monitor.Waiting))
		f.Advance(time.Second)
		if f.Has("shop") == privacy || f.Has("Task of shop") == privacy || !f.Has("Finished") || len(f.actions) > 0 {
			t.Fatalf("privacy %v: %v, actions %v", privacy, f.Labels(), f.actions)
		}
		if f.Click("Open Agentik"); len(f.actions) != 1 || f.actions[0] != (state.ClickPill{}) {
			t.Fatal(f.actions)
		}
		if f.Advance(8 * time.Second); f.Has("Open Agentik") || f.Has("Finished") {
			t.Fatal(f.Labels())
		}
	}
}

func TestTooltipListsSessionsAndProblems(t *testing.T) {
	snapshot := statetest.Busy()
	snapshot.Warnings = []monitor.Warning{{Source: "claude", Message: "permission denied", LastSuccess: statetest.Now, Stale: true}}
	f := show(t, settings.Default(), snapshot)
	f.Hover("Agentik")
	f.Advance(time.Second)
	for _, want := range []string{"2 running · 2 blocked · 1 waiting", "billing", "last refreshed at 14:02:00", "permission denied"} {
		if !f.Shows(want) {
			t.Errorf("no %q in %v", want, f.Labels())
		}
	}
	canvastest.Golden(t, "tooltip", f.Canvas.Image())
	if f.Leave(); f.Canvas.Size().Y != 2*Height {
		t.Fatalf("the surface stayed %v", f.Canvas.Size())
	}
}

func TestACrowdedTooltipKeepsWhoeverNeedsTheUser(t *testing.T) {
	var crowd []monitor.Session
	for i := range tipSessions + 2 {
		crowd = append(crowd, statetest.Session("busy"+strconv.Itoa(i), monitor.Running))
	}
	f := show(t, settings.Default(), statetest.Of(append(crowd, statetest.Session("asks", monitor.Blocked))...))
	f.Hover("Agentik")
	if f.Advance(time.Second); !f.Has("asks") || !f.Has("and 3 more") {
		t.Fatal(f.Labels())
	}
}

func TestNothingIsDrawnWhenEmptyOrUnderReduceMotion(t *testing.T) {
	still := show(t, with(func(s *settings.Settings) { s.ReduceMotion = new(true) }), statetest.Busy())
	empty, moving := show(t, settings.Default(), monitor.Snapshot{}), show(t, settings.Default(), statetest.Busy())
	before := moving.Frames
	moving.Advance(time.Second)
	if !still.Idle() || !empty.Idle() || moving.Frames-before < 59 {
		t.Fatalf("idle: still %v, empty %v; %d frames in a moving second", still.Idle(), empty.Idle(), moving.Frames-before)
	}
}

func TestLabelsOutliveTheFonts(t *testing.T) {
	f := show(t, settings.Default(), statetest.Busy())
	f.Advance(13 * time.Second)
	f.view.Theme.Fonts.Drop()
	f.view.Theme.Fonts.OnLoad = func() { t.Error("a font was loaded again") }
	f.Advance(13 * time.Second)
}

func TestOrbAndLabelFadeTogether(t *testing.T) {
	f := show(t, settings.Default(), statetest.Busy())
	words := f.Bounds("Verifying")
	both := image.Rect(f.Canvas.Solid().Min.X+14, words.Min.Y, words.Max.X, words.Max.Y)
	brightest := func() (most uint8) {
		shot := f.Image()
		for y := both.Min.Y; y < both.Max.Y; y++ {
			for x := both.Min.X; x < both.Max.X; x++ {
				most = max(most, shot.RGBAAt(x, y).B)
			}
		}
		return most
	}
	held := brightest()
	f.Advance(state.HoldFor + state.FadeFor*9/10)
	faded := brightest()
	f.Advance(state.FadeFor * 12 / 10)
	if held < 230 || faded > 80 || brightest() < 230 || !f.Has("Connecting") {
		t.Fatalf("brightness went from %d to %d to %d", held, faded, brightest())
	}
}
