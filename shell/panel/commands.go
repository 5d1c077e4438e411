package panel

import (
	"cmp"

	"gioui.org/io/key"
	"gioui.org/layout"

	"agentik/internal/plain"
	"agentik/monitor"
	"agentik/shell/jump"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// command is something that can be done with a session: from its row, from its page, or by a key.
// None of them sends anything to the agent.
type command struct {
	name    string
	short   string // on a page's toolbar
	help    string // on the page of keys; empty if another command with its key speaks for it
	key     key.Name
	icon    *theme.Icon
	offered func(v *View, session *monitor.Session) bool
	run     func(v *View, session *monitor.Session)
}

var commands []command

// The commands open pages that list the commands, which an initialiser may not do.
func init() {
	commands = []command{
		{
			name: "Recent activity", key: "A", icon: theme.IconHistory,
			help:    "Read its recent activity",
			offered: func(v *View, s *monitor.Session) bool { return s.Host == "" && len(v.trail) == 1 },
			run:     func(v *View, s *monitor.Session) { v.Open(state.Place{Page: state.PageActivity, Session: s.Key()}) },
		},
		{
			name: "Focus owning terminal", short: "Focus", key: "F", icon: theme.IconFocus,
			help: "Focus its terminal",
			offered: func(_ *View, s *monitor.Session) bool {
				return s.Host == "" && s.State.Live() && s.Ownership != monitor.Hosted
			},
			run: func(v *View, s *monitor.Session) { v.act(state.FocusTerminal{Session: *s}) },
		},
		{
			name: "Open in terminal", key: "R", icon: theme.IconTerminal,
			help:    "From its page, resume or fork it in a terminal",
			offered: func(v *View, s *monitor.Session) bool { return !s.State.Live() && v.canOpen(s) },
			run:     func(v *View, s *monitor.Session) { v.act(state.OpenTerminal{Session: *s}) },
		},
		{
			name: "Fork in terminal", key: "R", icon: theme.IconTerminal,
			offered: func(v *View, s *monitor.Session) bool { return s.State.Live() && v.canOpen(s) },
			run:     func(v *View, s *monitor.Session) { v.act(state.OpenTerminal{Session: *s}) },
		},
		{
			name: "Live tool activity", short: "Tools", key: "T", icon: theme.IconTools,
			help: "See its latest tool operations",
			offered: func(v *View, s *monitor.Session) bool {
				return v.Place().Page != state.PageTools && v.model.Session(s.Key()) != nil
			},
			run: func(v *View, s *monitor.Session) { v.Open(state.Place{Page: state.PageTools, Session: s.Key()}) },
		},
		{
			name: "Copy task", key: "C", icon: theme.IconCopy,
			help:    "Copy its task",
			offered: func(_ *View, s *monitor.Session) bool { return taskOf(s) != "" },
			run:     func(v *View, s *monitor.Session) { v.copyText(taskOf(s), "Task copied") },
		},
		{
			name: "Open project", short: "Project", key: "O", icon: theme.IconFolder,
			help:    "Open its project folder",
			offered: func(_ *View, s *monitor.Session) bool { return s.Host == "" && s.Cwd != "" },
			run:     func(v *View, s *monitor.Session) { v.act(state.OpenProject{Session: *s}) },
		},
		{
			name: "Open note", short: "Note", key: "N", icon: theme.IconNote,
			help:    "Open the note that holds its task",
			offered: (*View).delegated,
			run:     func(v *View, s *monitor.Session) { v.act(state.OpenNote{Session: s.Key()}) },
		},
		{
			name: "Pin session to pill", short: "Pin", key: "P", icon: theme.IconPin,
			help:    "Pin it to the pill, or unpin it",
			offered: func(v *View, s *monitor.Session) bool { return v.model.CanPin(s.Key()) && !v.pinned(s) },
			run:     func(v *View, s *monitor.Session) { v.act(state.Pin{Session: s.Key()}) },
		},
		{
			name: "Unpin from pill", short: "Unpin", key: "P", icon: theme.IconPin,
			offered: (*View).pinned,
			run:     func(v *View, _ *monitor.Session) { v.act(state.Pin{}) },
		},
	}
}

func taskOf(session *monitor.Session) string {
	return plain.Text(cmp.Or(session.Task, session.Prompt, session.Title))
}

// canOpen holds on a session's pages, not on its row: rows are read-only, and this starts an agent.
func (v *View) canOpen(session *monitor.Session) bool {
	return v.model.Settings().Chat && len(v.trail) > 1 && jump.CanOpen(session)
}

func (v *View) pinned(session *monitor.Session) bool {
	return v.model.Pinned() != nil && v.model.Pinned().Key() == session.Key()
}

func (v *View) runCommand(name key.Name) {
	screen, ok := v.current().screen.(sessionScreen)
	if !ok || screen.session() == nil {
		return
	}
	for _, command := range commands {
		if command.key == name && command.offered(v, screen.session()) {
			command.run(v, screen.session())
			return
		}
	}
}

// commandIcons are a row's commands.
func (v *View) commandIcons(session *monitor.Session) layout.Widget {
	var buttons []layout.Widget
	for _, command := range commands {
		if command.offered(v, session) {
			id := theme.ID{Name: command.name, Session: session.Key()}
			buttons = append(buttons, v.Theme.IconButton(id, command.icon, 22, v.Theme.Muted, func() { command.run(v, session) }))
		}
	}
	return theme.Row(1, buttons...)
}

// toolbar is a page's commands.
func (v *View) toolbar(session *monitor.Session) layout.Widget {
	if session == nil {
		return nil
	}
	var buttons []layout.Widget
	for _, command := range commands {
		if command.offered(v, session) {
			id := theme.ID{Name: cmp.Or(command.short, command.name)}
			buttons = append(buttons, v.Theme.TextButton(id, command.icon, v.Theme.Muted, func() { command.run(v, session) }))
		}
	}
	bar := theme.Padded(layout.Inset{Left: theme.Gutter + 2, Right: theme.Gutter}, theme.Flow(2, buttons...))
	return theme.Padded(layout.Inset{Bottom: 6}, theme.Column(6, bar, v.Theme.Divider))
}
