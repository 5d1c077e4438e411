package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// FieldKind says how a field is filled in.
type FieldKind string

// The kinds of fields.
const (
	Text    FieldKind = "text"    // Value.Text
	Number  FieldKind = "number"  // Value.Text
	Integer FieldKind = "integer" // Value.Text
	Toggle  FieldKind = "toggle"  // Value.On
	OneOf   FieldKind = "one_of"  // Value.Chosen, at most one
	AnyOf   FieldKind = "any_of"  // Value.Chosen
)

// Format is a shape that a text must have.
type Format string

// The formats that are checked.
const (
	Email    Format = "email"
	URI      Format = "uri"
	Date     Format = "date"
	DateTime Format = "date-time"
)

// Field is one input of a form.
type Field struct {
	Name        string    `json:"name"`
	Title       string    `json:"title,omitempty"`
	Description string    `json:"description,omitempty"`
	Kind        FieldKind `json:"kind"`
	Required    bool      `json:"required,omitempty"`
	Secret      bool      `json:"secret,omitempty"` // mask what is typed
	Choices     []Option  `json:"choices,omitempty"`
	Default     Value     `json:"default,omitzero"` // what the input starts with
	Format      Format    `json:"format,omitempty"`
	Pattern     string    `json:"pattern,omitempty"`
	// Min and Max bound a number, the characters of a text, or how many are chosen.
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// Value is what an input holds. A number is held as it was typed.
type Value struct {
	Text   string   `json:"text,omitempty"`
	On     bool     `json:"on,omitempty"`
	Chosen []string `json:"chosen,omitempty"` // ids of Field.Choices
}

// Values holds a form's inputs by field name. A missing one is empty.
type Values map[string]Value

// Label is what the field is called on screen.
func (f Field) Label() string { return cmp.Or(f.Title, f.Name) }

// Blank reports whether the field was left out. A toggle never is.
func (f Field) Blank(value Value) bool {
	switch f.Kind {
	case Toggle:
		return false
	case OneOf, AnyOf:
		return len(value.Chosen) == 0
	default:
		return strings.TrimSpace(value.Text) == ""
	}
}

// Supported returns nil if the field can be shown and checked.
func (f Field) Supported() error {
	switch {
	case !slices.Contains([]FieldKind{Text, Number, Integer, Toggle, OneOf, AnyOf}, f.Kind):
		return fmt.Errorf("field %q is of an unsupported type", f.Name)
	case (f.Kind == OneOf || f.Kind == AnyOf) && len(f.Choices) == 0:
		return fmt.Errorf("field %q has nothing to choose from", f.Name)
	}
	if _, err := regexp.Compile(f.Pattern); err != nil {
		return fmt.Errorf("field %q has an unsupported pattern", f.Name)
	}
	return nil
}

// Check returns nil if the value fits the field, or else a few words to show under it.
func (f Field) Check(value Value) error {
	if f.Blank(value) {
		if f.Required {
			return errors.New("an answer is required")
		}
		return nil
	}
	switch f.Kind {
	case Text:
		return f.checkText(value.Text)
	case Number, Integer:
		number, err := f.Number(value)
		return cmp.Or(err, f.checkRange(number, "enter", ""))
	case OneOf, AnyOf:
		return f.checkChosen(value.Chosen)
	default:
		return nil
	}
}

// Number reads the value of a number or an integer field.
func (f Field) Number(value Value) (float64, error) {
	const largestExact = 1 << 53
	number, err := strconv.ParseFloat(strings.TrimSpace(value.Text), 64)
	switch {
	case err != nil, math.IsNaN(number), math.IsInf(number, 0):
		return 0, errors.New("enter a number, such as 12 or 0.5")
	case f.Kind == Integer && number != math.Trunc(number):
		return 0, errors.New("enter a whole number")
	case f.Kind == Integer && math.Abs(number) >= largestExact:
		return 0, errors.New("the number is too large")
	}
	return number, nil
}

func (f Field) checkText(text string) error {
	if matched, _ := regexp.MatchString(f.Pattern, text); !matched {
		return fmt.Errorf("it must match %s", f.Pattern)
	}
	return cmp.Or(f.Format.check(text), f.checkRange(float64(utf8.RuneCountInString(text)), "enter", " characters"))
}

func (f Field) checkChosen(chosen []string) error {
	for i, id := range chosen {
		if !offers(f.Choices, id) || slices.Contains(chosen[:i], id) {
			return fmt.Errorf("%q is not among the choices, or is chosen twice", id)
		}
	}
	if f.Kind == OneOf && len(chosen) > 1 {
		return errors.New("choose only one")
	}
	return f.checkRange(float64(len(chosen)), "choose", "")
}

func (f Field) checkRange(amount float64, verb, unit string) error {
	switch {
	case f.Min != nil && amount < *f.Min:
		return fmt.Errorf("%s at least %v%s", verb, *f.Min, unit)
	case f.Max != nil && amount > *f.Max:
		return fmt.Errorf("%s at most %v%s", verb, *f.Max, unit)
	}
	return nil
}

func (f Format) check(text string) error {
	switch f {
	case Email:
		if address, err := mail.ParseAddress(text); err != nil || address.Address != text {
			return errors.New("enter an email address")
		}
	case URI:
		if address, err := url.Parse(text); err != nil || !address.IsAbs() {
			return errors.New("enter a full address, such as https://example.com")
		}
	case Date:
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return errors.New("enter a date, such as 2027-01-31")
		}
	case DateTime:
		if _, err := time.Parse(time.RFC3339, text); err != nil {
			return errors.New("enter a time, such as 2027-01-31T09:00:00Z")
		}
	}
	return nil
}
