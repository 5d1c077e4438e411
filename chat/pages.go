package chat

import (
	"cmp"
	"context"
	"slices"

	"agentik/monitor"
)

const maxPage = 1000

// history is the part of a session's journal that lies before the messages held.
type history struct {
	key      monitor.Key
	before   monitor.Cursor
	revision uint64
}

// Transcript reads a page of a chat as Monitor.Transcript does. Only pages of the history from
// before the chat began touch the disk. Page.Next lies before a message that is still streaming.
func (e *Engine) Transcript(ctx context.Context, id ChatID, request monitor.PageRequest) (monitor.Page, error) {
	request.Limit = min(cmp.Or(max(request.Limit, 0), monitor.DefaultPageSize), maxPage)
	e.mu.Lock()
	defer e.mu.Unlock()
	c := e.find(id)
	if c == nil {
		return monitor.Page{}, ErrNoChat
	}
	t := &c.transcript
	if older := t.history; older != nil && request.Direction == monitor.Before && request.Cursor <= t.first() {
		e.mu.Unlock()
		wanted := monitor.PageRequest{Direction: monitor.Before, Cursor: older.before, Limit: request.Limit}
		page, err := e.monitor(nil).Transcript(ctx, older.key, wanted)
		e.mu.Lock()
		switch {
		case err != nil:
			return monitor.Page{}, err
		case t.history != older: // another reader was first
		case page.Revision != older.revision:
			t.history = nil
		default:
			t.prependPage(older.key, page)
		}
	}
	return t.page(request), nil
}

// readHistory takes the end of a session's history from a chat that holds it, or from its journal.
// It reports whether the chat now has it.
func (c *conversation) readHistory(ctx context.Context, source monitor.Key) bool {
	e := c.engine
	e.mu.Lock()
	held := c.transcript.revision > 0 || c.start.Resume == "" && c.key == source
	e.mu.Unlock()
	if held {
		return true
	}
	page, err := e.monitor(nil).Transcript(ctx, source, monitor.PageRequest{})
	defer e.change()()
	if err == nil {
		c.transcript.prependPage(source, page)
		c.transcript.restart()
		return true
	}
	i := slices.IndexFunc(e.chats, func(other *conversation) bool { return other != c && other.key == source })
	if i >= 0 {
		c.transcript.prepend(e.chats[i].transcript.own)
		c.transcript.earlier = append(c.transcript.earlier, e.chats[i].transcript.earlier...)
		c.transcript.restart()
	}
	return i >= 0
}

// adopt makes a replay the history.
func (t *transcript) adopt(replay *transcript) {
	replay.settle()
	t.prepend(replay.own)
	t.restart()
}

// restart tells readers that there is more before what they took for the start.
func (t *transcript) restart() {
	t.revision++
	t.version++
}

func (t *transcript) prependPage(key monitor.Key, page monitor.Page) {
	t.prepend(page.Messages)
	if t.history = nil; page.HasOlder {
		t.history = &history{key, page.Start, page.Revision}
	}
}

func (t *transcript) prepend(messages []monitor.Message) {
	for _, message := range slices.Backward(messages) {
		if message.Tool.Status == monitor.ToolRunning {
			message.Tool.Status = monitor.ToolUnknown
		}
		t.earlier = append(t.earlier, message)
	}
}

func (t *transcript) first() monitor.Cursor { return Began - monitor.Cursor(len(t.earlier)) }

func (t *transcript) page(request monitor.PageRequest) monitor.Page {
	first, last, limit := t.first(), Began+monitor.Cursor(len(t.own)), monitor.Cursor(request.Limit)
	cursor := min(max(request.Cursor, first), last)
	start, end := max(first, last-limit), last
	switch request.Direction {
	case monitor.Before:
		start, end = max(first, cursor-limit), cursor
	case monitor.From:
		start, end = cursor, min(last, cursor+limit)
	}
	page := monitor.Page{Start: start, Next: end, HasOlder: start > first || t.history != nil, HasNewer: end < last, Revision: t.revision}
	for at := start; at < end; at++ {
		var message monitor.Message
		if at < Began {
			message = t.earlier[Began-1-at]
		} else {
			message = t.own[at-Began]
		}
		message.ID = monitor.MessageID{At: at}
		page.Messages = append(page.Messages, message)
		if !page.HasNewer && (message.Tool.Status == monitor.ToolRunning || at == last-1 && t.streaming != nil) {
			page.Next = min(page.Next, at)
		}
	}
	return page
}
