package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"agentik/chat/acp"
	"agentik/monitor"
)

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
