package state

import (
	"slices"

	"agentik/chat/notes"
	"agentik/monitor"
)

// SetTasks records which sessions are bound to an open task in a note.
func (m *Model) SetTasks(tasks map[monitor.Key]notes.Task) {
	m.tasks = tasks
	m.revision++
}

// TaskOf returns the open task that a session is bound to.
func (m *Model) TaskOf(session monitor.Key) (notes.Task, bool) {
	task, bound := m.tasks[session]
	return task, bound
}

// AnyDelegated reports whether a session is at work on a task from a note.
func (m *Model) AnyDelegated() bool {
	return slices.ContainsFunc(m.live, func(session *monitor.Session) bool {
		_, bound := m.tasks[session.Key()]
		return bound && session.State == monitor.Running
	})
}

// The actions on a task from a note.
type (
	// OpenNote opens the note that holds a session's task.
	OpenNote struct{ Session monitor.Key }
	// Archive marks a session's task as done, and ends its chat.
	Archive struct{ Session monitor.Key }
)

func (OpenNote) action() {}
func (Archive) action()  {}
