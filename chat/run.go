package chat

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"agentik/chat/acp"
	"agentik/chat/inbox"
	"agentik/internal/paths"
	"agentik/monitor"
)

// run is one life of a chat's agent. It belongs to the goroutine that drives the chat.
type run struct {
	chat    *conversation
	id      inbox.RunID
	profile profile
	command acp.Command
	agent   *acp.Agent
	log     *runLog
	lock    *os.File
	key     monitor.Key

	// Engine.mu guards these.
	replay    *transcript     // takes the updates while the session opens
	subagents map[string]bool // the open calls that run one
	lastHeard time.Time
}

func (r *run) launch(ctx context.Context) error {
	c, e := r.chat, r.chat.engine
	done := e.change()
	c.status, r.replay = Starting, &transcript{}
	table := e.config.tables[string(c.harness)]
	r.key = c.key
	established := c.established
	done()

	env := e.options.Env()
	argv, err := findCommand(c.harness, table, env)
	if err != nil {
		return ownError{err}
	}
	r.id, r.profile = inbox.RunID(rand.Text()), profileFor(c.harness, argv)
	r.command = acp.Command{Argv: slices.Concat(argv, r.profile.askingArgs), Dir: c.cwd, Env: append(slices.Clone(env), "PWD="+c.cwd)}
	if r.profile.environment != nil {
		r.command.Env = append(r.command.Env, r.profile.environment()...)
	}
	if table.Home != "" && r.profile.homeVariable != "" {
		r.command.Env = append(r.command.Env, r.profile.homeVariable+"="+paths.Expand(string(table.Home)))
	}
	if r.profile.asksByRules {
		if err := r.makeOpenCodeAsk(ctx); err != nil {
			return err
		}
	}
	if err := r.claim(ctx); err != nil {
		return err
	}
	r.log = openLog(e.options.Dir, c.harness, r.command.Argv[0])
	if r.agent, err = acp.Launch(r.command, r, r.log); err != nil {
		return err
	}
	r.noteProcesses()
	can, err := r.initialize(ctx)
	if err != nil {
		return err
	}
	if err := r.open(ctx, can, established); err != nil {
		return err
	}
	if err := r.makeItAsk(ctx); err != nil {
		return fmt.Errorf("%w. Nothing was sent", err)
	}
	defer e.change()()
	c.warm, c.status = true, Running
	c.rememberHarness()
	return nil
}

func (r *run) initialize(ctx context.Context) (acp.Capabilities, error) {
	ctx, cancel := r.deadline(ctx, 1)
	defer cancel()
	can, err := r.agent.Initialize(ctx)
	if errors.Is(err, errSilent) {
		err = fmt.Errorf("%w%s", err, r.agent.LastWords())
	}
	r.noteProcesses()
	return can, err
}

var errSilent = errors.New("did not answer")

func (r *run) deadline(ctx context.Context, steps time.Duration) (context.Context, context.CancelFunc) {
	limit := steps * r.chat.engine.options.StartTimeout
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w within %v", errSilent, limit))
}

// noteProcesses follows each answer of the agent's that may have started some.
func (r *run) noteProcesses() {
	processes := r.agent.Processes()
	defer r.chat.engine.change()()
	r.chat.processes, r.lastHeard = processes, time.Now()
}

// stop ends the agent, and only then lets another writer have the session. A nil run is stopped.
func (r *run) stop() {
	if r == nil {
		return
	}
	if r.agent != nil {
		r.agent.Stop()
	}
	r.dropLock()
	r.log.close()
	c := r.chat
	defer c.engine.change()()
	if c.warm {
		c.wishes.usualModel, c.wishes.usualEffort = c.settings.Model.Current, c.settings.Effort.Current
	}
	c.warm, c.ended = false, time.Now()
	c.withdrawRequests(true)
	c.transcript.settle()
}
