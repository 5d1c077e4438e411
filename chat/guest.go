package chat

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"agentik/internal/control"
	"agentik/internal/wake"
	"agentik/monitor"
)

// showMethod shows the row of a chat that runs in another process, for as long as the call is open.
// A later call for the same chat replaces it.
var showMethod = control.Method[showArgs, control.None]{Name: "chat-show"}

type showArgs struct {
	Chat ChatID `json:"chat"`
	Row  row    `json:"row"`
}

const maxGuests = 256

// Register lets `agentik chat` show its turn among this engine's rows.
func (e *Engine) Register(server *control.Server) {
	showMethod.Handle(server, func(ctx context.Context, peer control.Peer, args showArgs, send func(control.None) error) error {
		shown := &args.Row
		shown.guest, shown.Session.Host = true, ""
		if shown.Session.State.Live() { // its terminal is the one to focus
			shown.Session.PID, shown.Session.Ownership = peer.PID, monitor.Proven
		}
		if err := e.admit(args.Chat, shown); err != nil {
			return err
		}
		defer e.dismiss(args.Chat, shown)
		if err := send(control.None{}); err != nil {
			return err
		}
		<-ctx.Done()
		return nil
	})
}

func (e *Engine) admit(id ChatID, shown *row) error {
	defer e.change()()
	if e.guests[id] == nil && len(e.guests) >= maxGuests {
		maps.DeleteFunc(e.guests, func(_ ChatID, old *row) bool { return !old.Session.State.Live() })
	}
	if e.guests[id] == nil && len(e.guests) >= maxGuests {
		return fmt.Errorf("the limit of %d chats on the command line is reached", maxGuests)
	}
	e.guests[id] = shown
	return nil
}

// dismiss leaves a guest's outcome, unless a later call has replaced its row.
func (e *Engine) dismiss(id ChatID, shown *row) {
	defer e.change()()
	if e.guests[id] != shown {
		return
	}
	shown.Session.End("`agentik chat` has ended")
	shown.Session.Ended, shown.Session.Question = time.Now(), monitor.Question{}
	shown.Session = shown.Session.Inferred()
	time.AfterFunc(monitor.RecentFor, func() {
		defer e.change()()
		delete(e.guests, id)
	})
}

// guestRows returns the guests that count: a live one for each session, or else the latest.
func (e *Engine) guestRows(own []row) []row {
	guests := slices.SortedFunc(maps.Values(e.guests), func(a, b *row) int {
		return cmp.Or(monitor.ByAge(&a.Session, &b.Session), cmp.Compare(a.Session.ID, b.Session.ID))
	})
	var rows []row
	for _, guest := range guests {
		outranks := func(other row) bool {
			return other.Session.Key() == guest.Session.Key() && monitor.ByAge(&other.Session, &guest.Session) <= 0
		}
		if !e.config.excluded.Covers(guest.Session.Cwd) && !slices.ContainsFunc(own, outranks) && !slices.ContainsFunc(rows, outranks) {
			rows = append(rows, *guest)
		}
	}
	return rows
}

// ShowIn keeps a chat's row in the Agentik that listens in dir, whenever one does. After ctx has
// ended it sends the row once more, and returns. changed must yield a value after each change.
func (e *Engine) ShowIn(ctx context.Context, dir string, id ChatID, changed <-chan struct{}) {
	const pause, patience = 100 * time.Millisecond, time.Second
	hangUp := func() {}
	for last := false; !last; {
		last = ctx.Err() != nil
		call, cancel := context.WithCancel(context.Background())
		shown := make(chan struct{}, 1)
		args := e.showArgs(id)
		go func() {
			defer wake.Send(shown)
			// Without a running Agentik there is nothing to show it in.
			_ = showMethod.Stream(call, dir, args, func(control.None) error {
				wake.Send(shown)
				return nil
			})
		}()
		select {
		case <-shown:
		case <-time.After(patience):
		}
		hangUp()
		hangUp = cancel
		select {
		case <-ctx.Done():
		case <-time.After(pause):
			select {
			case <-ctx.Done():
			case <-changed:
			}
		}
	}
	hangUp()
}

func (e *Engine) showArgs(id ChatID) showArgs {
	e.mu.Lock()
	defer e.mu.Unlock()
	args := showArgs{Chat: id}
	if c := e.find(id); c != nil {
		args.Row = row{Session: c.snapshot().Row, Agent: c.processes}
	}
	return args
}
