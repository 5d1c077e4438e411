package panel

import (
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/widget"

	"agentik/chat"
	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

const composerLines = 7

// composer is where a message is written. The draft is the truth, and the editor follows it, so that
// the panel and the desktop widget agree and a message that could not be sent comes back.
type composer struct {
	view   *View
	editor widget.Editor
	synced string // the draft's text when the editor last matched it
}

// composition is what a composer is for in one frame.
type composition struct {
	draft    monitor.Key
	hint     string
	options  layout.Widget // between the attach buttons and Send
	send     func(chat.Message)
	cancel   func() // nil unless a turn runs
	takeBack func() // nil unless a message is queued
	steers   bool   // Enter steers the turn that runs, and Alt+Enter queues
}

func newComposer(v *View) *composer {
	c := &composer{view: v, editor: widget.Editor{Submit: true}}
	c.focus()
	return c
}

func (c *composer) focus() { c.view.Theme.FocusEditor(&c.editor) }

func (c *composer) update(gtx layout.Context, use composition) chat.Message {
	drafts := c.view.model.Drafts
	draft := drafts.Draft(use.draft)
	if draft.Text != c.synced {
		c.synced = draft.Text
		c.editor.SetText(draft.Text)
		c.editor.SetCaret(c.editor.Len(), c.editor.Len())
	}
	if use.takeBack != nil && c.editor.Len() == 0 && pressed(gtx, key.Filter{Focus: &c.editor, Name: key.NameUpArrow}) {
		c.view.Theme.Later(use.takeBack)
	}
	for _, name := range []key.Name{key.NamePageUp, key.NamePageDown} {
		if pressed(gtx, key.Filter{Focus: &c.editor, Name: name}) {
			c.view.Theme.Later(func() { c.view.current().screen.move(steps[name]) })
		}
	}
	queued := false
	for _, name := range []key.Name{key.NameReturn, key.NameEnter} {
		queued = pressed(gtx, key.Filter{Focus: &c.editor, Name: name, Required: key.ModAlt}) || queued
	}
	entered := submitted(gtx, &c.editor)
	if text := c.editor.Text(); text != c.synced {
		c.synced, draft.Text = text, text
		drafts.SetDraft(use.draft, draft)
	}
	if entered || queued {
		use.steers = use.steers && !queued
		c.view.Theme.Later(func() { c.send(use) })
	}
	return draft
}

func (c *composer) send(use composition) {
	if draft := c.view.model.Drafts.Draft(use.draft); !draft.Empty() {
		c.view.model.Drafts.SetDraft(use.draft, chat.Message{})
		draft.Steers = use.steers
		use.send(draft)
	}
}

func (c *composer) widget(use composition) layout.Widget {
	v, th := c.view, c.view.Theme
	return theme.Wide(func(gtx layout.Context) layout.Dimensions {
		draft := c.update(gtx, use)
		box := theme.Box{Fill: th.Card, Border: th.Line, Radius: 12, Padding: layout.UniformInset(6)}
		if gtx.Focused(&c.editor) {
			box.Border = th.Accent
		}
		line := theme.Body.LineHeight
		text := theme.Capped(composerLines*line, theme.Sized(0, 2*line, theme.Wide(th.Editor(&c.editor, use.hint))))
		attach := func(name string, icon *theme.Icon, action state.Action) layout.Widget {
			return th.IconButton(theme.ID{Name: name}, icon, 26, th.Muted, func() { v.act(action) })
		}
		tools := theme.Row(0,
			attach("Attach files", theme.IconAttach, state.AttachFiles{Draft: use.draft}),
			attach("Attach a screenshot", theme.IconCamera, state.AttachScreenshot{Draft: use.draft}),
			use.options)
		return box.Around(theme.Column(2,
			c.attachments(use.draft, draft),
			theme.Padded(theme.Pad(4, 6), text),
			theme.Spread(4, tools, c.buttons(use, draft))))(gtx)
	})
}

func (c *composer) buttons(use composition, draft chat.Message) layout.Widget {
	th := c.view.Theme
	round := theme.Box{Fill: th.Accent, Radius: theme.Round, Padding: layout.UniformInset(5)}
	send := theme.Control{ID: theme.ID{Name: "Send"}, Tip: "Send (Enter)", Box: round, OnClick: func() { c.send(use) }}
	ink := th.Panel
	if draft.Empty() {
		send.Box.Fill, ink = th.Hover, th.Muted
	}
	round.Fill = theme.Tint(th.Blocked)
	stop := theme.Control{ID: theme.ID{Name: "Cancel the turn"}, Tip: "Cancel the turn", Box: round, OnClick: use.cancel}
	return theme.Row(4,
		theme.If(use.cancel != nil, th.Pressable(stop, th.Icon(theme.IconStop, 16, th.Blocked))),
		th.Pressable(send, th.Icon(theme.IconSend, 16, ink)))
}

func (c *composer) attachments(key monitor.Key, draft chat.Message) layout.Widget {
	th, drafts := c.view.Theme, c.view.model.Drafts
	var chips []layout.Widget
	for _, file := range draft.Attachments {
		control := theme.Control{
			ID: theme.ID{Name: "Remove " + file.Name(), Item: file.Path}, Tip: "Remove " + file.Path,
			Box:     theme.Box{Fill: th.Hover, Radius: 8, Padding: theme.Pad(3, 8)},
			OnClick: func() { drafts.SetDraft(key, drafts.Draft(key).Detach(file.Path)) },
		}
		chips = append(chips, th.Pressable(control, theme.Row(4,
			theme.Limited(150, th.Label(theme.Caption, th.Text, file.Name())), th.Icon(theme.IconClose, 12, th.Muted))))
	}
	return theme.If(len(chips) > 0, theme.Flow(4, chips...))
}
