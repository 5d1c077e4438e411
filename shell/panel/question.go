package panel

import (
	"gioui.org/layout"

	"agentik/internal/plain"
	"agentik/monitor"
	"agentik/shell/theme"
)

const (
	maxChoices     = 8
	suggestionNote = "Nothing is sent or approved. Paste your copy in the session."
)

// question shows what a blocked session asks. Its choices are suggestions: they can only be copied.
func (v *View) question(session *monitor.Session) layout.Widget {
	th, asked := v.Theme, session.Question
	if len(v.model.RequestsOf(session.Key())) > 0 {
		asked.Choices = nil // they are real buttons, in the request view
	}
	if session.State != monitor.Blocked || asked.Detail == "" && len(asked.Choices) == 0 {
		return nil
	}
	parts := []layout.Widget{v.well(asked.Detail)}
	well := theme.Box{Fill: th.Panel, Radius: 8, Padding: layout.Inset{Top: 4, Bottom: 4, Left: 12, Right: 4}}
	for i, choice := range asked.Choices[:min(len(asked.Choices), maxChoices)] {
		copyChoice := func() { v.copyText(plain.Text(choice.Label), "Copied. Nothing was sent.") }
		parts = append(parts, well.Around(theme.Spread(8,
			theme.Column(0,
				th.Label(theme.Strong.Wrapped(2), th.Text, choice.Label),
				th.Label(theme.Caption.Wrapped(2), th.Muted, choice.Description)),
			th.TextButton(theme.ID{Name: "Copy", Session: session.Key(), Index: i}, theme.IconCopy, th.Accent, copyChoice))))
	}
	parts = append(parts, theme.If(len(asked.Choices) > 0, th.Label(theme.Caption.Wrapped(2), th.Muted, suggestionNote)))
	return theme.Padded(layout.Inset{Top: 6, Bottom: 3}, theme.Column(4, parts...))
}
