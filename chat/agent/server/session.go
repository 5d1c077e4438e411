package server

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/tidwall/gjson"

	"agentik/chat/agent"
	"agentik/chat/agent/host"
)

type session struct {
	*host.Session
	server  *server
	id      string
	choices []string
	damage  string // reported with the first turn

	busy   atomic.Bool
	turn   sync.WaitGroup
	cancel context.CancelFunc

	messages int // numbers the messages, so that a client can tell one from the next
}

func (s *session) options() []object {
	current := s.Model().Choice
	if !slices.Contains(s.choices, current) {
		s.choices = append(s.choices, current)
	}
	var choices []object
	for _, choice := range s.choices {
		choices = append(choices, object{"value": choice, "name": choice})
	}
	return []object{{"id": "model", "name": "Model", "category": "model", "type": "select", "currentValue": current, "options": choices}}
}

func (s *session) prompt(request json.RawMessage, blocks []content) error {
	message, err := messageOf(blocks)
	if err != nil {
		return sdk.NewInvalidParams(err.Error())
	}
	ctx, cancel := context.WithCancel(s.server.life)
	s.cancel = cancel
	s.busy.Store(true)
	s.turn.Add(1)
	s.server.turns.Go(func() {
		defer s.turn.Done()
		defer cancel()
		reason, err := s.run(ctx, message)
		s.busy.Store(false)
		s.server.reply(request, object{"stopReason": reason}, err)
	})
	return errLater
}

func (s *session) run(ctx context.Context, message agent.Message) (sdk.StopReason, error) {
	if s.damage != "" {
		s.notice(s.damage)
		s.damage = ""
	}
	var last agent.Message
	var err error
	if compacts(message) {
		err = s.Compact(ctx)
	} else {
		last, err = s.Prompt(ctx, message)
	}
	s.messages++
	switch {
	case ctx.Err() != nil:
		return sdk.StopReasonCancelled, nil
	case errors.Is(err, agent.ErrTooManySteps):
		return sdk.StopReasonMaxTurnRequests, nil
	case last.StopReason == agent.TooLong:
		return sdk.StopReasonMaxTokens, err
	default:
		return sdk.StopReasonEndTurn, err
	}
}

func (s *session) approve(ctx context.Context, request agent.Request) (bool, error) {
	call := describe(request.Call)
	if call["title"] = request.Title; request.Subagent != "" {
		call["title"] = "Subagent " + request.Subagent + ": " + request.Title
	}
	// Clients show these above the title, so a link's name or a stray argument must not stand in for what will happen.
	switch change := request.Change; {
	case change != nil:
		call["rawInput"] = object{"path": change.Path}
		call["content"] = []object{diffOf(*change)}
	case request.Path != "":
		call["rawInput"] = object{"path": request.Path}
	case request.URL != "":
		call["rawInput"] = object{"url": request.URL}
	default:
		call["rawInput"] = object{"command": request.Command}
	}
	answer, err := s.server.call(ctx, "session/request_permission", object{
		"sessionId": s.id, "toolCall": call,
		"options": []object{
			{"optionId": "allow", "name": "Allow", "kind": "allow_once"},
			{"optionId": "reject", "name": "Reject", "kind": "reject_once"},
		},
	})
	if _, refused := errors.AsType[*sdk.RequestError](err); refused {
		return false, agent.ErrNobodyToAsk
	}
	outcome := gjson.GetBytes(answer, "outcome")
	return outcome.Get("outcome").Str == "selected" && outcome.Get("optionId").Str == "allow", err
}
