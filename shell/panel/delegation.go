package panel

import (
	"path/filepath"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"agentik/chat/notes"
	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/theme"
)

func (v *View) delegated(session *monitor.Session) bool {
	_, bound := v.model.TaskOf(session.Key())
	return bound
}

// delegation is the line of a row whose session does a task from a note.
func (v *View) delegation(session *monitor.Session) layout.Widget {
	th, key := v.Theme, session.Key()
	task, bound := v.model.TaskOf(key)
	if !bound {
		return nil
	}
	held, isChat := v.model.Chats().ChatOf(key)
	busy := session.State == monitor.Running || session.State == monitor.Blocked
	button := func(name string, action state.Action) layout.Widget {
		return th.TextButton(theme.ID{Name: name, Session: key, Item: "task"}, nil, th.Accent, func() { v.act(action) })
	}
	return func(gtx layout.Context) layout.Dimensions {
		var elapsed string
		if busy && !session.TurnStarted.IsZero() {
			elapsed = notes.Minutes(gtx.Now.Sub(session.TurnStarted))
			gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(time.Minute / 2)})
		}
		return layout.Inset{Right: -6, Bottom: -4}.Layout(gtx, theme.Spread(8,
			th.Label(theme.Caption, th.Muted, joined("From "+filepath.Base(task.Note), elapsed)),
			theme.Row(0,
				button("Open note", state.OpenNote{Session: key}),
				theme.If(busy && isChat, button("Cancel", state.CancelTurn{Chat: held.ID})),
				theme.If(!busy, button("Archive as done", state.Archive{Session: key})))))
	}
}
