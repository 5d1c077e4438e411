// Package acp runs one agent as a subprocess and speaks protocol 1 of the Agent Client Protocol with it.
// Whatever the agent does, each call ends with a result or with an error that names the cause.
package acp

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"agentik/chat/inbox"
)

// Client is what an agent reports to.
type Client interface {
	// Update is called in order, and the agent waits for it. An error ends the connection.
	Update(Update) error
	// Ask puts a request to the user. Any error is sent as a cancellation.
	Ask(ctx context.Context, request inbox.Request, outlivesTurn bool) (inbox.Answer, error)
	// Notice tells the user of something that the agent did wrong, and that was passed over.
	Notice(text string)
	// Dequeue hands over queued messages in mid-turn.
	Dequeue(context.Context, Wanted) [][]Content
}

// Wanted says which queued messages an agent comes for. The zero value is the first that steers.
type Wanted struct {
	All       bool
	FollowUps bool // also those that wait for the model to finish
}

// Agent is a running agent. Its methods are safe for concurrent use.
type Agent struct {
	process *process
	client  Client
	log     io.Writer
	conn    *sdk.Connection
	tools   toolCalls

	session  atomic.Pointer[string] // nil until the session is named
	requests atomic.Int64           // received since the last prompt
	noise    atomic.Pointer[string] // the latest line that was no message
	calls    callCount

	done  chan struct{}
	cause error // set before done is closed
	stop  sync.Once
}

// Launch starts an agent. log gets its standard error and what goes wrong, never the conversation.
func Launch(command Command, client Client, log io.Writer) (*Agent, error) {
	started, err := start(command, log)
	if err != nil {
		return nil, err
	}
	a := &Agent{process: started, client: client, log: log, done: make(chan struct{})}
	a.calls.returned = make(chan struct{}, 1)
	fromAgent, toSDK := io.Pipe()
	a.conn = sdk.NewConnection(a.serve, started.input, fromAgent)
	a.conn.SetLogger(slog.New(slog.DiscardHandler))
	go func() {
		a.cause = a.read(toSDK)
		fmt.Fprintln(log, "connection ended:", a.cause)
		a.calls.settle()
		close(a.done)
		toSDK.Close()
	}()
	return a, nil
}

// Done is closed when the connection has ended. Stop must still be called.
func (a *Agent) Done() <-chan struct{} { return a.done }

// Broken reports whether no further call can succeed.
func (a *Agent) Broken() bool {
	select {
	case <-a.done:
		return true
	default:
		return a.process.input.broken.Load()
	}
}

// Stop ends the agent and all that it started, gently at first, and waits for that.
func (a *Agent) Stop() {
	a.stop.Do(a.process.end)
	<-a.done
}

// Processes lists the agent's own process, then those below it.
func (a *Agent) Processes() []int { return a.process.tree() }

// LastWords is the latest thing that the agent printed outside the protocol, as the end of a sentence.
func (a *Agent) LastWords() string {
	words := a.process.errors.last()
	if noise := a.noise.Load(); noise != nil {
		words = strings.TrimSpace(*noise + " " + words)
	}
	if words == "" {
		return ""
	}
	return ". It printed: " + words
}
