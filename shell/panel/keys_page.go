package panel

import (
	"fmt"
	"strings"

	"gioui.org/layout"

	"agentik/shell/state"
	"agentik/shell/theme"
)

// keysPage lists the keys.
type keysPage struct {
	view *View
	list scroller
}

func (p *keysPage) move(by step) { p.list.scroll(by) }

func (p *keysPage) layout(gtx layout.Context) layout.Dimensions {
	v := p.view
	lines := []layout.Widget{
		v.heading("Anywhere"),
		p.line("Move through the list", "Up", "Down", "k", "j"),
		p.line("Move further", "Page Up", "Page Down", "Home", "End"),
		p.line("Open or press", "Enter", "Space"),
		p.line("Next or previous control", "Tab", "Shift+Tab"),
		p.line("Change tab", "Left", "Right", "h", "l", fmt.Sprint("1 to ", len(state.Tabs))),
		p.line("Filter", "/"),
		p.line(searchAll, "s"),
		p.line("Back, then close", "Escape"),
		p.line("Select all text, and copy it", "Ctrl+A", "Ctrl+C"),
		theme.Padded(layout.Inset{Top: 10}, v.heading("On a session")),
	}
	for _, command := range commands {
		if command.help != "" {
			lines = append(lines, p.line(command.help, strings.ToLower(string(command.key))))
		}
	}
	return p.list.layout(gtx, v.Theme, len(lines), func(gtx layout.Context, i int) layout.Dimensions { return lines[i](gtx) })
}

func (p *keysPage) line(does string, keys ...string) layout.Widget {
	th := p.view.Theme
	var caps []layout.Widget
	for _, name := range keys {
		caps = append(caps, th.Keycap(name))
	}
	return theme.Padded(theme.Pad(4, textMargin), theme.Spread(12, th.Label(theme.Body, th.Text, does), theme.Row(4, caps...)))
}
