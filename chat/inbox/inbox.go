// Package inbox holds what the user is asked, from any source, until the user answers or the
// source goes away. Each request gets at most one answer, and only Inbox.Answer gives it.
package inbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"agentik/internal/wake"
)

// A request beyond these limits is refused. None that is pending is ever pushed out.
const (
	MaxPending = 1024
	MaxPerRun  = 64
	MaxTitle   = 4096    // bytes
	MaxSize    = 2 << 20 // bytes of text in one request
	MaxHeld    = 64 << 20
	MaxOptions = 100
	MaxFields  = 100
)

var (
	// ErrRefused means that a request was never shown to the user.
	ErrRefused = errors.New("the request was refused")
	// ErrGone means that an answer came second, or after its source had gone.
	ErrGone = errors.New("the request was already answered or withdrawn")
	// ErrInvalid means that an answer does not fit its request, which stays pending.
	ErrInvalid = errors.New("invalid answer")
)

// Asker puts a request to the user and waits. Ending ctx withdraws the request.
type Asker func(ctx context.Context, request Request) (Answer, error)

// Inbox is the store of pending requests. Its methods are safe for concurrent use.
type Inbox struct {
	// OnEnd, if set before the first request, hears how each one ended, before its source does.
	OnEnd func(Request, Answer, error)

	changed chan struct{}

	mu      sync.Mutex // guards the rest
	pending []Request  // replaced, never changed, since callers hold it
	waiters map[ID]waiter
	held    int
}

type waiter struct {
	source context.Context
	answer chan Answer
	size   int
}

// New returns an empty inbox.
func New() *Inbox {
	return &Inbox{changed: make(chan struct{}, 1), waiters: map[ID]waiter{}}
}

// Changed has one receiver, and yields a value after Pending has changed once or more.
func (in *Inbox) Changed() <-chan struct{} { return in.changed }

// Pending returns the open requests, oldest first. The slice must not be changed.
func (in *Inbox) Pending() []Request {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.pending
}

// Ask is the Asker of this inbox. It gives the request its ID and Time.
func (in *Inbox) Ask(ctx context.Context, request Request) (Answer, error) {
	_, wait, err := in.Post(ctx, request)
	if err != nil {
		return Answer{}, err
	}
	return wait()
}

// Post is the first half of Ask: it returns the request as it is now pending. Call wait exactly once.
func (in *Inbox) Post(ctx context.Context, request Request) (posted Request, wait func() (Answer, error), err error) {
	if ctx.Err() != nil {
		return Request{}, nil, context.Cause(ctx)
	}
	request.ID, request.Time = ID(rand.Text()), time.Now()
	answered := make(chan Answer, 1)
	size, err := request.size()
	if err == nil {
		err = in.add(request, waiter{ctx, answered, size})
	}
	if err != nil {
		return Request{}, nil, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return request, func() (Answer, error) {
		answer, err := in.await(ctx, request.ID, answered)
		if in.OnEnd != nil {
			in.OnEnd(request, answer, err)
		}
		return answer, err
	}, nil
}

func (in *Inbox) await(ctx context.Context, id ID, answered <-chan Answer) (Answer, error) {
	select {
	case answer := <-answered:
		return answer, nil
	case <-ctx.Done():
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if _, open := in.waiters[id]; !open {
		return <-answered, nil // Answer came first and reported success
	}
	in.remove(id)
	return Answer{}, context.Cause(ctx)
}

// Answer hands the user's answer to the source. Call it only for what the user did.
func (in *Inbox) Answer(id ID, answer Answer) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	waiting, open := in.waiters[id]
	if !open || waiting.source.Err() != nil {
		return ErrGone
	}
	if err := in.pending[in.index(id)].Check(answer); err != nil {
		return err
	}
	in.remove(id)
	waiting.answer <- answer
	return nil
}

func (in *Inbox) add(request Request, waiting waiter) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	sameRun := 0
	for i := range in.pending {
		if request.Run != "" && in.pending[i].Run == request.Run {
			sameRun++
		}
	}
	switch {
	case len(in.pending) >= MaxPending:
		return fmt.Errorf("the limit of %d pending requests is reached", MaxPending)
	case sameRun >= MaxPerRun:
		return fmt.Errorf("the limit of %d pending requests from one agent is reached", MaxPerRun)
	case in.held+waiting.size > MaxHeld:
		return fmt.Errorf("pending requests hold the limit of %d MiB", MaxHeld>>20)
	}
	in.pending = append(slices.Clip(in.pending), request)
	in.waiters[request.ID] = waiting
	in.held += waiting.size
	in.signal()
	return nil
}

func (in *Inbox) remove(id ID) {
	i := in.index(id)
	in.pending = slices.Concat(in.pending[:i], in.pending[i+1:])
	in.held -= in.waiters[id].size
	delete(in.waiters, id)
	in.signal()
}

func (in *Inbox) index(id ID) int {
	return slices.IndexFunc(in.pending, func(r Request) bool { return r.ID == id })
}

func (in *Inbox) signal() { wake.Send(in.changed) }
