// Package agent is the loop of a coding agent: it calls a model, runs the tools that the model asks
// for, and stores each step before it takes the next. A tool that needs approval never runs without it.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// Config describes an agent. Only Model is required.
type Config struct {
	Model        Model
	Instructions string
	Tools        []Tool
	Store        Store // nil keeps the conversation in memory alone
	OnEvent      func(Event)
	// Approve asks the user. Without it, whatever needs approval is refused.
	Approve func(context.Context, Request) (bool, error)
	Hooks   Hooks

	Steering, FollowUps Delivery
	Retry               Retry
	MaxSteps            int // calls of the model in one Prompt; zero means 500
}

// Hooks let a program take part in the loop. Each may be nil.
type Hooks struct {
	// Steering supplies steering messages from a queue that is kept elsewhere.
	Steering func(context.Context, Delivery) []Message
	// BeforeTool stops a call by returning an error, which the model is told. It cannot approve one.
	BeforeTool func(ctx context.Context, call Block) error
	// AfterTool may change a result before it is stored or shown.
	AfterTool func(ctx context.Context, call Block, result Result) Result
	// AtStop is called when nothing is left to do. Messages that it returns keep the turn going.
	AtStop func(ctx context.Context, last Message) []Message
}

// ErrTooManySteps ends a turn that has used up Config.MaxSteps.
var ErrTooManySteps = errors.New("the turn reached its limit of steps")

// Agent is one conversation. Only Steer, FollowUp and TakeBack may be called while a turn runs.
type Agent struct {
	config Config
	queue  queue

	leaf          string
	recordedModel Entry
	summary       string  // of all before context
	context       []Entry // the messages that the model is shown
	used          int64   // tokens, as last counted and then estimated
}

// New returns an agent that goes on from whatever its store holds.
func New(config Config) (*Agent, error) {
	a := &Agent{config: config}
	if config.Store == nil {
		return a, nil
	}
	entries, err := config.Store.Load()
	if err != nil {
		return nil, fmt.Errorf("load the session: %w", err)
	}
	for _, entry := range Branch(entries) {
		a.apply(entry)
	}
	return a, nil
}

// Model returns the model that the next turn uses.
func (a *Agent) Model() Model { return a.config.Model }

// SetModel changes the model.
func (a *Agent) SetModel(model Model) { a.config.Model = model }

// RecordedModel is the Choice of the model that the session last used, if any.
func (a *Agent) RecordedModel() string { return a.recordedModel.ModelChoice }

// Prompt runs a turn, with its steering and follow-ups, and returns the model's last message.
// Ending ctx cancels it. However it ends, the session can take another.
func (a *Agent) Prompt(ctx context.Context, prompt Message) (last Message, err error) {
	if err := a.recordModel(); err != nil {
		return last, err
	}
	if err := a.recordMessage(prompt); err != nil {
		return last, err
	}
	next := a.steering(ctx)
	for steps := cmp.Or(a.config.MaxSteps, 500); ; steps-- {
		for _, message := range next {
			if err := a.recordMessage(message); err != nil {
				return last, err
			}
			a.emit(Taken{message})
		}
		if steps == 0 {
			return a.fail(ctx, Message{}, ErrTooManySteps)
		}
		if last, err = a.step(ctx); err != nil {
			return last, err
		}
		if next = a.steering(ctx); len(next) > 0 || last.StopReason == UsesTool {
			continue
		}
		if next = a.followUps(ctx, last); len(next) == 0 {
			return last, nil
		}
	}
}

// step calls the model once, and runs the tools that it asks for.
func (a *Agent) step(ctx context.Context) (Message, error) {
	reply, err := a.replyWithinContext(ctx)
	if err != nil {
		return a.fail(ctx, reply, err)
	}
	if err := a.recordMessage(reply); err != nil {
		return reply, err
	}
	a.emit(Replied{reply})
	for _, call := range reply.Calls() {
		a.emit(ToolStarted{call})
		result := a.use(ctx, call)
		if err := a.recordMessage(resultOf(call, result)); err != nil {
			return reply, err
		}
		a.emit(ToolEnded{call, result})
	}
	return reply, nil
}

// fail ends the turn in the store, with what the model had said so far.
func (a *Agent) fail(ctx context.Context, partial Message, cause error) (Message, error) {
	ended := Message{Role: Assistant, Model: a.config.Model.Name, Content: []Block{}, StopReason: Errored, ErrorMessage: cause.Error()}
	if text := partial.Text(); text != "" {
		ended.Content = []Block{{Type: TextBlock, Text: text}}
	}
	if failure, known := errors.AsType[*ModelError](cause); known {
		ended.ErrorStatus = failure.Status
	}
	if ctx.Err() != nil {
		ended.StopReason, ended.ErrorMessage, ended.ErrorStatus, cause = Aborted, "", 0, ctx.Err()
	}
	return ended, errors.Join(cause, a.recordMessage(ended))
}

func (a *Agent) steering(ctx context.Context) []Message {
	if ctx.Err() != nil {
		return nil
	}
	messages := a.queue.take(true, a.config.Steering)
	if hook := a.config.Hooks.Steering; hook != nil && len(messages) == 0 {
		return hook(ctx, a.config.Steering)
	}
	return messages
}

func (a *Agent) followUps(ctx context.Context, last Message) []Message {
	if ctx.Err() != nil {
		return nil
	}
	messages := a.queue.take(false, a.config.FollowUps)
	if hook := a.config.Hooks.AtStop; hook != nil && len(messages) == 0 {
		return hook(ctx, last)
	}
	return messages
}

func (a *Agent) emit(event Event) {
	if a.config.OnEvent != nil {
		a.config.OnEvent(event)
	}
}
