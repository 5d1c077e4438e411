package panel

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/state/statetest"
	"agentik/shell/theme"
)

func TestEveryViewInBothThemes(t *testing.T) {
	for _, mode := range []settings.Mode{settings.ModeDark, settings.ModeLight} {
		themed := func(s *settings.Settings) { s.Theme.Mode = mode }
		golden := func(f *fixture, name string) {
			f.Leave()
			f.settle()
			f.Golden(name + "-" + string(mode))
		}
		f := show(t, state.TabSessions, statetest.Busy(), themed)
		f.Click("1 subagent")
		f.Press("J")
		golden(f, "sessions")
		f.messages = conversation()
		f.open(state.PageActivity, "agentik")
		golden(f, "transcript")
		f.Click("Tools")
		f.settle()
		f.Click("edit")
		golden(f, "tools")
		f.Press("?")
		golden(f, "keys")
		golden(show(t, state.TabAttention, statetest.Busy(), themed), "attention")
		golden(show(t, state.TabSettings, statetest.Busy(), themed), "settings")
		failing := monitor.Snapshot{Warnings: []monitor.Warning{{Source: "claude", Message: "permission denied", Stale: true}}}
		golden(show(t, state.TabSessions, failing, themed), "empty")
		golden(show(t, state.TabSessions, statetest.Busy(), themed, func(s *settings.Settings) { s.Presentation = true }), "contrast")
	}
}

func TestRowsSayWhatTheSettingsAllow(t *testing.T) {
	f := show(t, state.TabSessions, statetest.Busy())
	f.wantShown("Run the monitor tests", "Verifying", "Running the tests", "2/5 · 12k", "Last activity at 14:02")
	if !strings.Contains(strings.Join(f.Labels(), " "), "Attention 2 / 1") {
		t.Fatal(f.Labels())
	}
	f.Hover("2/5 · 12k")
	f.Advance(time.Second)
	f.wantShown("2/5 todos done · 12k tokens")
	f.Hover("Attention")
	f.Advance(time.Second)
	f.wantShown("2 blocked, 1 waiting")
	f = show(t, state.TabSessions, statetest.Busy(), func(s *settings.Settings) { s.ShowTask, s.ShowState = false, false })
	f.wantHidden("Run the monitor tests", "Verifying", "Blocked")
}

func TestFiguresAreLeftOutWholeAndStillOpenTheirRow(t *testing.T) {
	session := statetest.Session(strings.Repeat("long", 20), monitor.Running)
	session.Todos, session.Tokens = monitor.Progress{Done: 12, Total: 25}, monitor.Tokens{Input: 12e6}
	session.Context = monitor.Context{Used: 3, Size: 4}
	f := show(t, state.TabSessions, statetest.Of(session))
	if f.Click("12/25 · 12M"); f.view.Place().Session != session.Key() {
		t.Fatalf("at %+v", f.view.Place())
	}
}

func TestALongQuestionIsGivenInFullAboveItsChoices(t *testing.T) {
	session := statetest.Session("shop", monitor.Blocked)
	session.Question.Text = strings.Repeat("Should the old orders be kept? ", 5)
	f := show(t, state.TabAttention, statetest.Of(session))
	if shown := f.Bounds(session.Question.Text); shown.Dy() != 3*int(theme.Body.LineHeight) {
		t.Fatalf("the question takes %v", shown)
	}
}

func TestGroupsAndSubagentsFold(t *testing.T) {
	f := show(t, state.TabSessions, statetest.Busy())
	f.wantHidden("Audit the fixtures")
	f.Click("1 subagent")
	f.Click("Project website")
	f.wantShown("Audit the fixtures", "2 sessions")
	f.wantHidden("Dark theme", "Back")
}

func TestRowCommandsByPointerAndByKey(t *testing.T) {
	f := show(t, state.TabSessions, statetest.Busy())
	f.Hover("agentik")
	f.Click("Copy task")
	f.wantAction(state.Copy{Text: "Run the monitor tests"})
	f.Click("Open project")
	if opened, ok := f.actions[0].(state.OpenProject); !ok || opened.Session.Cwd != "/home/dev/src/agentik" {
		t.Fatalf("%#v", f.actions)
	}
	f.Leave()
	f.Press(key.NameEnd)
	f.Press("K")
	f.Press("P")
	if pinned := f.model.Pinned(); pinned == nil || pinned.ID != "infra" {
		t.Fatalf("pinned %+v", pinned)
	}
	f.open(state.PageActivity, "agentik")
	if f.Click("Unpin"); f.model.Pinned() != nil {
		t.Fatal("another session's header cannot unpin")
	}
}

func TestChoicesAreOnlyCopied(t *testing.T) {
	f := show(t, state.TabAttention, statetest.Busy())
	f.wantShown("./migrate.sh --production", "Canary", suggestionNote)
	f.Click("Copy")
	if len(f.actions) != 1 || f.actions[0] != (state.Copy{Text: "Canary"}) {
		t.Fatalf("%#v", f.actions)
	}
	f.wantShown("Nothing was sent")
}

func TestWhichPageARowOpens(t *testing.T) {
	for _, test := range []struct {
		chat bool
		row  string
		want state.Page
	}{{true, "agentik", state.PageSession}, {false, "agentik", state.PageActivity}, {true, "docs", state.PageActivity}} {
		f := show(t, state.TabSessions, statetest.Busy(), func(s *settings.Settings) { s.Chat = test.chat })
		if f.Click(test.row); f.view.Place().Page != test.want || f.model.Settings().Chat != test.chat {
			t.Errorf("%+v opened %+v", test, f.view.Place())
		}
	}
}

func TestBackAlwaysReturnsWhereTheUserWas(t *testing.T) {
	for name, arrive := range map[string]func(*fixture){
		"loading": func(f *fixture) { f.wantShown("Loading…") },
		"failed": func(f *fixture) {
			f.readErr = errors.New("journal is locked")
			f.settle()
			f.wantShown("journal is locked", "Try again")
		},
		"session gone": func(f *fixture) {
			f.model.Observe(monitor.Snapshot{}, f.Now)
			f.Refresh()
		},
	} {
		f := show(t, state.TabAttention, statetest.Busy())
		f.Click("infra")
		arrive(f)
		if f.Click("Back"); f.view.Place() != (state.Place{Tab: state.TabAttention}) {
			t.Errorf("%s: back at %+v", name, f.view.Place())
		}
	}
}

func crowd(count int) monitor.Snapshot {
	var sessions []monitor.Session
	for i := range count {
		sessions = append(sessions, statetest.Session(fmt.Sprint("p", i), monitor.Running))
	}
	return statetest.Of(sessions...)
}

func TestKeyboardReachesEverything(t *testing.T) {
	f := show(t, state.TabSessions, crowd(40))
	for range 25 {
		f.Press(key.NameDownArrow)
	}
	f.Press(key.NameReturn)
	if place := f.view.Place(); place.Session.ID != "p24" {
		t.Fatalf("opened %+v", place)
	}
	f.Press(key.NameEscape)
	f.wantShown("Task of p24")
	f.Press(key.NameTab)
	f.Press(key.NameReturn)
	if place := f.view.Place(); place.Session.ID != "p24" || place.Page != state.PageActivity {
		t.Fatalf("the row's first button opened %+v", place)
	}
	f.Press(key.NameEscape)
	f.Type("/p31")
	f.wantHidden("p24")
	f.Press(key.NameReturn)
	if place := f.view.Place(); place.Session.ID != "p31" {
		t.Fatalf("the filter opened %+v", place)
	}
	f.Press(key.NameEscape)
	f.Press(key.NameEscape)
	f.Press(key.NameRightArrow)
	f.wantShown("Nothing needs you")
	f.actions = nil
	f.Press(key.NameEscape)
	f.wantAction(state.ClosePanel{})
}

func TestSettingsTabAsksForOneChangeAtATime(t *testing.T) {
	f := show(t, state.TabSettings, statetest.Busy())
	changes := func(want settings.Change) { t.Helper(); f.wantAction(state.ChangeSetting{Change: want}) }
	f.Click("Show current task")
	changes(settings.Set("show_task", false))
	f.Click("Model")
	changes(settings.Set("primary_label", "model"))
	f.Click("Excluded projects")
	f.Type("shop, ~/jk")
	f.Press(key.NameReturn)
	changes(settings.Set("excluded_projects", []string{"shop", "~/jk"}))
	f.Press(key.NameDownArrow)
	f.Press(key.NameEnd)
	f.Press(key.NameSpace)
	changes(settings.Set("privacy", true))
}

func TestProblemsAndFailuresAreShown(t *testing.T) {
	f := show(t, state.TabSessions, statetest.Busy())
	f.model.SetProblem(state.ConcernSettings, errors.New("line 3: srot: unknown key"))
	f.view.Report(errors.New("the file is read-only"))
	f.Refresh()
	f.wantShown("line 3: srot", "read-only")
	f.Advance(9 * time.Second)
	f.wantHidden("the file is read-only")
}

func TestOnlyVisibleOrbsAnimateAndReduceMotionNothing(t *testing.T) {
	f := show(t, state.TabSessions, statetest.Busy(), func(s *settings.Settings) { s.ReduceMotion = new(true) })
	f.Click("agentik")
	if !f.Idle() {
		t.Fatal("a frame is scheduled under Reduce motion")
	}
	f = show(t, state.TabSessions, statetest.Busy())
	if f.Idle() {
		t.Fatal("the orbs are still")
	}
	f.Click("Settings")
	if f.settle(); !f.Idle() {
		t.Fatal("hidden orbs keep frames coming")
	}
}

func TestHostileTextStaysInItsRow(t *testing.T) {
	calm := show(t, state.TabSessions, crowd(2), func(s *settings.Settings) { s.ReduceMotion = new(true) })
	hostile := crowd(2)
	hostile.Sessions[0].Project = "\u202Eevil\x1b[2J" + strings.Repeat("W", 5000)
	hostile.Sessions[0].Task = "a\n\n\nb" + strings.Repeat("\u0301", 3000) + strings.Repeat("語", 1<<20)
	f := show(t, state.TabSessions, hostile, func(s *settings.Settings) { s.ReduceMotion = new(true) })
	below := image.Rect(0, calm.Bounds("p1").Min.Y-12, Width+2*ShadowRoom, calm.Canvas.Solid().Max.Y)
	want, got := calm.Image(), f.Image()
	for y := below.Min.Y; y < below.Max.Y; y++ {
		for x := range below.Max.X {
			if want.RGBAAt(x, y) != got.RGBAAt(x, y) {
				t.Fatalf("the next row changed at %d,%d", x, y)
			}
		}
	}
	f.wantShown("Creating")
}
