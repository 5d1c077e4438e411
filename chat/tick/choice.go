package tick

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"agentik/chat/inbox"
)

const (
	maxDerivedID = 48
	maxTags      = 8
	maxTag       = 40  // characters
	maxLabel     = 200 // characters
)

// Kind says what a choice means. Any kind that does not deny approves.
type Kind string

// The usual kinds.
const (
	Approve Kind = "approve"
	Deny    Kind = "deny"
)

// Denies reports whether choosing it is a refusal.
func (k Kind) Denies() bool { return k == Deny || k == "reject" }

// Choice is one answer that a request offers.
type Choice struct {
	ID    string       `json:"id"`
	Label string       `json:"label"`
	Kind  Kind         `json:"kind"`
	Flags []inbox.Flag `json:"flags,omitempty"`
	Tags  []string     `json:"tags,omitempty"`
}

// Choices is a request's list of them.
type Choices []Choice

// SanctionChoices are those of every sanction.
func SanctionChoices() Choices {
	return Choices{{ID: "approve", Label: "Approve", Kind: Approve}, {ID: "reject", Label: "Reject", Kind: Deny}}
}

// ParseChoice reads "Label", "id=Label" or "id:kind=Label". Complete fills in what is left out.
func ParseChoice(text string) (Choice, error) {
	name, label, named := strings.Cut(text, "=")
	if !named {
		return Choice{Label: text}, nil
	}
	id, kind, _ := strings.Cut(name, ":")
	if strings.TrimSpace(id) == "" {
		return Choice{}, fmt.Errorf("the choice %q has no id before its =", text)
	}
	return Choice{ID: id, Label: label, Kind: Kind(kind)}, nil
}

// Complete gives each choice an id of its own and a kind.
func Complete(given []Choice) (Choices, error) {
	if len(given) == 0 {
		return nil, errors.New("steering needs at least one choice")
	}
	if len(given) > inbox.MaxOptions {
		return nil, fmt.Errorf("there are more than the limit of %d choices", inbox.MaxOptions)
	}
	choices := Choices(slices.Clone(given))
	taken := map[string]bool{}
	for i := range choices {
		choice := &choices[i]
		choice.ID, choice.Label = strings.TrimSpace(choice.ID), strings.TrimSpace(choice.Label)
		switch {
		case choice.Label == "":
			return nil, fmt.Errorf("choice %d has no label", i+1)
		case max(utf8.RuneCountInString(choice.Label), utf8.RuneCountInString(choice.ID)) > maxLabel:
			return nil, fmt.Errorf("choice %d is longer than the limit of %d characters", i+1, maxLabel)
		case choice.ID != "" && taken[choice.ID]:
			return nil, fmt.Errorf("two choices have the id %q", choice.ID)
		}
		taken[choice.ID] = true
	}
	for i := range choices {
		choice := &choices[i]
		name := choice.ID
		if name == "" {
			name = cmp.Or(slug(choice.Label), fmt.Sprint("choice_", i+1))
			choice.ID = unused(name, func(id string) bool { return taken[id] })
			taken[choice.ID] = true
		}
		choice.Kind = cmp.Or(Kind(strings.ToLower(strings.TrimSpace(string(choice.Kind)))), kindOf(name))
	}
	return choices, nil
}

func slug(label string) string {
	words := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	id := strings.Join(words, "_")
	return id[:min(len(id), maxDerivedID)]
}

func unused(name string, taken func(string) bool) string {
	id := name
	for n := 2; taken(id); n++ {
		id = fmt.Sprint(name, "_", n)
	}
	return id
}

func kindOf(id string) Kind {
	if slices.Contains([]string{"cancel", "reject", "deny", "denied", "no"}, strings.ToLower(id)) {
		return Deny
	}
	return Approve
}

// CanDeny reports whether the user has a way to refuse.
func (c Choices) CanDeny() bool {
	return slices.ContainsFunc(c, func(choice Choice) bool { return choice.Kind.Denies() })
}

// WithCancel adds a way to refuse if there is none.
func (c Choices) WithCancel() Choices {
	if c.CanDeny() {
		return c
	}
	id := unused("cancel", func(id string) bool { return c.Find(id) != nil })
	return append(c, Choice{ID: id, Label: "Cancel", Kind: Deny})
}

// Find returns nil if no choice has the id.
func (c Choices) Find(id string) *Choice {
	if i := slices.IndexFunc(c, func(choice Choice) bool { return choice.ID == id }); i >= 0 {
		return &c[i]
	}
	return nil
}

var knownFlags = []inbox.Flag{
	inbox.Favourite, "safest", "fastest", "thorough", "reversible", "experimental", "blocked", "needs_context",
	inbox.Destructive, "external_effect", "security_sensitive", "costly", "production", "time_sensitive", "audit_relevant",
}

// Mark applies flags and tags, each written "id=value".
func (c Choices) Mark(flags, tags []string) error {
	for _, text := range flags {
		choice, value, err := c.target("--choice-flag", text)
		if err != nil {
			return err
		}
		flag := inbox.Flag(strings.ToLower(value))
		if !slices.Contains(knownFlags, flag) {
			return fmt.Errorf("there is no choice flag %q; the flags are %v", value, knownFlags)
		}
		if !slices.Contains(choice.Flags, flag) {
			choice.Flags = append(choice.Flags, flag)
		}
	}
	for _, text := range tags {
		choice, tag, err := c.target("--choice-tag", text)
		if err != nil {
			return err
		}
		if !slices.Contains(choice.Tags, tag) {
			choice.Tags = append(choice.Tags, tag)
		}
		if len(choice.Tags) > maxTags || utf8.RuneCountInString(tag) > maxTag {
			return fmt.Errorf("the choice %q is over the limit of %d tags of %d characters", choice.ID, maxTags, maxTag)
		}
	}
	return nil
}

func (c Choices) target(option, text string) (*Choice, string, error) {
	id, value, _ := strings.Cut(text, "=")
	choice, value := c.Find(strings.TrimSpace(id)), strings.TrimSpace(value)
	switch {
	case value == "":
		return nil, "", fmt.Errorf("%s takes id=value, and was given %q", option, text)
	case choice == nil:
		return nil, "", fmt.Errorf("%s names %q, and no choice has that id", option, id)
	}
	return choice, value, nil
}
