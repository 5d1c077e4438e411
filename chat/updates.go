package chat

import (
	"fmt"
	"time"

	"agentik/chat/acp"
	"agentik/monitor"
)

// MaxTurnSize is how much of one turn, or of one replayed history, is kept. More fails the turn.
const MaxTurnSize = 64 << 20

// Update implements acp.Client.
func (r *run) Update(update acp.Update) error {
	c, now := r.chat, time.Now()
	defer c.engine.change()()
	into := &c.transcript
	if r.replay != nil {
		into = r.replay
	}
	c.lastActivity, r.lastHeard = now, now
	switch update.Kind {
	case acp.UserChunk:
		if r.replay != nil { // otherwise it is an echo of the prompt
			into.stream(monitor.RoleUser, update, now)
		}
	case acp.ReplyChunk:
		into.stream(monitor.RoleAssistant, update, now)
	case acp.ThoughtChunk:
		into.stream(monitor.RoleThinking, update, now)
	case acp.ToolChanged:
		into.tool(update.Tool, now)
		if r.profile.subagentsCannotAsk && r.replay == nil && update.Tool.StartsSubagent() {
			r.subagents[update.Tool.ID] = true
		}
		if update.Tool.Ended() {
			delete(r.subagents, update.Tool.ID)
		}
	case acp.PlanChanged:
		c.plan = nil
		for _, entry := range update.Plan {
			c.plan = append(c.plan, PlanItem{entry.Text, PlanStatus(entry.Status)})
		}
	case acp.ContextChanged:
		c.context = monitor.Context{Used: update.Used, Size: update.Size}
	case acp.TitleChanged:
		c.title = update.Text
	case acp.ModeChanged:
		c.settings.Mode.Current = update.Text
	case acp.SettingsChanged:
		c.settings = c.settings.With(update.Settings)
	case acp.TurnFaulted:
		if c.turn != nil && c.turn.delivered {
			c.turn.faulted = true
		}
	}
	if into.turnSize > MaxTurnSize {
		return fmt.Errorf("sent more than the limit of %d MiB in one turn", MaxTurnSize>>20)
	}
	return nil
}

// Notice implements acp.Client.
func (r *run) Notice(text string) {
	defer r.chat.engine.change()()
	r.chat.transcript.notice(text, time.Now())
}
