// Package desk takes statuses and requests from any script or agent, gives each a row, and logs how
// requests end. It can withdraw a request, and never answers one.
package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"agentik/chat/inbox"
	"agentik/internal/control"
	"agentik/internal/proc"
	"agentik/internal/wake"
	"agentik/monitor"
)

// Options says what a desk works with.
type Options struct {
	Inbox     *inbox.Inbox
	Processes proc.Table
	LogDir    string
	OnError   func(error) // a failure to write the log
}

// Desk is the running Agentik's side. Its methods are safe for concurrent use.
type Desk struct {
	options Options
	log     log
	changed chan struct{}
	loaded  chan struct{} // closed by the first Observe

	mu       sync.Mutex // guards the rest
	excluded monitor.Exclusions
	sessions roster
	requests map[inbox.ID]*request
	reports  map[monitor.Key]*report
	expiry   *time.Timer
}

type request struct {
	origin   origin
	question monitor.Question
	withdraw context.CancelCauseFunc
	mirror   bool
	call     Call
	prompted bool // a mirror's prompt has been seen on its terminal
}

// New returns a desk that logs every request of the inbox, a chat's too.
func New(options Options) *Desk {
	d := &Desk{
		options: options, log: log{dir: options.LogDir},
		changed: make(chan struct{}, 1), loaded: make(chan struct{}),
		requests: map[inbox.ID]*request{}, reports: map[monitor.Key]*report{},
	}
	options.Inbox.OnEnd = d.record
	return d
}

// Register lets other processes reach the desk.
func (d *Desk) Register(server *control.Server) {
	statusMethod.Handle(server, d.serveStatus)
	requestMethod.Handle(server, d.serveRequest)
	abandonMethod.Handle(server, d.serveAbandon)
}

// Changed has one receiver, and yields a value when Observe has news that the inbox does not signal.
func (d *Desk) Changed() <-chan struct{} { return d.changed }

func (d *Desk) signal() { wake.Send(d.changed) }

// Exclude names the projects from which nothing is shown. Their pending requests are withdrawn.
func (d *Desk) Exclude(excluded monitor.Exclusions) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.excluded = excluded
	for _, held := range d.requests {
		if held.origin.within(excluded) {
			held.withdraw(ErrExcluded)
		}
	}
	for key, held := range d.reports {
		if held.origin.within(excluded) {
			delete(d.reports, key)
			d.signal()
		}
	}
}

func (d *Desk) serveRequest(ctx context.Context, peer control.Peer, asking Asking, send func(progress) error) error {
	from, err := trace(d.options.Processes, peer.PID, asking.Sender)
	if err != nil {
		return err
	}
	ctx, withdraw := context.WithCancelCause(ctx)
	defer withdraw(nil)
	id, wait, err := d.post(ctx, asking, &request{origin: from, withdraw: withdraw, mirror: asking.Mirror, call: asking.Call})
	if err != nil {
		return err
	}
	defer time.AfterFunc(asking.Timeout, func() { withdraw(Expired) }).Stop()
	if err := send(progress{ID: id}); err != nil {
		withdraw(err)
	}
	var beats sync.WaitGroup
	if asking.Mirror {
		beats.Go(func() { beat(ctx, send) })
	}
	answer, err := wait()
	withdraw(nil)
	beats.Wait()
	switch ending := endingOf(err); {
	case errors.Is(err, context.Canceled):
		return errors.New("the running Agentik quit before the request was answered")
	case ending == Withdrawn:
		return err
	default:
		return send(progress{Outcome: Outcome{ending, answer}})
	}
}

func beat(ctx context.Context, send func(progress) error) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(beatEvery):
			_ = send(progress{}) // a sender that has gone ends ctx
		}
	}
}

func (d *Desk) post(ctx context.Context, asking Asking, held *request) (inbox.ID, func() (inbox.Answer, error), error) {
	asked, from := asking.Request, held.origin
	asked.Run, asked.Session = "", from.row
	asked.From = inbox.Origin{Name: from.Client, Cwd: from.Cwd, PID: from.pid}
	held.question = asked.Question()
	if !slices.ContainsFunc(asked.Options, func(o inbox.Option) bool { return o.Kind.Allows() }) {
		held.question.Kind = monitor.AsksAnswer
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if from.within(d.excluded) {
		return "", nil, ErrExcluded
	}
	if len(d.requests) >= MaxRequests {
		return "", nil, fmt.Errorf("%w: the limit of %d pending requests is reached", inbox.ErrRefused, MaxRequests)
	}
	posted, wait, err := d.options.Inbox.Post(ctx, asked)
	if err == nil {
		d.requests[posted.ID] = held
	}
	return posted.ID, wait, err
}

// record logs a request that has ended.
func (d *Desk) record(ended inbox.Request, answer inbox.Answer, cause error) {
	d.mu.Lock()
	held, excluded := d.requests[ended.ID], d.excluded.Covers(ended.From.Cwd)
	d.mu.Unlock()
	if held == nil || held.mirror {
		ended.Body = "" // a tool's raw input, which may hold keys
	}
	if !excluded {
		if err := d.log.add(entryOf(ended, answer, endingOf(cause), time.Now())); err != nil {
			d.options.OnError(fmt.Errorf("log a request: %w", err))
		}
	}
	d.mu.Lock()
	delete(d.requests, ended.ID)
	d.mu.Unlock()
	d.signal()
}

func (d *Desk) serveAbandon(_ context.Context, _ control.Peer, id inbox.ID, send func(inbox.Request) error) error {
	d.mu.Lock()
	held, pending := d.requests[id], d.options.Inbox.Pending()
	d.mu.Unlock()
	if i := slices.IndexFunc(pending, func(r inbox.Request) bool { return r.ID == id }); i >= 0 && held != nil {
		held.withdraw(Abandoned)
		return send(pending[i])
	}
	// A script that tidies up after a time-out finds its request already gone, which is what it wants.
	entries, err := d.Log()
	switch i := slices.IndexFunc(entries, func(e Entry) bool { return e.ID == id }); {
	case err != nil:
		return err
	case i < 0:
		return fmt.Errorf("no request has the id %q", id)
	case entries[i].Ending == Answered:
		return fmt.Errorf("request %s was already answered", id)
	default:
		old := entries[i]
		return send(inbox.Request{ID: id, From: old.From, Time: old.Asked, Title: old.Title, Body: old.Body, Command: old.Command})
	}
}

// Log reads the requests that have ended, newest first, without those of excluded projects.
func (d *Desk) Log() ([]Entry, error) {
	d.mu.Lock()
	excluded := d.excluded
	d.mu.Unlock()
	entries, err := d.log.read()
	return slices.DeleteFunc(entries, func(e Entry) bool { return excluded.Covers(e.From.Cwd) }), err
}
