package shell

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"agentik/chat"
	"agentik/chat/notes"
	"agentik/internal/control"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/state"
)

func (a *app) startNotes(server *control.Server) {
	a.keeper = notes.NewKeeper(filepath.Join(a.StateDir, "notes"))
	a.keeper.Configure(a.model.Settings())
	notes.Delegate.Handle(server, a.serveDelegate)
	history := func(ctx context.Context, harness monitor.Harness, since time.Time, ids ...string) []monitor.Session {
		var journals *monitor.Monitor
		if a.wait(ctx, func() { journals = a.sessions.monitor }) != nil {
			return nil
		}
		defer a.display.Post(a.releaseMemorySoon)
		return journals.ScanSince(ctx, harness, since, ids...)
	}
	a.spawn(func(ctx context.Context) {
		a.keeper.Run(ctx, history, func(tasks map[monitor.Key]notes.Task, err error) {
			a.post(ctx, func() {
				a.model.SetTasks(tasks)
				a.setProblem(state.ConcernNotes, err)
				a.redraw()
			})
		})
	})
}

// serveDelegate starts a turn that goes on if the caller leaves.
func (a *app) serveDelegate(ctx context.Context, _ control.Peer, asked notes.Delegation, send func(notes.Progress) error) error {
	var defaults settings.Notes
	if err := a.wait(ctx, func() { defaults = a.model.Settings().Notes }); err != nil {
		return err
	}
	start, err := a.keeper.Prepare(asked, defaults)
	if err != nil {
		return err
	}
	bind, bound := start.BeforePrompt, make(chan struct{})
	start.BeforePrompt = func(session monitor.Key) error {
		err := bind(session)
		if err == nil {
			close(bound)
		}
		return err
	}
	engine := a.chats.engine
	id, err := engine.Start(start)
	if err != nil {
		return err
	}
	isBound := func() bool {
		select {
		case <-bound:
			return true
		default:
			return false
		}
	}
	held, err := a.awaitChat(ctx, id, isBound)
	if err != nil {
		return err
	}
	if !isBound() {
		engine.Close(id)
		return held.Outcome()
	}
	if err := send(notes.Progress{Session: held.Key.ID}); err != nil || !asked.Wait {
		return err
	}
	if held, err = a.awaitChat(ctx, id, func() bool { return false }); err != nil {
		return err
	}
	return errors.Join(send(notes.Progress{Reply: a.lastReply(ctx, id)}), held.Outcome(), a.syncNotes(ctx))
}

// awaitChat returns when a chat's turn has ended, or enough reports true.
func (a *app) awaitChat(ctx context.Context, id chat.ChatID, enough func() bool) (chat.Chat, error) {
	var seen *monitor.Snapshot
	for {
		held, found := a.chats.engine.State().Chat(id)
		if !found {
			return held, errors.New("the chat was ended")
		}
		if !held.Status.Busy() || enough() {
			return held, nil
		}
		var err error
		if seen, err = a.sessions.shown.next(ctx, seen); err != nil {
			return held, err
		}
	}
}

func (a *app) lastReply(ctx context.Context, id chat.ChatID) (reply string) {
	page, _ := a.chats.engine.Transcript(ctx, id, monitor.PageRequest{}) // it is in memory
	for _, message := range page.Messages {
		if message.Role == monitor.RoleAssistant && message.Continues {
			reply += message.Text
		} else if message.Role == monitor.RoleAssistant {
			reply = message.Text
		}
	}
	return reply
}

// syncNotes returns once the notes say what is so now.
func (a *app) syncNotes(ctx context.Context) error {
	var snapshot monitor.Snapshot
	err := a.wait(ctx, func() {
		a.observe()
		snapshot = notes.Named(*a.model.Chats(), a.model.Snapshot())
	})
	if err == nil {
		_ = a.keeper.Sync(snapshot, time.Now()) // it may be about another note, and the panel shows it
	}
	return err
}

func (a *app) openNote(session monitor.Key) error {
	task, bound := a.model.TaskOf(session)
	if !bound {
		return errors.New("the session is no longer bound to a task")
	}
	return a.openOutside(task.Note)
}

func (a *app) archive(session monitor.Key) {
	a.keeper.Archive(session)
	if held, isChat := a.model.Chats().ChatOf(session); isChat {
		a.chats.engine.Close(held.ID)
	}
}
