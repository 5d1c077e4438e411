package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"agentik/chat/acp"
	"agentik/internal/plain"
	"agentik/internal/wallclock"
	"agentik/monitor"
)

// Outcome is nil unless the last turn failed or was cancelled.
func (c Chat) Outcome() error {
	switch c.Status {
	case Failed:
		return errors.New(plain.Text(c.Failure))
	case Cancelled:
		return errors.New("the turn was cancelled")
	default:
		return nil
	}
}

var errCancelled = errors.New("the agent cancelled the turn")

// judge returns nil only for a turn that really completed.
func (r *run) judge(t *turn, reason acp.StopReason, sent time.Time) error {
	c := r.chat
	c.engine.mu.Lock()
	faulted, reply := t.faulted, plain.Line(c.transcript.reply(), lineLength)
	c.engine.mu.Unlock()
	switch {
	case reason == acp.Cancelled:
		return errCancelled
	case faulted:
		return &acp.Error{Message: cmp.Or(reply, "an error ended the turn")}
	case reason == acp.Refusal:
		return errors.New("refused to go on")
	case reason == acp.MaxTokens:
		return errors.New("stopped at the model's limit of tokens")
	case reason == acp.MaxTurnRequests:
		return errors.New("stopped at its limit of steps for one turn")
	case reason != acp.EndTurn:
		return fmt.Errorf("stopped for a reason that Agentik does not know: %q", reason)
	case r.profile.hidesFailures:
		return r.journalledFailure(t.ctx, sent)
	}
	return nil
}

func (r *run) journalledFailure(ctx context.Context, since time.Time) error {
	key := r.key
	key.Harness = r.profile.harness
	session, err := r.chat.engine.monitor(nil).Locate(ctx, key)
	if err == nil && session.LastTurn == monitor.TurnFailed && wallclock.Since(session.LastActivity, since.Add(-time.Second), time.Now()) {
		return &acp.Error{Message: cmp.Or(session.Failure, "an error ended the turn")}
	}
	return nil
}

// ownError is a whole sentence. Any other error of a run says what its agent did.
type ownError struct{ error }

func (e ownError) Unwrap() error { return e.error }

func (r *run) explain(err error) string {
	name := r.chat.harness.Name()
	refusal, refused := errors.AsType[*acp.Error](err)
	switch own, isOwn := errors.AsType[ownError](err); {
	case isOwn:
		return own.Error()
	case refused && refusal.NeedsLogin():
		return fmt.Sprintf("%s needs a login: sign in with its own command line, then send again (%s)", name, refusal.Message)
	case refused && err.Error() == refusal.Message:
		return name + ": " + refusal.Message
	default:
		return name + " " + err.Error()
	}
}
