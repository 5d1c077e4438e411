package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentik/internal/plain"
	"agentik/monitor"
)

// ID names a pending request. It is random, so an answer cannot reach a later request.
type ID string

// RunID names the one process or call that waits for an answer.
type RunID string

// Request is one thing that the user is asked. It has Options, or else it is a form.
// Every string is untrusted and kept exact: draw it through plain.Visible.
type Request struct {
	ID      ID          `json:"id,omitempty"` // given by the inbox
	Run     RunID       `json:"run,omitempty"`
	Session monitor.Key `json:"session,omitzero"` // the row it belongs to, if any
	From    Origin      `json:"from,omitzero"`
	Time    time.Time   `json:"time,omitzero"` // given by the inbox

	Title   string   `json:"title"`
	Body    string   `json:"body,omitempty"`
	Command string   `json:"command,omitempty"` // a shell command, whole
	Argv    []string `json:"argv,omitempty"`    // what runs without a shell
	Diffs   []Diff   `json:"diffs,omitempty"`

	Options []Option `json:"options,omitempty"`
	Fields  []Field  `json:"fields,omitempty"`
}

// Origin says who asks, and from where.
type Origin struct {
	Name string `json:"name,omitempty"` // a harness or a program
	Cwd  string `json:"cwd,omitempty"`
	PID  int    `json:"pid,omitempty"` // over the socket, as the kernel names it
}

// OptionKind says what choosing an option does, in ACP's words. It is empty for a plain choice.
type OptionKind string

// The kinds of a permission's options.
const (
	AllowOnce    OptionKind = "allow_once"
	AllowAlways  OptionKind = "allow_always"
	RejectOnce   OptionKind = "reject_once"
	RejectAlways OptionKind = "reject_always"
)

// Allows reports whether the option grants something.
func (k OptionKind) Allows() bool { return k == AllowOnce || k == AllowAlways }

// Flag marks an option.
type Flag string

// The flags that Agentik draws specially. Sources may send others.
const (
	Favourite   Flag = "favorite"
	Destructive Flag = "destructive"
)

// Option is one button of a request, or one choice of a field.
type Option struct {
	ID          string     `json:"id"`
	Label       string     `json:"label"`
	Description string     `json:"description,omitempty"`
	Kind        OptionKind `json:"kind,omitempty"`
	Flags       []Flag     `json:"flags,omitempty"`
}

// Has reports whether the option carries a flag.
func (o Option) Has(flag Flag) bool { return slices.Contains(o.Flags, flag) }

// Action is what the user did with a request.
type Action string

// The things that can be done with a request.
const (
	Choose  Action = "choose"  // one of Options
	Submit  Action = "submit"  // a form's values
	Decline Action = "decline" // a form, on purpose
	Cancel  Action = "cancel"  // any request, without a decision
)

// Answer is the user's reply.
type Answer struct {
	Action Action `json:"action"`
	Option string `json:"option,omitempty"` // for Choose
	Values Values `json:"values,omitempty"` // for Submit
}

// IsForm reports whether the request is answered by Submit or Decline, not by Choose.
func (r Request) IsForm() bool { return len(r.Options) == 0 }

// Check returns nil if the answer fits the request. Otherwise the error wraps ErrInvalid.
func (r Request) Check(answer Answer) error {
	switch {
	case answer.Action == Cancel, answer.Action == Decline && r.IsForm():
		return nil
	case answer.Action == Choose && offers(r.Options, answer.Option):
		return nil
	case answer.Action == Choose:
		return fmt.Errorf("%w: there is no option %q", ErrInvalid, answer.Option)
	case answer.Action != Submit || !r.IsForm():
		return fmt.Errorf("%w: this request does not take %q", ErrInvalid, answer.Action)
	}
	for name := range answer.Values {
		if !slices.ContainsFunc(r.Fields, func(f Field) bool { return f.Name == name }) {
			return fmt.Errorf("%w: there is no field %q", ErrInvalid, name)
		}
	}
	for _, field := range r.Fields {
		if err := field.Check(answer.Values[field.Name]); err != nil {
			return fmt.Errorf("%w: %s: %w", ErrInvalid, field.Label(), err)
		}
	}
	return nil
}

func offers(options []Option, id string) bool {
	return slices.ContainsFunc(options, func(o Option) bool { return o.ID == id })
}

// Question is the request as a session's row shows it.
func (r Request) Question() monitor.Question {
	const excerpt = 300
	question := monitor.Question{
		Kind:   monitor.AsksAnswer,
		Text:   plain.Line(r.Title, excerpt),
		Detail: plain.Line(cmp.Or(r.CommandLine(), r.Command), excerpt),
	}
	if slices.ContainsFunc(r.Options, func(o Option) bool { return o.Kind != "" }) {
		question.Kind = monitor.AsksApproval
	}
	return question
}

// Fits returns nil if the request is within the limits of an inbox.
func (r Request) Fits() error {
	_, err := r.size()
	return err
}

// size returns the bytes of text in a request that can be shown whole and answered without doubt.
func (r Request) size() (int, error) {
	size := len(r.Title) + len(r.Body) + len(r.Command) + len(r.From.Name) + len(r.From.Cwd) + len(r.Run) + len(r.Session.ID)
	for _, arg := range r.Argv {
		size += len(arg) + 1
	}
	for _, diff := range r.Diffs {
		size += len(diff.Path) + len(diff.Old) + len(diff.New) + 1
	}
	optionsSize, err := sizeOfOptions(r.Options)
	size += optionsSize
	names := map[string]bool{}
	for _, field := range r.Fields {
		choicesSize, choicesErr := sizeOfOptions(field.Choices)
		size += choicesSize + len(field.Name) + len(field.Title) + len(field.Description) + len(field.Pattern) + len(field.Default.Text)
		err = cmp.Or(err, choicesErr, field.Supported())
		if names[field.Name] {
			err = cmp.Or(err, fmt.Errorf("two fields are named %q", field.Name))
		}
		names[field.Name] = true
	}
	switch {
	case strings.TrimSpace(r.Title) == "":
		return 0, errors.New("the request has no title")
	case len(r.Title) > MaxTitle:
		return 0, fmt.Errorf("the title is longer than the limit of %d bytes", MaxTitle)
	case len(r.Fields) > MaxFields:
		return 0, fmt.Errorf("the form has more than the limit of %d fields", MaxFields)
	case len(r.Fields) > 0 && len(r.Options) > 0:
		return 0, errors.New("a request has options or fields, not both")
	case size > MaxSize:
		return 0, fmt.Errorf("the request is larger than the limit of %d MiB", MaxSize>>20)
	}
	return size, err
}

func sizeOfOptions(options []Option) (int, error) {
	if len(options) > MaxOptions {
		return 0, fmt.Errorf("there are more than the limit of %d options", MaxOptions)
	}
	size := 0
	for i, option := range options {
		if offers(options[:i], option.ID) {
			return 0, fmt.Errorf("two options have the id %q", option.ID)
		}
		size += len(option.ID) + len(option.Label) + len(option.Description)
		for _, flag := range option.Flags {
			size += len(flag) + 1
		}
	}
	return size, nil
}
