// Package relay reads harnesses' databases in a child process. SQLite is a fifth of a program's size,
// and this way the pill holds it only while an agent that has a database is at work.
package relay

import (
	"context"
	"errors"
	"os/exec"
	"sync"
	"time"

	"agentik/monitor/database"
)

// keepFor is how long an idle child waits for the next read. An agent at work writes more often.
const keepFor = 5 * time.Second

// Engine starts a child for each database that is open at once, and keeps one between reads.
type Engine struct {
	command func() (*exec.Cmd, error)

	mutex  sync.Mutex // guards the fields below
	idle   *child
	expiry *time.Timer
}

// New returns an engine whose children are made by command, and run Serve.
func New(command func() (*exec.Cmd, error)) *Engine { return &Engine{command: command} }

// Open implements database.Engine.
func (e *Engine) Open(ctx context.Context, path string) (database.Conn, error) {
	if kept := e.swapIdle(nil); kept != nil {
		// It may have been killed while it waited.
		if opened, err := e.openIn(ctx, kept, path); !errors.Is(err, errEnded) {
			return opened, err
		}
	}
	cmd, err := e.command()
	if err != nil {
		return nil, err
	}
	started, err := start(cmd)
	if err != nil {
		return nil, err
	}
	return e.openIn(ctx, started, path)
}

func (e *Engine) openIn(ctx context.Context, reader *child, path string) (database.Conn, error) {
	opened := &conn{engine: e, child: reader, ctx: ctx, detach: context.AfterFunc(ctx, reader.end)}
	if _, err := opened.ask(request{Open: path}); err != nil {
		opened.Close()
		return nil, err
	}
	return opened, nil
}

// swapIdle returns the child that waited, and lets next wait in its place. Either may be nil.
func (e *Engine) swapIdle(next *child) *child {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	previous := e.idle
	if previous != nil {
		e.expiry.Stop()
	}
	if e.idle = next; next != nil {
		e.expiry = time.AfterFunc(keepFor, func() { e.keep(nil) })
	}
	return previous
}

// keep lets next wait, and ends the child that did. Either may be nil.
func (e *Engine) keep(next *child) {
	if previous := e.swapIdle(next); previous != nil {
		previous.end()
	}
}

type conn struct {
	engine *Engine
	child  *child
	ctx    context.Context
	detach func() bool // false if ctx has ended the child
}

func (c *conn) ask(asked request) ([]database.Row, error) {
	rows, err := c.child.ask(asked)
	if c.ctx.Err() != nil {
		return nil, c.ctx.Err()
	}
	return rows, err
}

func (c *conn) Query(query string, arguments ...any) ([]database.Row, error) {
	return c.ask(request{Query: query, Arguments: arguments})
}

func (c *conn) Close() {
	_, err := c.ask(request{Close: true})
	if c.detach() && err == nil {
		c.engine.keep(c.child)
	} else {
		c.child.end()
	}
}
