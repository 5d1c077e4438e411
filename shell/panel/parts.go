package panel

import (
	"image/color"

	"gioui.org/layout"

	"agentik/shell/theme"
)

func (v *View) heading(title string) layout.Widget {
	return theme.Padded(layout.Inset{Left: 12, Top: 2}, v.Theme.Label(theme.Status, v.Theme.Muted, title))
}

func (v *View) card(content layout.Widget) layout.Widget {
	return theme.Wide(v.cardBox().Around(content))
}

func (v *View) cardBox() theme.Box {
	box := v.Theme.CardBox()
	box.Padding = theme.Pad(9, 12)
	return box
}

// well shows a command inside a card.
func (v *View) well(command string) layout.Widget {
	th := v.Theme
	box := theme.Box{Fill: th.Panel, Radius: 8, Padding: theme.Pad(8, 12)}
	return theme.If(command != "", theme.Wide(box.Around(th.Label(theme.Code.Wrapped(4), th.Text, command))))
}

func (v *View) banner(ink color.NRGBA, title, detail string) layout.Widget {
	th := v.Theme
	text := theme.Column(0, th.Label(theme.Status.Wrapped(2), ink, title), th.Label(theme.Caption.Wrapped(3), th.Text, detail))
	box := theme.Box{Fill: theme.Mix(th.Card, ink, 0.1), Radius: 10, Padding: theme.Pad(8, 12)}
	return theme.Wide(box.Around(theme.Row(10, th.Icon(theme.IconWarning, 16, ink), text)))
}

// placeholder fills a screen that has nothing to list.
func (v *View) placeholder(title, detail string, extra ...layout.Widget) layout.Widget {
	th := v.Theme
	lines := []layout.Widget{
		th.Orb(theme.Orb{Size: 32, Faint: true}),
		th.Label(theme.RowTitle.Wrapped(2).Centered(), th.Text, title),
		th.Label(theme.Body.Wrapped(6).Centered(), th.Muted, detail),
	}
	for _, widget := range extra {
		lines = append(lines, theme.Padded(layout.Inset{Top: 6}, widget))
	}
	return theme.Wide(theme.Centered(theme.Padded(theme.Pad(16, 32), theme.Stack(6, lines...))))
}
