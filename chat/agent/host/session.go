package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"agentik/chat/agent"
	"agentik/chat/agent/journal"
	"agentik/chat/agent/tools"
	"agentik/internal/plain"
	"agentik/internal/settings"
)

// Opening says which session to open. With neither Resume nor Fork it is new.
type Opening struct {
	Cwd          string // a resumed session keeps its own
	Resume, Fork string
	Model        string // empty means the session's last, else the default

	OnEvent  func(agent.Event)
	Approve  func(context.Context, agent.Request) (bool, error)
	Steering func(context.Context, agent.Delivery) []agent.Message
	// FollowUps empties a queue that is kept elsewhere. It is called only if the settings deliver all at once.
	FollowUps func(context.Context) []agent.Message
	Replay    func(agent.Message) // is given the earlier messages
}

// Session is an agent with its journal.
type Session struct {
	*agent.Agent
	Journal *journal.Journal

	host     *Host
	briefing briefing
	user     agent.Config // how events and requests reach the user
	memory   agent.Memory
}

// Open returns a session, which must be closed.
func (h *Host) Open(how Opening) (_ *Session, err error) {
	s := &Session{host: h, user: agent.Config{OnEvent: how.OnEvent}}
	switch {
	case how.Resume != "":
		s.Journal, err = h.Shelf.Open(how.Resume)
	case how.Fork != "":
		s.Journal, err = h.Shelf.Fork(how.Fork, how.Cwd)
	default:
		if _, err = h.model(how.Model); err == nil {
			s.Journal, err = h.Shelf.Create(how.Cwd)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := s.start(how); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Session) start(how Opening) error {
	redact := s.host.keys.redact
	s.Journal.Redact, s.briefing = redact, brief(s.Journal.Cwd)
	if how.Approve != nil {
		s.user.Approve = func(ctx context.Context, request agent.Request) (bool, error) {
			defer s.Journal.Asking(request.Call.Name, plain.Line(redact(request.Call.Subject()), 300))()
			return how.Approve(ctx, request)
		}
	}
	config, err := s.configure(role)
	if err != nil {
		return err
	}
	config.Store, config.OnEvent, config.Approve = s.Journal, s.user.OnEvent, s.user.Approve
	config.Hooks.Steering = how.Steering
	if how.FollowUps != nil && config.FollowUps == agent.AllAtOnce {
		config.Hooks.AtStop = func(ctx context.Context, _ agent.Message) []agent.Message { return how.FollowUps(ctx) }
	}
	if s.Agent, err = agent.New(config); err != nil {
		return err
	}
	// The session's last model may be out of reach by now.
	if s.Choose(cmp.Or(how.Model, s.RecordedModel())) != nil {
		if err := s.Choose(how.Model); err != nil {
			return err
		}
	}
	defer s.Journal.Forget()
	if how.Replay == nil {
		return nil
	}
	entries, err := s.Journal.Load()
	for _, entry := range agent.Branch(entries) {
		if entry.Message != nil {
			how.Replay(*entry.Message)
		}
	}
	return err
}

// configure returns what the agent and its subagents have in common.
func (s *Session) configure(instructions string) (agent.Config, error) {
	workspace, err := tools.NewWorkspace(s.Journal.Cwd)
	if err != nil {
		return agent.Config{}, err
	}
	keys := s.host.keys
	workspace.Env, workspace.Readable, workspace.Redact = keys.environment(), s.briefing.skills, keys.redact
	return agent.Config{
		Instructions: instructions + "\n\n" + s.briefing.text,
		Tools:        append(workspace.Tools(), s.teamTools()...),
		Steering:     delivery(s.host.settings.Steering),
		FollowUps:    delivery(s.host.settings.FollowUps),
		Hooks: agent.Hooks{AfterTool: func(_ context.Context, _ agent.Block, result agent.Result) agent.Result {
			result.Output = keys.redact(result.Output)
			return result
		}},
	}, nil
}

func delivery(setting settings.Delivery) agent.Delivery {
	if setting == settings.DeliverAll {
		return agent.AllAtOnce
	}
	return agent.OneAtATime
}

// Choose sets the model of the next turn.
func (s *Session) Choose(choice string) error {
	model, err := s.host.model(choice)
	if err == nil {
		s.SetModel(model)
	}
	return err
}

// Damage is a sentence on what could not be read of the journal, or nothing.
func (s *Session) Damage() string {
	if s.Journal.Damaged == 0 {
		return ""
	}
	return fmt.Sprintf("Torn or damaged lines in the journal were passed over: %d. The rest of the session is whole.", s.Journal.Damaged)
}

// Close releases the journal.
func (s *Session) Close() error { return s.Journal.Close() }
