package desk

import (
	"context"
	"errors"
	"time"

	"agentik/chat/inbox"
	"agentik/internal/control"
)

const (
	acceptWithin = 5 * time.Second
	// A mirror's sender holds up an agent, so it gives up on a silent Agentik sooner, and at any time.
	acceptMirrorWithin = 900 * time.Millisecond
	beatEvery          = time.Second
	beatWithin         = 3 * time.Second
	// expiryGrace lets Agentik call the time-out, so that both ends agree on an answer at the last moment.
	expiryGrace = 500 * time.Millisecond
)

var errSilent = errors.New("the running Agentik does not answer")

// Client reaches the desk of the Agentik whose socket is in Dir.
type Client struct{ Dir string }

// Report sends a status. From an excluded project the error is ErrExcluded.
func (c Client) Report(ctx context.Context, status Status) error {
	reply, err := statusMethod.Call(ctx, c.Dir, status)
	if err == nil && reply.Excluded {
		return ErrExcluded
	}
	return err
}

// Abandon withdraws a request without an answer.
func (c Client) Abandon(ctx context.Context, id inbox.ID) (inbox.Request, error) {
	return abandonMethod.Call(ctx, c.Dir, id)
}

// Ask calls created once the request is pending, and waits for its end. Ending ctx withdraws it.
func (c Client) Ask(ctx context.Context, asking Asking, created func(inbox.ID)) (Outcome, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	patience := acceptWithin
	if asking.Mirror {
		patience = acceptMirrorWithin
	}
	silence := time.AfterFunc(patience, func() { stop(errSilent) })
	defer silence.Stop()
	expiry := time.AfterFunc(acceptWithin+asking.Timeout, func() { stop(Expired) })
	defer expiry.Stop()

	var outcome Outcome
	err := requestMethod.Stream(ctx, c.Dir, asking, func(next progress) error {
		if silence.Stop(); asking.Mirror {
			silence.Reset(beatWithin)
		}
		if next.ID != "" {
			expiry.Reset(asking.Timeout + expiryGrace)
			created(next.ID)
		}
		outcome = next.Outcome
		return nil
	})
	switch {
	case errors.Is(err, Expired):
		return Outcome{Ending: Expired}, nil
	case err != nil:
		return Outcome{}, err
	case outcome.Ending == "":
		return Outcome{}, control.ErrLost
	case outcome.Ending == Answered:
		return outcome, asking.Request.Check(outcome.Answer)
	default:
		return Outcome{Ending: outcome.Ending}, nil
	}
}
