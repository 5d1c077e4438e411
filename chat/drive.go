package chat

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"agentik/chat/acp"
	"agentik/monitor"
)

// drive is the one goroutine that starts, prompts and ends a chat's agent.
func (c *conversation) drive() {
	var r *run // nil while the chat is cold
	defer func() { r.stop() }()
	for {
		c.engine.mu.Lock()
		next := c.turn
		c.engine.mu.Unlock()
		switch {
		case next != nil:
			r = c.take(next, r)
		case c.life.Err() != nil:
			return
		case r == nil:
			c.restCold()
		case !r.restWarm():
			r.stop()
			r = nil
		}
	}
}

func (c *conversation) restCold() {
	select {
	case <-c.wake:
	case <-c.life.Done():
	case <-time.After(monitor.RecentFor):
		done := c.engine.change()
		c.faded = c.turn == nil
		done()
		select {
		case <-c.wake:
		case <-c.life.Done():
		}
	}
}

// restWarm waits between turns, and reports whether the agent is still wanted.
func (r *run) restWarm() bool {
	c, e := r.chat, r.chat.engine
	if err := r.grantWishes(c.life); err != nil {
		r.Notice(r.explain(err))
	}
	select {
	case <-c.wake:
	case <-c.life.Done():
	case <-r.agent.Done():
		return false
	case <-time.After(e.options.IdleAfter):
		e.mu.Lock()
		defer e.mu.Unlock()
		// The conversation would end with an agent that cannot resume it.
		irreplaceable := c.established && !c.can.Resume && !c.can.Load
		return irreplaceable || c.turn != nil || len(c.requests) > 0 || time.Since(c.lastActivity) < e.options.IdleAfter
	}
	return true
}

// take runs a turn, and returns the run if its agent can take another.
func (c *conversation) take(t *turn, r *run) *run {
	var err error
	if r != nil && !r.usable(t.ctx) {
		r.stop()
		r = nil
	}
	if r == nil {
		r = &run{chat: c, subagents: map[string]bool{}}
		err = r.launch(t.ctx)
	}
	healthy := err == nil
	if healthy {
		err = r.prompt(t)
		healthy = !errors.Is(err, acp.ErrDeaf) && !r.agent.Broken() && (t.delivered || t.ctx.Err() == nil)
	}
	status, failure := Idle, ""
	switch {
	case t.ctx.Err() != nil, errors.Is(err, errCancelled):
		status = Cancelled
	case err != nil:
		status, failure = Failed, r.explain(err)
	}
	if !healthy {
		r.stop()
		r = nil
	}
	defer c.engine.change()()
	c.finish(status, failure)
	return r
}

func (r *run) prompt(t *turn) error {
	c := r.chat
	if err := r.grantWishes(t.ctx); err != nil || t.message.Empty() {
		return err
	}
	content, err := r.content(t.ctx, t.message)
	if err != nil {
		return err
	}
	if hook := c.start.BeforePrompt; hook != nil {
		if err := hook(c.key); err != nil {
			return ownError{err}
		}
	}
	done := c.engine.change()
	c.start.BeforePrompt = nil
	if !c.engine.config.enabled {
		err = ownError{ErrDisabled}
	}
	if err = cmp.Or(err, t.ctx.Err()); err == nil {
		c.status, t.delivered = Running, true
		clear(r.subagents)
	}
	done()
	if err != nil {
		return err
	}
	sent := time.Now()
	reason, err := r.deliver(t.ctx, content)
	if err != nil {
		return err
	}
	return r.judge(t, reason, sent)
}

func (r *run) deliver(ctx context.Context, content []acp.Content) (acp.StopReason, error) {
	defer r.noteProcesses()
	if r.profile.subagentsCannotAsk {
		var relay sync.WaitGroup
		relaying, stop := context.WithCancel(ctx)
		relay.Go(func() { r.relaySubagents(relaying) })
		defer relay.Wait()
		defer stop()
	}
	return r.agent.Prompt(ctx, content, r.chat.engine.options.CancelGrace)
}
