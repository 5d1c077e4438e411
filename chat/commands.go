package chat

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentik/monitor"
)

// MaxQueue is how many messages may wait for a turn to end.
const MaxQueue = 50

// Start begins a chat. An error means that nothing began; later faults show as the chat's Failure,
// with the message back in its draft. Resuming a session that a chat holds returns that chat.
// Like Send, it clears the draft that the message came from.
func (e *Engine) Start(start Start) (ChatID, error) {
	defer e.change()()
	e.load()
	if err := e.checkStart(start); err != nil {
		return "", err
	}
	source := monitor.Key{Harness: start.Harness, ID: cmp.Or(start.Resume, start.Fork)}
	if i := slices.IndexFunc(e.chats, func(c *conversation) bool { return c.key == source }); i >= 0 && start.Resume != "" {
		held := e.chats[i]
		held.want(wishes{model: start.Model, effort: start.Effort})
		if start.Message.Empty() {
			return held.id, nil
		}
		return held.id, e.send(held, start.Message)
	}
	if err := e.makeRoom(); err != nil {
		return "", err
	}
	c := newConversation(e, start)
	e.chats = append(e.chats, c)
	if source.ID == "" {
		source = NewChatDraft
	}
	if start.BeforePrompt == nil { // else the message came from no composer
		e.clearDraft(source, start.Message)
	}
	e.remember(func(known *knowledge) { known.used(c.cwd, start.Harness) })
	c.begin(start.Message)
	e.workers.Go(c.drive)
	return c.id, nil
}

func (e *Engine) checkStart(start Start) error {
	names := harnessNames(e.config.tables)
	info, err := os.Stat(start.Cwd)
	switch {
	case !e.config.enabled:
		return ErrDisabled
	case e.life.Err() != nil:
		return errors.New("the chat engine has stopped")
	case e.config.tables[string(start.Harness)].Disabled():
		return fmt.Errorf("[harness.%s] is switched off in the settings", start.Harness)
	case !slices.Contains(names, start.Harness):
		return fmt.Errorf("there is no harness %q to chat with: choose one of %s", start.Harness, strings.Trim(fmt.Sprint(names), "[]"))
	case start.Resume != "" && start.Fork != "":
		return errors.New("a session is resumed or forked, not both")
	case !filepath.IsAbs(start.Cwd):
		return fmt.Errorf("the project folder %q is not a full path", start.Cwd)
	case err != nil || !info.IsDir():
		return fmt.Errorf("there is no folder %s", start.Cwd)
	case e.config.covers(start.Cwd):
		return fmt.Errorf("%s is among the excluded projects", start.Cwd)
	}
	return start.Message.checkLimits()
}

// covers also follows links, since the agent records the real folder.
func (c config) covers(cwd string) bool {
	real, err := filepath.EvalSymlinks(cwd)
	return c.excluded.Covers(filepath.Clean(cwd)) || err == nil && c.excluded.Covers(real)
}

func (e *Engine) makeRoom() error {
	if len(e.chats) < MaxChats {
		return nil
	}
	i := slices.IndexFunc(e.chats, func(c *conversation) bool { return !c.warm && !c.status.Busy() })
	if i < 0 {
		return fmt.Errorf("the limit of %d open chats is reached: close one", MaxChats)
	}
	e.remove(e.chats[i])
	return nil
}

// Send prompts the agent, or queues the message while a turn runs. It clears the chat's draft.
func (e *Engine) Send(id ChatID, message Message) error {
	return e.with(id, func(c *conversation) error { return e.send(c, message) })
}

func (e *Engine) send(c *conversation, message Message) error {
	switch err := message.checkLimits(); {
	case !e.config.enabled:
		return ErrDisabled
	case err != nil:
		return err
	case message.Empty():
		return errors.New("the message is empty")
	case len(c.queue) >= MaxQueue:
		return fmt.Errorf("the limit of %d queued messages is reached", MaxQueue)
	case c.status.Busy():
		c.queue = append(slices.Clip(c.queue), message)
	default:
		c.begin(message)
	}
	e.clearDraft(c.rowKey(), message)
	return nil
}

// TakeBack removes the last queued message and returns it.
func (e *Engine) TakeBack(id ChatID) (message Message, found bool) {
	_ = e.with(id, func(c *conversation) error {
		if last := len(c.queue) - 1; last >= 0 {
			message, found, c.queue = c.queue[last], true, c.queue[:last]
			e.draftsChanged()
		}
		return nil
	})
	return message, found
}

// Cancel stops the turn, withdraws its requests and moves the queue back into the draft.
func (e *Engine) Cancel(id ChatID) {
	_ = e.with(id, func(c *conversation) error {
		c.cancel()
		return nil
	})
}

// SetModel chooses the model, from the next turn on if one runs.
func (e *Engine) SetModel(id ChatID, model string) error {
	return e.with(id, func(c *conversation) error { return c.choose("model", c.settings.Model, model, &c.wishes.model) })
}

// SetEffort chooses the reasoning effort, as SetModel does the model.
func (e *Engine) SetEffort(id ChatID, effort string) error {
	return e.with(id, func(c *conversation) error { return c.choose("effort", c.settings.Effort, effort, &c.wishes.effort) })
}

// Close cancels a chat, ends its agent and forgets it. Its session and draft stay.
func (e *Engine) Close(id ChatID) {
	_ = e.with(id, func(c *conversation) error {
		e.remove(c)
		return nil
	})
}

func (e *Engine) remove(c *conversation) {
	c.close()
	e.chats = slices.DeleteFunc(e.chats, func(other *conversation) bool { return other == c })
	if c.keepDrafts(e.store.drafts) {
		e.store.draftVersion++
		e.draftsChanged()
	}
	c.removed = true
}

func (e *Engine) with(id ChatID, do func(*conversation) error) error {
	defer e.change()()
	if c := e.find(id); c != nil {
		return do(c)
	}
	return ErrNoChat
}
