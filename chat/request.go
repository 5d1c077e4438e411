package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentik/chat/inbox"
	"agentik/monitor"
)

type openRequest struct {
	question     monitor.Question
	outlivesTurn bool
	withdraw     context.CancelFunc
}

// Ask implements acp.Client.
func (r *run) Ask(ctx context.Context, request inbox.Request, outlivesTurn bool) (inbox.Answer, error) {
	c, e := r.chat, r.chat.engine
	ctx, withdraw := context.WithCancel(ctx)
	defer withdraw()
	defer context.AfterFunc(c.life, withdraw)()
	open := &openRequest{request.Question(), outlivesTurn, withdraw}

	done := e.change()
	if c.turn != nil && c.turn.ctx.Err() != nil || c.status == Cancelled {
		done()
		return inbox.Answer{}, context.Canceled
	}
	request.Run, request.Session, request.From = r.id, c.rowKey(), inbox.Origin{Name: c.harness.Name(), Cwd: c.cwd}
	c.requests, c.lastActivity = append(c.requests, open), time.Now()
	done()

	answer, err := e.options.Ask(ctx, request)

	defer e.change()()
	c.requests = slices.DeleteFunc(c.requests, func(other *openRequest) bool { return other == open })
	c.lastActivity = time.Now()
	if err != nil && ctx.Err() == nil {
		c.transcript.notice(fmt.Sprintf("“%s” got no answer, since %v.", open.question.Text, err), c.lastActivity)
	}
	return answer, errors.Join(err, ctx.Err())
}

// withdrawRequests makes each open request end as cancelled.
func (c *conversation) withdrawRequests(all bool) {
	c.requests = slices.DeleteFunc(c.requests, func(open *openRequest) bool {
		if all || !open.outlivesTurn {
			open.withdraw()
			return true
		}
		return false
	})
}
