package desk

import (
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"agentik/internal/plain"
	"agentik/internal/wallclock"
	"agentik/monitor"
)

// compared is how many characters tell one call's argument from another's. The monitor keeps more.
const compared = 100

// Call is enough of a tool call to find it in its session. Claude Code gives a hook no id for it.
type Call struct {
	Tool      string   `json:"tool"`
	Arguments []string `json:"arguments"`
}

// CallOf describes a call by the start of each argument that is text.
func CallOf(tool string, input gjson.Result) Call {
	call := Call{Tool: tool}
	for _, argument := range input.ForEach {
		if argument.Str != "" {
			call.Arguments = append(call.Arguments, plain.Line(argument.Str, compared))
		}
	}
	return call
}

// endedSince reports whether such a call has ended since a moment, and none like it is still open.
func (c Call) endedSince(ops []monitor.ToolOp, asked, now time.Time) (ended bool) {
	for _, op := range ops {
		if op.Name != c.Tool || !slices.Contains(c.Arguments, plain.Line(op.Input, compared)) {
			continue
		}
		if op.Status == monitor.ToolRunning {
			return false
		}
		ended = ended || wallclock.Since(op.Ended, asked, now)
	}
	return ended
}

// promptClosed reports whether the terminal prompt behind a mirror has gone. Claude Code does not
// tell a hook that the user said Yes, and it may start the hook before it says that it is waiting.
func (d *Desk) promptClosed(held *request, session *monitor.Session, asked, now time.Time) bool {
	switch {
	case session == nil:
		return held.prompted
	case held.call.endedSince(session.Tools, asked, now): // the session may wait at its next prompt by now
		return true
	case d.sessions.blocked[session.Key()]:
		held.prompted = true
		return false
	default:
		return held.prompted || session.State == monitor.Waiting && wallclock.Since(session.LastActivity, asked, now)
	}
}
