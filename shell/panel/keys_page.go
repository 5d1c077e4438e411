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
	th := p.view.Theme
	lines := [][2]string{
		{"Up, Down, k, j", "Move through the list"},
		{"Page keys, Home, End", "Move further"},
		{"Enter, Space", "Open or press"},
		{"Tab, Shift+Tab", "Next or previous control"},
		{fmt.Sprintf("Left, Right, h, l, 1 to %d", len(state.Tabs)), "Change tab"},
		{"/", "Filter"},
		{"s", searchAll},
		{"Escape", "Back, then close"},
		{"Ctrl+A, Ctrl+C", "Select and copy text"},
	}
	for _, command := range commands {
		lines = append(lines, [2]string{strings.ToLower(string(command.key)), command.name})
	}
	return p.list.layout(gtx, th, len(lines), func(gtx layout.Context, i int) layout.Dimensions {
		return theme.Pad(5, 12).Layout(gtx, theme.Spread(12,
			th.Label(theme.Body, th.Text, lines[i][1]), th.Label(theme.Code, th.Muted, lines[i][0])))
	})
}
