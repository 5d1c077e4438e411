// Package foreground runs one turn of a chat for the command line.
package foreground

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"agentik/chat"
	"agentik/internal/plain"
	"agentik/internal/wake"
	"agentik/monitor"
)

// Turn says where a turn is shown.
type Turn struct {
	Reply    io.Writer // gets the agent's text as it comes, and nothing else
	Messages io.Writer
	Runtime  string // the folder of the running Agentik's socket
	// Observe, if set, sees the engine's state at each change.
	Observe func(chat.State)
}

// Run starts a chat in an engine that does not run yet, and returns when its turn and its agent have
// ended. The error is nil only if the turn completed. Ending ctx cancels the turn.
func (t Turn) Run(ctx context.Context, engine *chat.Engine, start chat.Start) error {
	id, err := engine.Start(start)
	if err != nil {
		return err
	}
	var workers sync.WaitGroup
	running, stop := context.WithCancel(context.Background())
	showing, hide := context.WithCancel(context.Background())
	changed := make(chan struct{}, 1)
	workers.Go(func() {
		defer hide()
		if err := engine.Run(running); err != nil {
			fmt.Fprintln(t.Messages, "agentik: chat state was not saved:", err)
		}
	})
	workers.Go(func() { engine.ShowIn(showing, t.Runtime, id, changed) })
	defer workers.Wait()
	defer stop()
	defer context.AfterFunc(ctx, func() { engine.Cancel(id) })()

	out := printer{Turn: t, next: chat.Began}
	for {
		state := engine.State()
		if t.Observe != nil {
			t.Observe(state)
		}
		current, _ := state.Chat(id)
		if err := out.follow(engine, current); err != nil {
			return err
		}
		if !current.Status.Busy() {
			return out.conclude(current)
		}
		wake.Send(changed)
		<-engine.Changed()
	}
}

type printer struct {
	Turn
	next     monitor.Cursor // the last message seen, which may grow
	printed  int            // how much of it has been dealt with
	newlines int            // that end what is out
	wrote    bool
	hint     string
}

func (p *printer) follow(engine *chat.Engine, current chat.Chat) error {
	if current.Hint != p.hint && current.Hint != "" {
		fmt.Fprintln(p.Messages, "agentik:", current.Hint)
	}
	p.hint = current.Hint
	for more := true; more; {
		page, err := engine.Transcript(context.Background(), current.ID, monitor.PageRequest{Direction: monitor.From, Cursor: p.next})
		if err != nil {
			return err
		}
		latest, _ := engine.State().Chat(current.ID)
		for _, message := range page.Messages {
			if err := p.print(message, latest); err != nil {
				return fmt.Errorf("write the reply: %w", err)
			}
		}
		more = page.HasNewer
	}
	return nil
}

func (p *printer) print(message monitor.Message, latest chat.Chat) error {
	if message.ID.At != p.next {
		p.next, p.printed = message.ID.At, 0
	}
	fresh := message.Text[p.printed:]
	begins := p.printed == 0 && !message.Continues
	p.printed = len(message.Text)
	isOutcome := message.Text == plain.Text(latest.Failure) || latest.Status == chat.Cancelled
	switch {
	case fresh == "":
	case message.Role == monitor.RoleNotice && !isOutcome:
		fmt.Fprintln(p.Messages, "agentik:", fresh)
	case message.Role == monitor.RoleAssistant && begins:
		return errors.Join(p.endWith(2), p.write(fresh))
	case message.Role == monitor.RoleAssistant:
		return p.write(fresh)
	}
	return nil
}

func (p *printer) write(text string) error {
	if trimmed := strings.TrimRight(text, "\n"); trimmed != "" {
		p.newlines, p.wrote = len(text)-len(trimmed), true
	} else {
		p.newlines += len(text)
	}
	_, err := io.WriteString(p.Reply, text)
	return err
}

func (p *printer) endWith(newlines int) error {
	if !p.wrote || p.newlines >= newlines {
		return nil
	}
	return p.write(strings.Repeat("\n", newlines-p.newlines))
}

func (p *printer) conclude(ended chat.Chat) error {
	err := p.endWith(1)
	if ended.Key.ID != "" && (ended.Status == chat.Idle || p.wrote) {
		fmt.Fprintln(p.Messages, "session", plain.Visible(ended.Key.ID))
	}
	return cmp.Or(ended.Outcome(), err)
}
