package tick

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"agentik/chat/desk"
	"agentik/chat/inbox"
)

const tagSeparator = " · "

// Type is the sort of a request.
type Type string

// The sorts of request.
const (
	Sanction Type = "sanction"
	Steering Type = "steering"
)

// Standing is where a request stands.
type Standing string

// The standings.
const (
	Pending   Standing = "pending"
	Responded Standing = "responded"
	Expired   Standing = "expired"
	Abandoned Standing = "abandoned"
)

// Requester says who asks.
type Requester struct {
	Name   string `json:"name"`
	Host   string `json:"host"`
	Cwd    string `json:"workingDirectory"`
	Client string `json:"clientName"`
}

// Response is the user's answer.
type Response struct {
	Choice string `json:"choiceId"`
}

// Request is a sanction or a steering question, in the form that --json prints.
type Request struct {
	ID        inbox.ID  `json:"id"`
	Workspace string    `json:"workspaceId"`
	Requester Requester `json:"requester"`
	Type      Type      `json:"requestType"`
	Title     string    `json:"title"`
	Body      string    `json:"body,omitempty"`
	Command   string    `json:"command,omitempty"` // shown, never run
	Argv      []string  `json:"-"`                 // what the caller will run if it is approved
	Choices   Choices   `json:"choices"`
	Standing  Standing  `json:"status"`
	Created   Stamp     `json:"createdAt"`
	Responded Stamp     `json:"respondedAt,omitempty"`
	Response  Response  `json:"response,omitzero"`
}

// Approved reports whether the user made a choice, and one that does not deny.
func (r *Request) Approved() bool {
	choice := r.Choices.Find(r.Response.Choice)
	return r.Standing == Responded && choice != nil && !choice.Kind.Denies()
}

// Result is the chosen id, or else the standing.
func (r *Request) Result() string {
	if r.Standing == Responded {
		return r.Response.Choice
	}
	return string(r.Standing)
}

// Fits returns nil if the request can be shown whole and exactly.
func (r *Request) Fits() error {
	for i, word := range r.Argv {
		if !utf8.ValidString(word) {
			return fmt.Errorf("word %d of the command is not UTF-8, so it cannot be shown exactly", i+1)
		}
	}
	return r.shown().Fits()
}

// Ask puts the request to the user, calls created once it is pending, and fills in how it ended.
func (r *Request) Ask(ctx context.Context, client desk.Client, sender desk.Sender, timeout time.Duration, created func()) error {
	if err := r.Fits(); err != nil {
		return err
	}
	asking := desk.Asking{Sender: sender, Request: r.shown(), Timeout: timeout}
	outcome, err := client.Ask(ctx, asking, func(id inbox.ID) {
		r.identify(id, inbox.Origin{Name: sender.Client, Cwd: sender.Cwd}, time.Now())
		created()
	})
	switch {
	case err != nil:
		return err
	case outcome.Ending == desk.Answered && outcome.Answer.Action == inbox.Choose:
		r.Standing, r.Response.Choice, r.Responded = Responded, outcome.Answer.Option, stampOf(time.Now())
	case outcome.Ending == desk.Expired:
		r.Standing = Expired
	default:
		r.Standing = Abandoned
	}
	return nil
}

func (r *Request) identify(id inbox.ID, from inbox.Origin, created time.Time) {
	r.ID, r.Workspace, r.Standing, r.Created = id, "local", Pending, stampOf(created)
	r.Requester = Requester{Name: from.Name, Host: hostname(), Cwd: from.Cwd, Client: from.Name}
	if r.Command == "" {
		r.Command = inbox.Quote(r.Argv...)
	}
}

func (r *Request) shown() inbox.Request {
	shown := inbox.Request{Title: r.Title, Body: r.Body, Command: r.Command, Argv: r.Argv}
	for _, choice := range r.Choices {
		option := inbox.Option{ID: choice.ID, Label: choice.Label, Flags: choice.Flags}
		option.Description = strings.Join(choice.Tags, tagSeparator)
		if choice.Kind.Denies() {
			option.Kind = inbox.RejectOnce
		} else if r.Type == Sanction {
			option.Kind = inbox.AllowOnce
		}
		shown.Options = append(shown.Options, option)
	}
	return shown
}

// Abandon withdraws a request without an answer.
func Abandon(ctx context.Context, client desk.Client, id inbox.ID) (Request, error) {
	shown, err := client.Abandon(ctx, id)
	r := Request{Type: Steering, Title: shown.Title, Body: shown.Body, Command: shown.Command, Argv: shown.Argv, Choices: Choices{}}
	r.identify(id, shown.From, shown.Time)
	r.Standing = Abandoned
	for _, option := range shown.Options {
		choice := Choice{ID: option.ID, Label: option.Label, Kind: Approve, Flags: option.Flags}
		if option.Description != "" {
			choice.Tags = strings.Split(option.Description, tagSeparator)
		}
		if option.Kind == inbox.RejectOnce {
			choice.Kind = Deny
		}
		if option.Kind.Allows() {
			r.Type = Sanction
		}
		r.Choices = append(r.Choices, choice)
	}
	if r.Command != "" {
		r.Type = Sanction
	}
	return r, err
}
