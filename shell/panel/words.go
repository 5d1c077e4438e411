package panel

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentik/internal/plain"
	"agentik/monitor"
)

// joined lists the parts that are not empty.
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// figure is a number beside a session's name, and what it means.
type figure struct{ short, meaning string }

// figuresOf lists a session's todo progress, tokens and context fill, as far as each is known.
func figuresOf(session *monitor.Session) (figures []figure) {
	if todos := session.Todos; todos.Total > 0 {
		figures = append(figures, figure{fmt.Sprintf("%d/%d", todos.Done, todos.Total), "todos done"})
	}
	if total := session.Tokens.Total(); total > 0 {
		figures = append(figures, figure{plain.Abbreviated(total), "tokens"})
	}
	if window := session.Context; window.Size > 0 {
		figures = append(figures, figure{fmt.Sprintf("%d%%", 100*window.Used/window.Size), "of the context used"})
	}
	return figures
}

// hoursAndMinutes writes a length of time, and leaves out minutes that are zero.
func hoursAndMinutes(length time.Duration) string {
	switch minutes := int(length / time.Minute); {
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes%60 == 0:
		return fmt.Sprintf("%dh", minutes/60)
	default:
		return fmt.Sprintf("%dh %dm", minutes/60, minutes%60)
	}
}

// roughly writes a length of time that may be days.
func roughly(length time.Duration) string {
	if hours := int(length / time.Hour); hours >= 24 {
		return fmt.Sprintf("%dd %dh", hours/24, hours%24)
	}
	return hoursAndMinutes(length)
}
