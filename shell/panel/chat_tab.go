package panel

import (
	"cmp"
	"errors"
	"path/filepath"

	"gioui.org/layout"

	"agentik/chat"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// chatTab lists the open chats above the form for a new one.
type chatTab struct {
	*sessionList
	composer *composer
}

func newChatTab(v *View) *chatTab {
	v.prepareChat()
	return &chatTab{&sessionList{view: v, tab: state.TabChat}, newComposer(v)}
}

// prepareChat has the harnesses looked for, now that it matters which can chat, continue or fork.
func (v *View) prepareChat() {
	if v.model.Settings().Chat {
		v.Theme.Later(func() { v.act(state.PrepareChat{}) })
	}
}

func (t *chatTab) refocus() { t.composer.focus() }

// move goes on from the last chat into the composer.
func (t *chatTab) move(by step) {
	before := t.list.cursor
	if t.sessionList.move(by); by > 0 && t.list.cursor == before {
		t.view.Theme.Focus(theme.ID{})
		t.composer.focus()
	}
}

func (t *chatTab) layout(gtx layout.Context) layout.Dimensions {
	v := t.view
	if !v.model.Settings().Chat {
		return v.placeholder("Chat is off", "Nothing can be sent to an agent until you switch it on in Settings.")(gtx)
	}
	return theme.Above(8, t.sessionList.layout, theme.Padded(theme.Pad(0, theme.Gutter), t.form()))(gtx)
}

func (t *chatTab) form() layout.Widget {
	v, th, chats := t.view, t.view.Theme, t.view.model.Chats()
	start := v.model.NewChatOrDefaults()
	harness, _ := chats.Harness(start.Harness)
	agent, folder := "Choose an agent", "Choose a project"
	if start.Harness != "" {
		agent = start.Harness.Name()
	}
	if start.Cwd != "" {
		folder = filepath.Base(start.Cwd)
	}
	model := tuning{
		name: modelTuning, harness: start.Harness,
		offered: chat.Picker{Current: cmp.Or(start.Model, harness.DefaultModel), Choices: harness.Models},
		pick:    func(id string) { v.model.NewChat.Model = id },
	}
	effort := tuning{
		name: effortTuning, harness: start.Harness,
		offered: chat.Picker{Current: cmp.Or(start.Effort, harness.DefaultEffort), Choices: harness.Efforts},
		pick:    func(id string) { v.model.NewChat.Effort = id },
	}
	installHint := v.banner(th.Waiting, "No agent that can chat is installed", "“Choose an agent” says how to install each.")
	noneInstalled := len(chats.Harnesses) > 0 && start.Harness == ""
	return theme.Column(6,
		theme.If(chats.Warning != "", v.banner(th.Waiting, "Drafts are not being kept", chats.Warning)),
		theme.If(noneInstalled, installHint),
		theme.Row(2,
			theme.Padded(layout.Inset{Left: 12, Right: 4}, th.Label(theme.Status, th.Text, "New chat")),
			v.chooser("Agent", agent, v.pickHarness), v.chooser("Project", folder, v.pickFolder)),
		t.composer.widget(composition{
			draft: chat.NewChatDraft, hint: "What should it do?",
			options: theme.Row(0, v.tuningChooser(model, true), v.tuningChooser(effort, true)),
			send:    func(message chat.Message) { t.start(start, message) },
		}))
}

func (t *chatTab) start(start chat.Start, message chat.Message) {
	if start.Message = message; start.Harness == "" || start.Cwd == "" {
		t.view.model.Drafts.SetDraft(chat.NewChatDraft, message)
		t.view.Report(errors.New("choose an agent and a project first"))
		return
	}
	t.view.act(state.StartChat{Start: start})
}
