package foreground

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/term"

	"agentik/chat/inbox"
	"agentik/internal/control"
	"agentik/internal/plain"
)

// Asker puts a request to the Agentik that listens in runtime. With none, it asks on the terminal
// that input is; with no terminal either, it refuses. Piped input never answers.
func Asker(runtime string, input *os.File, messages io.Writer) inbox.Asker {
	turnToAsk := make(chan struct{}, 1)
	return func(ctx context.Context, request inbox.Request) (inbox.Answer, error) {
		title := plain.Line(request.Question().Text+" "+request.Question().Detail, 200)
		if _, err := control.Sessions.Call(ctx, runtime, control.SessionsArgs{}); err == nil {
			fmt.Fprintf(messages, "agentik: waiting for your answer in the panel: %s\n", title)
		}
		answer, err := inbox.Remote(runtime)(ctx, request)
		if !errors.Is(err, control.ErrNotRunning) && !errors.Is(err, control.ErrLost) {
			return answer, err
		}
		if !term.IsTerminal(int(input.Fd())) {
			fmt.Fprintf(messages, "agentik: refused, since there is no running Agentik and no terminal to ask: %s\n", title)
			return refusal(request), nil
		}
		select {
		case turnToAsk <- struct{}{}:
			defer func() { <-turnToAsk }()
			return askOnTerminal(ctx, input, request)
		case <-ctx.Done():
			return inbox.Answer{}, ctx.Err()
		}
	}
}

// refusal never picks a lasting rejection, which the user did not choose either.
func refusal(request inbox.Request) inbox.Answer {
	if i := slices.IndexFunc(request.Options, func(o inbox.Option) bool { return o.Kind == inbox.RejectOnce }); i >= 0 {
		return inbox.Answer{Action: inbox.Choose, Option: request.Options[i].ID}
	}
	if request.IsForm() {
		return inbox.Answer{Action: inbox.Decline}
	}
	return inbox.Answer{Action: inbox.Cancel}
}
