package panel

import (
	"fmt"
	"slices"

	"gioui.org/layout"

	"agentik/chat"
	"agentik/internal/plain"
	"agentik/shell/state"
	"agentik/shell/theme"
)

const (
	maxPlanLines  = 8
	maxQueueLines = 3
)

// chatControls is the composer of a chat, with its plan and queue above and its status below.
func (p *transcriptPage) chatControls(held chat.Chat) layout.Widget {
	v, th := p.view, p.view.Theme
	if p.composer == nil {
		p.composer = newComposer(v)
	}
	model := tuning{modelTuning, held.Harness, held.Model, func(id string) { v.act(state.SetModel{Chat: held.ID, Model: id}) }}
	effort := tuning{effortTuning, held.Harness, held.Effort, func(id string) { v.act(state.SetEffort{Chat: held.ID, Effort: id}) }}
	use := composition{
		draft: held.DraftKey(), hint: "Reply",
		options: theme.Row(0, v.tuningChooser(model, false), v.tuningChooser(effort, false)),
		send: func(message chat.Message) {
			p.reader.list.scroll(toEnd)
			v.act(state.Send{Chat: held.ID, Message: message})
		},
	}
	if held.Status.Busy() {
		use.hint, use.cancel = "Enter queues a message", func() { v.act(state.CancelTurn{Chat: held.ID}) }
	}
	if held.Status.Busy() && held.CanSteer {
		use.hint, use.steers = "Enter steers, Alt+Enter queues", true
	}
	if len(held.Queue) > 0 {
		use.hint, use.takeBack = "Up takes the last one back", func() { v.act(state.TakeBack{Chat: held.ID}) }
	}
	return theme.Column(4,
		theme.If(held.Status == chat.Failed, v.banner(th.Blocked, "The turn failed", held.Failure)),
		theme.If(held.Hint != "", v.banner(th.Waiting, held.Hint, "")),
		p.plan(held.Plan),
		p.queue(held.Queue),
		p.composer.widget(use),
		p.chatStatus(held))
}

// plan shows the step in progress, and unfolds to the steps around it.
func (p *transcriptPage) plan(items []chat.PlanItem) layout.Widget {
	th := p.view.Theme
	if len(items) == 0 {
		return nil
	}
	done := 0
	for _, item := range items {
		if item.Status == chat.PlanCompleted {
			done++
		}
	}
	current := slices.IndexFunc(items, func(item chat.PlanItem) bool { return item.Status != chat.PlanCompleted })
	if current < 0 {
		current = len(items) - 1
	}
	control := theme.Control{
		ID: theme.ID{Name: "Plan"}, Box: theme.Box{Radius: 8, Padding: theme.Pad(2, 6)},
		OnClick: func() { p.planOpen = !p.planOpen },
	}
	lines := []layout.Widget{theme.Wide(th.Pressable(control, theme.Row(6,
		th.Icon(theme.Chevron(!p.planOpen), 16, th.Muted),
		th.Label(theme.Status, th.Muted, fmt.Sprintf("Plan %d/%d", done, len(items))),
		theme.If(!p.planOpen, th.Label(theme.Caption, th.Text, items[current].Text)))))}
	if p.planOpen {
		first := max(0, min(current-2, len(items)-maxPlanLines))
		for _, item := range items[first:min(len(items), first+maxPlanLines)] {
			lines = append(lines, theme.Padded(layout.Inset{Left: 28}, p.planLine(item)))
		}
	}
	return theme.Column(0, lines...)
}

func (p *transcriptPage) planLine(item chat.PlanItem) layout.Widget {
	th := p.view.Theme
	mark, ink := theme.Dot(4, th.Muted), th.Muted
	switch item.Status {
	case chat.PlanCompleted:
		mark = th.Icon(theme.IconCheck, 12, th.Completed)
	case chat.PlanInProgress:
		mark, ink = theme.Dot(6, th.Accent), th.Text
	}
	return theme.Row(6, theme.Sized(12, 0, theme.Centered(mark)), th.Label(theme.Caption, ink, item.Text))
}

func (p *transcriptPage) queue(messages []chat.Message) layout.Widget {
	th := p.view.Theme
	var lines []layout.Widget
	for i := max(0, len(messages)-maxQueueLines); i < len(messages); i++ {
		files := ""
		if count := len(messages[i].Attachments); count > 0 {
			files = state.Plural(count, "file")
		}
		label := fmt.Sprintf("Queued %d", i+1)
		if messages[i].Steers {
			label = "Steering"
		}
		lines = append(lines, theme.Row(6,
			th.Chip(th.Muted, label), th.Label(theme.Caption, th.Text, joined(files, messages[i].Text))))
	}
	return theme.If(len(lines) > 0, theme.Padded(theme.Pad(0, 12), theme.Column(2, lines...)))
}

// chatStatus names the mode and shows how full the context is.
func (p *transcriptPage) chatStatus(held chat.Chat) layout.Widget {
	v, th := p.view, p.view.Theme
	var progress, mode string
	switch held.Status {
	case chat.Starting:
		progress = "Starting…"
	case chat.Cancelled:
		progress = "Cancelled"
	}
	if held.Mode.ID != "" {
		mode = "Mode: " + held.Mode.Label()
	}
	var gauge layout.Widget
	if window := held.Context; window.Size > 0 {
		fill := float32(window.Used) / float32(window.Size)
		gauge = theme.Row(6, theme.Limited(48, th.Bar(fill, th.Remaining(1-fill))),
			th.Label(theme.Caption, th.Muted, fmt.Sprintf("%.0f%% of %s", 100*fill, plain.Abbreviated(window.Size))))
	}
	end := th.TextButton(theme.ID{Name: "End chat"}, nil, th.Muted, func() {
		v.act(state.EndChat{Chat: held.ID})
		v.back()
	})
	return theme.Padded(layout.Inset{Left: 12, Right: 2, Bottom: -6},
		theme.Spread(8, th.Label(theme.Caption, th.Muted, joined(progress, mode)), theme.Row(8, gauge, end)))
}
