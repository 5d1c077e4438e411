package server

import (
	"context"
	"encoding/json"
	"strings"

	"agentik/chat/agent"
)

func compacts(message agent.Message) bool {
	return len(message.Content) == 1 && strings.EqualFold(strings.TrimSpace(message.Text()), "/compact")
}

func (s *session) steering(ctx context.Context, delivery agent.Delivery) []agent.Message {
	return s.fetchQueued(ctx, object{"sessionId": s.id, "all": delivery == agent.AllAtOnce})
}

func (s *session) followUps(ctx context.Context) []agent.Message {
	return s.fetchQueued(ctx, object{"sessionId": s.id, "all": true, "followUps": true})
}

// fetchQueued takes from the client's queue, where a message can be taken back until this moment.
// It waits out a cancellation, since what the client has handed over must be recorded.
func (s *session) fetchQueued(ctx context.Context, which object) (messages []agent.Message) {
	answer, err := s.server.call(s.server.life, "_agentik/steering", which)
	var queued struct{ Prompts [][]content }
	if err != nil || json.Unmarshal(answer, &queued) != nil {
		return nil
	}
	for _, blocks := range queued.Prompts {
		message, err := messageOf(blocks)
		if err == nil && compacts(message) {
			err = s.Compact(ctx) // the turn stands between two calls of the model
		} else if err == nil {
			messages = append(messages, message)
		}
		if err != nil {
			s.notice("A queued message had no effect: " + err.Error())
		}
	}
	return messages
}
