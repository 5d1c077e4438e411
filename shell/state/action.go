package state

import (
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
)

// Action is something that the user asked for. Views return actions, and the shell carries them out.
type Action interface{ action() }

// The actions.
type (
	// ClickPill opens or closes the panel, on the attention queue if the pill is expanded.
	ClickPill struct{}
	// ClosePanel closes the panel.
	ClosePanel struct{}
	// Pin keeps a session on the pill. The zero key unpins.
	Pin struct{ Session monitor.Key }
	// See marks a session as looked at.
	See struct{ Session monitor.Key }
	// ToggleGroup folds or unfolds a project.
	ToggleGroup struct{ Group GroupID }
	// ToggleSubagents shows or hides a session's subagents.
	ToggleSubagents struct{ Session monitor.Key }
	// Copy puts text on the clipboard.
	Copy struct{ Text string }
	// OpenProject shows a local session's folder in the file manager.
	OpenProject struct{ Session monitor.Session }
	// OpenLink opens a web address in the browser.
	OpenLink struct{ URL string }
	// ChangeSetting edits the settings file.
	ChangeSetting struct{ Change settings.Change }
	// LoadPage reads more of a transcript.
	LoadPage struct {
		Transcript *Transcript
		Request    monitor.PageRequest
	}
)

func (ClickPill) action()       {}
func (ClosePanel) action()      {}
func (Pin) action()             {}
func (See) action()             {}
func (ToggleGroup) action()     {}
func (ToggleSubagents) action() {}
func (Copy) action()            {}
func (OpenProject) action()     {}
func (OpenLink) action()        {}
func (ChangeSetting) action()   {}
func (LoadPage) action()        {}

// Apply carries out the actions that change nothing but the model, and returns the notifications to withdraw.
func (m *Model) Apply(action Action, now time.Time) []Notification {
	switch action := action.(type) {
	case Pin:
		m.Pin(action.Session)
	case See:
		return m.See(action.Session, now)
	case ToggleGroup:
		m.ToggleGroup(action.Group)
	case ToggleSubagents:
		m.ToggleSubagents(action.Session)
	}
	return nil
}
