package chat

import (
	"context"
	"slices"
	"time"

	"agentik/chat/acp"
)

// Dequeue implements acp.Client. A message stays in the queue until the agent comes for it,
// so it can be taken back until then, and begins the next turn if this one ends first.
func (r *run) Dequeue(ctx context.Context, wanted acp.Wanted) (prompts [][]acp.Content) {
	for len(prompts) == 0 || wanted.All {
		message, found := r.chat.nextQueued(wanted)
		if !found {
			break
		}
		content, err := r.content(ctx, message)
		done := r.chat.engine.change()
		if err == nil {
			prompts = append(prompts, content)
			r.chat.transcript.prompt(message, time.Now())
		} else {
			r.chat.transcript.notice(r.explain(err), time.Now())
			r.chat.engine.returnToDraft(r.chat.rowKey(), message)
		}
		done()
	}
	return prompts
}

func (c *conversation) nextQueued(wanted acp.Wanted) (Message, bool) {
	defer c.engine.change()()
	i := slices.IndexFunc(c.queue, func(message Message) bool { return message.Steers || wanted.FollowUps })
	if i < 0 || c.turn == nil || !c.engine.config.enabled {
		return Message{}, false
	}
	message := c.queue[i]
	c.queue = slices.Concat(c.queue[:i], c.queue[i+1:])
	c.engine.draftsChanged()
	return message, true
}
