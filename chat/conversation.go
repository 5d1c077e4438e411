package chat

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentik/chat/acp"
	"agentik/internal/plain"
	"agentik/internal/wake"
	"agentik/monitor"
)

// conversation is the engine's side of a Chat. Engine.mu guards all but the first group of fields.
type conversation struct {
	engine  *Engine
	id      ChatID
	harness monitor.Harness
	cwd     string
	start   Start
	life    context.Context
	close   context.CancelFunc
	wake    chan struct{}

	key      monitor.Key
	status   Status // never Blocked: requests says that
	failure  string
	turn     *turn // nil between turns
	lastTurn monitor.Turn
	queue    []Message
	requests []*openRequest
	// established means that the session is known to be stored, so that it can be found again.
	established bool

	wishes   wishes
	settings acp.Settings
	can      acp.Capabilities
	plan     []PlanItem
	context  monitor.Context
	title    string
	prompt   string
	hint     string

	transcript transcript
	processes  []int
	warm       bool
	faded      bool // it ended too long ago to have a row
	removed    bool

	started, turnStarted, lastActivity, ended time.Time
}

// turn is one message on its way through the agent. An empty message only opens the session.
type turn struct {
	message   Message
	ctx       context.Context
	cancel    context.CancelFunc
	delivered bool
	faulted   bool
}

func newConversation(e *Engine, start Start) *conversation {
	c := &conversation{
		engine: e, id: ChatID("chat-" + strings.ToLower(rand.Text()[:12])),
		harness: start.Harness, cwd: filepath.Clean(start.Cwd), start: start,
		wake: make(chan struct{}, 1), started: time.Now(),
		wishes:      wishes{model: start.Model, effort: start.Effort},
		established: start.Resume != "" || start.Fork != "",
	}
	c.start.Message = Message{}
	c.life, c.close = context.WithCancel(e.life)
	if start.Resume != "" {
		c.key = monitor.Key{Harness: start.Harness, ID: start.Resume}
	}
	if preferred := e.store.known.Harnesses[start.Harness]; !c.established {
		c.wishes.usualModel, c.wishes.usualEffort = preferred.DefaultModel, preferred.DefaultEffort
	}
	return c
}

func (c *conversation) begin(message Message) {
	now := time.Now()
	c.turn = &turn{message: message}
	c.turn.ctx, c.turn.cancel = context.WithCancel(c.life)
	c.status, c.failure, c.faded, c.turnStarted, c.lastActivity = Starting, "", false, now, now
	if c.warm {
		c.status = Running
	}
	if !message.Empty() {
		c.lastTurn, c.prompt = monitor.TurnOpen, plain.Line(message.Text, lineLength)
		c.transcript.prompt(message, now)
	}
	wake.Send(c.wake)
}

// finish ends the turn. Whatever the user wrote and the agent did not take up goes back into the draft.
func (c *conversation) finish(status Status, failure string) {
	ended, now := c.turn, time.Now()
	ended.cancel()
	c.turn, c.status, c.failure, c.hint, c.lastActivity = nil, status, failure, "", now
	c.transcript.settle()
	c.withdrawRequests(status != Idle)
	if !c.warm {
		c.ended = now
	}
	switch status {
	case Failed:
		c.lastTurn = monitor.TurnFailed
		c.transcript.notice(failure, now)
	case Cancelled:
		c.lastTurn = monitor.TurnCancelled
		c.transcript.notice("Interrupted", now)
	default:
		if ended.delivered {
			c.lastTurn, c.established = monitor.TurnCompleted, true
		}
	}
	if (status == Failed || status == Cancelled && !ended.delivered) && c.start.BeforePrompt == nil {
		c.queue = slices.Insert(slices.Clone(c.queue), 0, ended.message)
	}
	if status == Failed || !ended.delivered && status == Cancelled || !c.engine.config.enabled || c.life.Err() != nil {
		c.returnQueue()
	}
	if len(c.queue) > 0 {
		next := c.queue[0]
		c.queue = c.queue[1:]
		c.begin(next)
	}
	c.engine.draftsChanged()
}

func (c *conversation) cancel() {
	if c.turn != nil {
		c.turn.cancel()
	}
	c.withdrawRequests(true)
	c.returnQueue()
}
