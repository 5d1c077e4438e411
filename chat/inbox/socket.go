package inbox

import (
	"context"

	"agentik/internal/control"
)

// askMethod only asks. No method answers, so no other process can.
var askMethod = control.Method[Request, Answer]{Name: "ask"}

// Register lets other processes put requests into the inbox. One whose sender goes is withdrawn.
func (in *Inbox) Register(server *control.Server) {
	askMethod.Handle(server, func(ctx context.Context, peer control.Peer, request Request, send func(Answer) error) error {
		request.From.PID = peer.PID
		answer, err := in.Ask(ctx, request)
		if err != nil {
			return err
		}
		return send(answer)
	})
}

// Remote asks through the Agentik that listens in dir. With none, the error is control.ErrNotRunning.
func Remote(dir string) Asker {
	return func(ctx context.Context, request Request) (Answer, error) {
		var answer Answer
		err := askMethod.Stream(ctx, dir, request, func(reply Answer) error {
			answer = reply
			return nil
		})
		if err == nil {
			err = request.Check(answer)
		}
		if err != nil {
			return Answer{}, err
		}
		return answer, nil
	}
}
