package shell

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"agentik/chat"
	"agentik/chat/desk"
	"agentik/chat/inbox"
	"agentik/internal/control"
	"agentik/monitor"
	"agentik/shell/state"
)

// coalesceFor bounds how often a streaming agent can make the model change: twice in a frame.
const coalesceFor = 8 * time.Millisecond

type chats struct {
	engine *chat.Engine
	inbox  *inbox.Inbox
	desk   *desk.Desk
}

func (a *app) startChats(server *control.Server) {
	requests := inbox.New()
	engine := chat.New(chat.Options{Dir: filepath.Join(a.StateDir, "chat"), Ask: requests.Ask})
	engine.Configure(*a.model.Settings(), a.MonitorOptions(*a.model.Settings()))
	engine.Register(server)
	requests.Register(server)
	a.chats, a.model.Drafts = chats{engine: engine, inbox: requests}, engine
	a.startDesk(server)
	a.spawn(func(ctx context.Context) {
		if err := engine.Run(ctx); err != nil {
			a.log(err)
		}
	})
	a.spawn(a.followChats)
}

func (a *app) followChats(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-a.chats.engine.Changed():
		case <-a.chats.inbox.Changed():
		case <-a.chats.desk.Changed():
		}
		_ = a.wait(ctx, func() { // if ctx has ended, the next round sees that
			if a.model.Loaded() {
				a.observe()
			}
		})
		time.Sleep(coalesceFor)
	}
}

func (a *app) actInChat(action state.ChatAction, from *window) error {
	engine := a.chats.engine
	switch action := action.(type) {
	case state.PrepareChat:
		engine.Prepare()
	case state.StartChat:
		return a.startChat(action.Start, from)
	case state.Send:
		held, _ := a.model.Chats().Chat(action.Chat)
		return a.keepingDraft(held.DraftKey(), action.Message, func() error { return engine.Send(action.Chat, action.Message) })
	case state.TakeBack:
		if message, queued := engine.TakeBack(action.Chat); queued {
			held, _ := a.model.Chats().Chat(action.Chat)
			engine.SetDraft(held.DraftKey(), message.Join(engine.Draft(held.DraftKey())))
		}
	case state.CancelTurn:
		engine.Cancel(action.Chat)
	case state.EndChat:
		engine.Close(action.Chat)
		a.releaseMemorySoon()
	case state.SetModel:
		return engine.SetModel(action.Chat, action.Model)
	case state.SetEffort:
		return engine.SetEffort(action.Chat, action.Effort)
	case state.SetChatPreferences:
		engine.SetPreferences(action.Harness, action.Preferences)
	case state.AttachFiles:
		a.attach(action.Draft, from, chooseFiles)
	case state.AttachScreenshot:
		a.attach(action.Draft, from, a.takeScreenshot)
	case state.LoadRequestLog:
		a.loadRequestLog(action.Log)
	case state.Answer:
		return a.answer(action, from)
	}
	return nil
}

// keepingDraft sends a message that has left the composer. What was typed since stays, and so does the message if it fails.
func (a *app) keepingDraft(key monitor.Key, message chat.Message, send func() error) error {
	engine := a.chats.engine
	since := engine.Draft(key)
	err := send()
	if err != nil {
		since = message.Join(since)
	}
	if !since.Empty() {
		engine.SetDraft(key, since)
	}
	return err
}

func (a *app) startChat(start chat.Start, from *window) error {
	draft := chat.NewChatDraft
	if start.Resume != "" {
		draft = monitor.Key{Harness: start.Harness, ID: start.Resume}
		if a.terminals.opening[draft] {
			return errors.New("it is being opened in a terminal")
		}
	}
	var id chat.ChatID
	err := a.keepingDraft(draft, start.Message, func() (err error) {
		id, err = a.chats.engine.Start(start)
		return err
	})
	if err != nil {
		return err
	}
	a.observe()
	if held, found := a.model.Chats().Chat(id); found {
		from.panel.Open(state.Place{Page: state.PageSession, Session: held.Row.Key()})
	}
	return nil
}

func (a *app) answer(answer state.Answer, from *window) error {
	if err := a.chats.inbox.Answer(answer.Request, answer.Answer); err != nil {
		return err
	}
	a.observe()
	from.panel.Answered()
	return nil
}
