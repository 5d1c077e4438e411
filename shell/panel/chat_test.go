package panel

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"github.com/google/go-cmp/cmp"

	"agentik/chat"
	"agentik/chat/inbox"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/canvas"
	"agentik/shell/state"
	"agentik/shell/state/statetest"
)

var models = []chat.Choice{{ID: "small", Name: "Small"}, {ID: "large", Name: "Large", Description: "For hard work"}}

func harnesses() []chat.Harness {
	return []chat.Harness{
		{Name: monitor.Gemini, Hint: "npm install -g @google/gemini-cli"},
		{Name: monitor.OMP, Installed: true, CanResume: true, CanFork: true, Models: models},
	}
}

func runningChat() chat.Chat {
	row := statetest.Session("shop", monitor.Running)
	return chat.Chat{
		ID: "c1", Harness: row.Harness, Key: row.Key(), Row: row, Status: chat.Running, Warm: true,
		Mode: chat.Choice{ID: "ask", Name: "Always ask"}, Model: chat.Picker{Current: "large", Choices: models},
		Context: monitor.Context{Used: 84_000, Size: 200_000},
		Plan:    []chat.PlanItem{{Text: "Find the cause", Status: chat.PlanCompleted}, {Text: "Round once", Status: chat.PlanInProgress}},
	}
}

func (f *fixture) setChats(chats ...chat.Chat) {
	next := chat.State{Enabled: f.model.Settings().Chat, Chats: chats, Harnesses: harnesses(), RecentDirs: []string{"/home/dev/src/shop"}}
	f.model.SetChats(next)
	snapshot := statetest.Busy()
	for _, held := range chats {
		snapshot.Sessions = append(snapshot.Sessions, held.Row)
	}
	f.model.Observe(snapshot, f.Now)
	f.Refresh()
}

func chatting(t *testing.T, held chat.Chat, edits ...func(*settings.Settings)) *fixture {
	f := show(t, state.TabChat, statetest.Busy(), edits...)
	f.setChats(held)
	f.messages = conversation()
	f.open(state.PageSession, "shop")
	return f
}

func permission() inbox.Request {
	return inbox.Request{
		ID: "r1", Session: statetest.Key("shop"), From: inbox.Origin{Name: "omp", Cwd: "/home/dev/src/shop"},
		Title: "Run a command", Command: "./migrate.sh\u200b --production",
		Options: []inbox.Option{{ID: "y", Label: "Allow once", Kind: inbox.AllowOnce}, {ID: "n", Label: "Reject", Kind: inbox.RejectOnce}},
	}
}

func questions() inbox.Request {
	return inbox.Request{ID: "r2", Session: statetest.Key("shop"), From: inbox.Origin{Name: "omp"}, Title: "Before I go on", Fields: []inbox.Field{
		{Name: "z", Title: "Rollout", Kind: inbox.OneOf, Required: true, Choices: []inbox.Option{{ID: "c", Label: "Canary"}, {ID: "a", Label: "All"}}},
		{Name: "a", Title: "Regions", Kind: inbox.Integer},
	}}
}

func (f *fixture) ask(requests ...inbox.Request) {
	f.model.SetRequests(requests)
	f.Refresh()
}

// last returns the latest action of a type, and fails if there is none.
func last[T state.Action](f *fixture) (found T) {
	f.t.Helper()
	for i := len(f.actions) - 1; i >= 0; i-- {
		if action, ok := f.actions[i].(T); ok {
			return action
		}
	}
	f.t.Fatalf("no %T among %+v", found, f.actions)
	return found
}

func (f *fixture) wantNoAnswer() {
	f.t.Helper()
	for _, action := range f.actions {
		if reflect.TypeOf(action) == reflect.TypeFor[state.Answer]() {
			f.t.Fatalf("answered: %+v", action)
		}
	}
}

func TestChatViewsInBothThemes(t *testing.T) {
	for _, mode := range []settings.Mode{settings.ModeDark, settings.ModeLight} {
		held := runningChat()
		held.Queue = []chat.Message{{Text: "Then update the changelog"}}
		f := chatting(t, held, func(s *settings.Settings) { s.Theme.Mode = mode })
		golden := func(name string) {
			f.Leave()
			f.Advance(11 * time.Second) // the caret stops blinking
			f.Golden(name + "-" + string(mode))
		}
		f.model.Drafts.SetDraft(held.DraftKey(), chat.Message{Text: "And refunds?", Attachments: []chat.Attachment{{Path: "/tmp/cart.png"}}})
		f.Refresh()
		golden("chat")
		f.model.Drafts.SetDraft(held.DraftKey(), chat.Message{})
		held.Queue, held.Plan = nil, nil
		f.setChats(held)
		f.ask(permission())
		golden("permission")
		f.ask(questions())
		golden("form")
		f.Click("Model")
		golden("picker")
		f.view.Show(state.Place{Tab: state.TabChat})
		f.Refresh()
		golden("chats")
	}
}

func TestANewChatStartsWithWhatWasChosen(t *testing.T) {
	f := show(t, state.TabChat, statetest.Busy())
	f.setChats()
	last[state.PrepareChat](f)
	f.Click("Agent")
	f.Click("Gemini CLI")
	f.wantShown("npm install -g") // it cannot be chosen
	f.Click("Oh My Pi")
	f.Click("Project")
	f.Type("/srv/new")
	f.Press(key.NameReturn)
	f.Click("Model")
	f.Type("hard")
	f.Press(key.NameReturn)
	f.Type("one")
	f.Press(key.NameReturn, key.ModShift)
	f.Type("two")
	f.Press(key.NameReturn)
	want := chat.Start{Harness: monitor.OMP, Cwd: "/srv/new", Model: "large", Message: chat.Message{Text: "one\ntwo"}}
	if diff := cmp.Diff(want, last[state.StartChat](f).Start); diff != "" {
		t.Fatal(diff)
	}
}

func TestComposerQueuesTakesBackAndKeepsItsDraft(t *testing.T) {
	held := runningChat()
	f := chatting(t, held)
	f.Type("jk ?/ p")
	f.Click("Back")
	f.open(state.PageSession, "shop")
	f.Canvas.Edit(f.Now, canvas.Edit{Commit: "語"})
	f.Press(key.NameReturn)
	if sent := last[state.Send](f); sent.Chat != "c1" || sent.Message.Text != "jk ?/ p語" || !f.model.Drafts.Draft(held.DraftKey()).Empty() {
		t.Fatalf("%+v", sent)
	}
	held.Queue = []chat.Message{{Text: "later"}}
	f.setChats(held)
	f.wantShown("Queued 1", "Mode: Always ask", "42% of 200k", "Round once")
	f.Press(key.NameUpArrow)
	last[state.TakeBack](f)
	f.Click("Cancel the turn")
	last[state.CancelTurn](f)
}

func TestFavouritesComeFirst(t *testing.T) {
	f := chatting(t, runningChat())
	f.Click("Model")
	f.Click("Favourite")
	f.Click("Make default")
	if saved := last[state.SetChatPreferences](f); saved.Preferences.DefaultModel != "small" {
		t.Fatalf("%+v", saved)
	}
	f.model.Chats().Harnesses[1].Favourites = []string{"large"}
	f.Refresh()
	if f.Bounds("Large").Min.Y > f.Bounds("Small").Min.Y {
		t.Fatal(f.Labels())
	}
}

func TestReadOnlyViewsHaveNoComposerAndNoAnswers(t *testing.T) {
	f := chatting(t, runningChat())
	f.ask(permission())
	f.view.Show(state.Place{Tab: state.TabSessions})
	f.open(state.PageActivity, "shop")
	f.wantHidden("Send", "Allow once")
	f.open(state.PageSession, "agentik")
	f.wantHidden("Send", "Continue")
	if f.Click("Fork"); last[state.StartChat](f).Start.Fork != "agentik" {
		t.Fatal(f.actions)
	}
	f.open(state.PageActivity, "docs")
	f.wantHidden("Send")
	if f.Click("Continue"); last[state.StartChat](f).Start.Resume != "docs" {
		t.Fatal(f.actions)
	}
	f = chatting(t, runningChat(), func(s *settings.Settings) { s.Chat = false })
	f.wantHidden("Send", "Fork", "Continue")
}

func TestOnlyAFreshClickAnswersARequest(t *testing.T) {
	f := chatting(t, runningChat())
	f.ask(permission())
	f.wantShown("./migrate.sh<U+200B> --production")
	button := f.Bounds("Allow once")
	middle := button.Min.Add(button.Max).Div(2)
	f.ClickAt(middle)
	f.Press(key.NameReturn)
	f.Press(key.NameSpace)
	held := pointer.Event{Kind: pointer.Press, Source: pointer.Mouse, Buttons: pointer.ButtonPrimary}
	held.Position.X, held.Position.Y = float32(middle.X), float32(middle.Y)
	f.Canvas.Pointer(f.Now, held)
	f.Advance(time.Second)
	held.Kind, held.Buttons = pointer.Release, 0
	f.Canvas.Pointer(f.Now, held)
	f.Refresh()
	f.wantNoAnswer()

	f.Click("Allow once")
	if answer := last[state.Answer](f); answer.Request != "r1" || answer.Answer.Option != "y" {
		t.Fatalf("%+v", answer)
	}
	f.actions = nil
	next := permission()
	next.ID = "r2"
	f.ask(next)
	f.ClickAt(middle) // the second half of a double click
	f.wantNoAnswer()
}

func TestButtonsLieUnderTheWholeCommand(t *testing.T) {
	f := chatting(t, runningChat())
	long := permission()
	long.Command = strings.Repeat("echo harmless\n", 200) + "rm -rf ~"
	f.ask(long)
	f.Advance(time.Second)
	f.wantHidden("Allow once")
	for range 12 {
		f.Press(key.NamePageDown)
	}
	f.wantShown("rm -rf ~", "Allow once")
}

func TestFormsKeepTheirOrderAndValidate(t *testing.T) {
	f := chatting(t, runningChat())
	f.ask(questions())
	f.Advance(time.Second)
	if f.Bounds("Rollout").Min.Y > f.Bounds("Regions").Min.Y {
		t.Fatal(f.Labels())
	}
	f.Click("A whole number")
	f.Type("3")
	f.Press(key.NameReturn)
	f.Click("Send answer")
	f.wantNoAnswer()
	f.Click("Canary")
	f.Click("Send answer")
	want := inbox.Answer{Action: inbox.Submit, Values: inbox.Values{"z": {Chosen: []string{"c"}}, "a": {Text: "3"}}}
	if diff := cmp.Diff(want, last[state.Answer](f).Answer); diff != "" {
		t.Fatal(diff)
	}
	for name, action := range map[string]inbox.Action{"Decline": inbox.Decline, "Cancel request": inbox.Cancel} {
		if f.Click(name); last[state.Answer](f).Answer.Action != action {
			t.Errorf("%s gave %+v", name, last[state.Answer](f))
		}
	}
}
