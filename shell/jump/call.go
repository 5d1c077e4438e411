package jump

import (
	"errors"
	"fmt"

	"agentik/compositor/terminal"
	"agentik/internal/control"
	"agentik/monitor"
	"agentik/shell/state"
)

// RequestFor turns the arguments of `agentik focus` into a request.
func RequestFor(args control.FocusArgs, model *state.Model, round *state.Round) (Request, error) {
	if args.Next {
		return Request{Sessions: round.Queue(model), Switch: args.Switch}, nil
	}
	session, err := model.Snapshot().Find(args.ID)
	if errors.Is(err, monitor.ErrNoSession) {
		err = fmt.Errorf("%w; if there was one, it has exited", err)
	}
	return Request{Sessions: []monitor.Session{Owner(model.Snapshot(), session)}, Switch: args.Switch}, err
}

// Reply puts the outcome of Focus in the form that `agentik focus` prints.
func Reply(result Result, err error) control.FocusReply {
	if err != nil {
		return control.FocusReply{Failure: err.Error(), CanSwitch: errors.Is(err, terminal.ErrOtherSession)}
	}
	return control.FocusReply{Notes: result.Notes()}
}
