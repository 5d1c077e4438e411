package chat

import (
	"cmp"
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

// open gets the session, with its earlier messages from its journal or else from the agent's replay.
func (r *run) open(ctx context.Context, can acp.Capabilities, established bool) error {
	c, e := r.chat, r.chat.engine
	source := monitor.Key{Harness: c.harness, ID: cmp.Or(r.key.ID, c.start.Fork)}
	needsReplay := source.ID != "" && !c.readHistory(ctx, source)
	how, err := r.opening(can, source, needsReplay)
	var settings acp.Settings
	if err == nil {
		settings, err = r.openAs(ctx, how, source.ID)
	}
	_, forbidden := errors.AsType[ownError](err)
	if err != nil && !forbidden && source.ID != "" && !established && ctx.Err() == nil && !r.agent.Broken() {
		r.Notice("The agent kept nothing of the session, so this is a new one.")
		how = acp.New
		settings, err = r.openAs(ctx, how, "")
	}
	if err != nil {
		return err
	}
	r.noteProcesses()
	defer e.change()()
	if needsReplay {
		c.transcript.adopt(r.replay)
	}
	if draft, written := e.store.drafts[c.rowKey()]; written && c.key != r.key {
		delete(e.store.drafts, c.rowKey())
		e.returnToDraft(r.key, draft)
	}
	c.key, c.can, c.settings, r.replay = r.key, can, settings, nil
	if how == acp.New || how == acp.Fork {
		began := ownSession{c.harness, r.key.ID, c.cwd}
		e.remember(func(known *knowledge) { known.began(began) })
	}
	return nil
}

func (r *run) opening(can acp.Capabilities, source monitor.Key, needsReplay bool) (acp.Opening, error) {
	e := r.chat.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	forking := r.key.ID == ""
	switch {
	case source.ID == "":
		return acp.New, nil
	case r.profile.ownSessionsOnly && !beganAsChat(e.store.known.Sessions, source):
		return "", errors.New("continues a terminal's session only in a terminal")
	case forking && can.Fork:
		return acp.Fork, nil
	case forking:
		return "", errors.New("cannot fork a session")
	case can.Load && (needsReplay || !can.Resume || r.profile.loadsAnything):
		return acp.Load, nil
	case can.Resume:
		return acp.Resume, nil
	default:
		return "", errors.New("cannot resume a session")
	}
}

func (r *run) openAs(ctx context.Context, how acp.Opening, id string) (acp.Settings, error) {
	steps := time.Duration(4) // a long history takes its time
	if how == acp.New {
		steps = 1
	}
	if how == acp.Load || how == acp.Resume {
		// The agent took seconds to start, and a terminal may have come since.
		if err := r.checkUnowned(ctx); err != nil {
			return acp.Settings{}, err
		}
	}
	ctx, cancel := r.deadline(ctx, steps)
	defer cancel()
	id, settings, err := r.agent.Open(ctx, how, r.chat.cwd, id)
	switch {
	case errors.Is(err, errSilent):
		return settings, fmt.Errorf("%w%s", err, r.agent.LastWords())
	case err != nil:
		return settings, err
	case how == acp.Load && r.profile.loadsAnything && !settings.Offered():
		return settings, errors.New("could not restore the session")
	case id == r.key.ID:
		return settings, nil
	}
	r.key = monitor.Key{Harness: r.chat.harness, ID: id}
	return settings, r.takeLock()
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
