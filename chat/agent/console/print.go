// Package console runs the built-in agent for a script, or at a prompt in a terminal.
// An agent's text reaches either without its control characters.
package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"agentik/chat/agent"
	"agentik/chat/agent/host"
	"agentik/internal/plain"
)

// Print runs one turn, with the reply on out and all else on log. There is nobody to ask.
func Print(ctx context.Context, h *host.Host, how host.Opening, prompt string, out, log io.Writer) error {
	midLine := false
	endLine := func() {
		if midLine {
			fmt.Fprintln(out)
		}
		midLine = false
	}
	how.OnEvent = func(event agent.Event) {
		switch event := event.(type) {
		case agent.TextDelta:
			fmt.Fprint(out, plain.Text(event.Text))
			midLine = !strings.HasSuffix(event.Text, "\n")
		case agent.Replied:
			endLine()
		}
		if note := noteOf(event); note != "" {
			fmt.Fprintln(log, note)
		}
	}
	session, err := h.Open(how)
	if err != nil {
		return err
	}
	if damage := session.Damage(); damage != "" {
		fmt.Fprintln(log, damage)
	}
	last, err := session.Prompt(ctx, agent.Say(prompt))
	endLine()
	return errors.Join(outcome(last, err), session.Close())
}

func outcome(last agent.Message, err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return errors.New("cancelled")
	case err == nil && last.StopReason == agent.TooLong:
		return errors.New("the reply stopped at the model's limit of tokens")
	default:
		return err
	}
}

// noteOf is one line on an event that is not part of the reply, or nothing.
func noteOf(event agent.Event) string {
	const width = 200
	switch event := event.(type) {
	case agent.ToolStarted:
		return plain.Line("· "+event.Call.Name+" "+event.Call.Subject(), width)
	case agent.ToolEnded:
		if output := strings.TrimSpace(event.Result.Output); event.Result.Failed {
			return "  " + plain.Line(output[strings.LastIndexByte(output, '\n')+1:], width)
		}
	case agent.Retrying:
		return event.Notice()
	case agent.Compacted:
		return event.Notice()
	case agent.Delegated:
		if note := noteOf(event.Event); note != "" {
			return plain.Line(event.Subagent, width) + " " + note
		}
	}
	return ""
}
