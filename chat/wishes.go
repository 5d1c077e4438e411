package chat

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"agentik/chat/acp"
	"agentik/internal/wake"
)

// wishes are the settings that have yet to reach the agent. One that the user asked for must be
// met; a usual one, from a default or an earlier run, may have ceased to exist.
type wishes struct{ model, effort, usualModel, usualEffort string }

func (c *conversation) want(more wishes) {
	c.wishes.model, c.wishes.effort = cmp.Or(more.model, c.wishes.model), cmp.Or(more.effort, c.wishes.effort)
	wake.Send(c.wake)
}

func (c *conversation) choose(what string, setting acp.Setting, value string, wish *string) (err error) {
	if c.warm {
		if value, err = resolve(what, setting, value); err != nil {
			return fmt.Errorf("%s %w", c.harness.Name(), err)
		}
	}
	*wish = value
	wake.Send(c.wake)
	return nil
}

// resolve finds a choice by its id or name. Some agents accept any name, and fail only later.
func resolve(what string, setting acp.Setting, value string) (string, error) {
	const listed = 12
	if setting.Has(value) {
		return value, nil
	}
	var ids []string
	for _, choice := range setting.Choices {
		if strings.EqualFold(choice.Name, value) || strings.EqualFold(choice.ID, value) {
			return choice.ID, nil
		}
		ids = append(ids, choice.ID)
	}
	if len(ids) == 0 {
		return "", fmt.Errorf("offers no choice of %s", what)
	}
	if len(ids) > listed {
		ids = append(ids[:listed], fmt.Sprintf("and %d more", len(ids)-listed))
	}
	return "", fmt.Errorf("has no %s %q: it offers %s", what, value, strings.Join(ids, ", "))
}

func picker(setting acp.Setting, wish string) Picker {
	return Picker{Current: cmp.Or(wish, setting.Current), Choices: choicesOf(setting)}
}

func choicesOf(setting acp.Setting) []Choice {
	var choices []Choice
	for _, choice := range setting.Choices {
		choices = append(choices, Choice(choice))
	}
	return choices
}

// grantWishes sets the model, then the effort, whose choices depend on it.
func (r *run) grantWishes(ctx context.Context) error {
	c := r.chat
	c.engine.mu.Lock()
	wanted := c.wishes
	c.engine.mu.Unlock()
	if wanted == (wishes{}) {
		return nil
	}
	err := r.grant(ctx, "model", &c.settings.Model, wanted.model, wanted.usualModel)
	if err == nil {
		err = r.grant(ctx, "effort", &c.settings.Effort, wanted.effort, wanted.usualEffort)
	}
	defer c.engine.change()()
	if c.wishes == wanted && ctx.Err() == nil {
		c.wishes = wishes{}
	}
	c.rememberHarness()
	return err
}

func (r *run) grant(ctx context.Context, what string, setting *acp.Setting, asked, usual string) error {
	offered := r.read(setting)
	if asked == "" && (usual == "" || usual == offered.Current) {
		return nil
	}
	value, err := resolve(what, offered, cmp.Or(asked, usual))
	switch {
	case err != nil && asked == "":
		r.Notice(fmt.Sprintf("%s %v.", r.chat.harness.Name(), err))
		return nil
	case err != nil || value == offered.Current:
		return err
	}
	return r.set(ctx, what, setting, offered, value)
}

func (r *run) read(setting *acp.Setting) acp.Setting {
	r.chat.engine.mu.Lock()
	defer r.chat.engine.mu.Unlock()
	return *setting
}

// set changes a setting by way of how, and checks that the change took.
func (r *run) set(ctx context.Context, what string, setting *acp.Setting, how acp.Setting, value string) error {
	ctx, cancel := r.deadline(ctx, 1)
	defer cancel()
	report, err := r.agent.Set(ctx, how, value)
	if err != nil {
		return fmt.Errorf("could not set the %s %q: %w", what, value, err)
	}
	defer r.chat.engine.change()()
	setting.Current = value
	if r.chat.settings = r.chat.settings.With(report); setting.Offered() && setting.Current != value {
		return fmt.Errorf("kept the %s %q in place of %q", what, setting.Current, value)
	}
	return nil
}
