// Package desktest runs a desk on a real socket, with the test in the user's place.
package desktest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"agentik/chat/desk"
	"agentik/chat/inbox"
	"agentik/internal/control"
	"agentik/internal/proc"
	"agentik/monitor"
)

// Rig is a desk, its inbox and a client of it.
type Rig struct {
	*desk.Desk
	Inbox  *inbox.Inbox
	Client desk.Client
	LogDir string

	t *testing.T
}

// Start serves a desk until the test ends.
func Start(t *testing.T) *Rig {
	dir, err := os.MkdirTemp("", "desk") // short, for the sake of the socket's path
	if err != nil {
		t.Fatal(err)
	}
	server, err := control.Listen(dir)
	if err != nil {
		t.Fatal(err)
	}
	r := &Rig{Inbox: inbox.New(), Client: desk.Client{Dir: dir}, LogDir: filepath.Join(dir, "log"), t: t}
	r.Desk = desk.New(desk.Options{Inbox: r.Inbox, Processes: proc.System{}, LogDir: r.LogDir, OnError: func(err error) { t.Error(err) }})
	r.Register(server)
	r.Observe(monitor.Snapshot{}, time.Now())
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { server.Serve(ctx) })
	t.Cleanup(func() {
		stop()
		serving.Wait()
		server.Close()
		os.RemoveAll(dir)
	})
	return r
}

// Pending waits until exactly so many requests are.
func (r *Rig) Pending(count int) []inbox.Request {
	r.t.Helper()
	for deadline := time.After(20 * time.Second); ; {
		if pending := r.Inbox.Pending(); len(pending) == count {
			return pending
		}
		select {
		case <-r.Inbox.Changed():
		case <-deadline:
			r.t.Fatalf("%d requests are pending, not %d", len(r.Inbox.Pending()), count)
		}
	}
}

// Answer answers the one pending request, and returns it.
func (r *Rig) Answer(answer inbox.Answer) inbox.Request {
	r.t.Helper()
	request := r.Pending(1)[0]
	if err := r.Inbox.Answer(request.ID, answer); err != nil {
		r.t.Fatal(err)
	}
	return request
}

// Choose is Answer with an option.
func (r *Rig) Choose(option string) inbox.Request {
	r.t.Helper()
	return r.Answer(inbox.Answer{Action: inbox.Choose, Option: option})
}
