package panel

import (
	"slices"

	"agentik/monitor"
	"agentik/shell/markdown"
	"agentik/shell/markdown/gfm"
	"agentik/shell/state"
)

// Prepare parses a page. It can take long, so it belongs on the goroutine that read the page.
func Prepare(page monitor.Page, err error) state.LoadedPage {
	loaded := state.LoadedPage{Page: page, Err: err}
	loaded.Page.Messages = nil
	for _, message := range page.Messages {
		entry := state.Entry{Message: message}
		switch message.Role {
		case monitor.RoleAssistant, monitor.RoleThinking:
			entry.Blocks = gfm.Parse(message.Text)
		case monitor.RoleTool:
			entry.Blocks = slices.Concat(markdown.Code(message.Tool.Input), markdown.Code(message.Tool.Result))
		default:
			entry.Blocks = markdown.Plain(message.Text)
		}
		loaded.Entries = append(loaded.Entries, entry)
	}
	return loaded
}
