package panel

import (
	"fmt"
	"slices"
	"strings"

	"agentik/internal/plain"
	"agentik/monitor"
)

// joined lists the parts that are not empty.
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// figures are a session's todo progress, tokens and context fill, as far as each is known.
func figures(session *monitor.Session) string {
	var todos, tokens, fill string
	if session.Todos.Total > 0 {
		todos = fmt.Sprintf("%d/%d", session.Todos.Done, session.Todos.Total)
	}
	if total := session.Tokens.Total(); total > 0 {
		tokens = plain.Abbreviated(total)
	}
	if window := session.Context; window.Size > 0 {
		fill = fmt.Sprintf("%d%%", 100*window.Used/window.Size)
	}
	return joined(todos, tokens, fill)
}
