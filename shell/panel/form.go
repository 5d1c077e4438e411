package panel

import (
	"fmt"
	"slices"

	"gioui.org/layout"
	"gioui.org/widget"

	"agentik/chat/inbox"
	"agentik/internal/plain"
	"agentik/shell/theme"
)

// form holds what the user has entered for a request's fields.
type form struct {
	view    *View
	request inbox.ID
	inputs  []*input
	checked bool // mistakes show only once the user has tried to send
}

type input struct {
	inbox.Field
	value  inbox.Value
	editor widget.Editor
}

func newForm(v *View, request inbox.Request) *form {
	f := &form{view: v, request: request.ID}
	for _, field := range request.Fields {
		// With Submit, Enter types nothing; it does not send either.
		next := &input{Field: field, value: field.Default, editor: widget.Editor{Submit: true}}
		next.value.Chosen = slices.Clone(field.Default.Chosen)
		next.editor.SetText(field.Default.Text)
		if field.Secret {
			next.editor.Mask = '•'
		}
		f.inputs = append(f.inputs, next)
	}
	return f
}

// check returns the values, and whether every field accepts its own.
func (f *form) check() (values inbox.Values, valid bool) {
	f.checked, values = true, inbox.Values{}
	for _, input := range f.inputs {
		if err := input.Check(input.value); err != nil {
			f.view.Report(fmt.Errorf("%s: %w", input.Label(), err))
			return nil, false
		}
		values[input.Name] = input.value
	}
	return values, true
}

// rows are the fields in the harness's order, with a row for each choice so that a long list scrolls.
func (f *form) rows() []layout.Widget {
	th := f.view.Theme
	var rows []layout.Widget
	for _, input := range f.inputs {
		name, mistake := plain.Visible(input.Label()), ""
		if err := input.Check(input.value); err != nil && f.checked {
			mistake = err.Error()
		}
		heading := theme.Column(0,
			theme.Row(6, th.Label(theme.Strong.Wrapped(6), th.Text, name), th.Label(theme.Caption, th.Muted, requiredMark(input))),
			th.Label(theme.Caption.Wrapped(12), th.Muted, plain.Visible(input.Description)),
			th.Label(theme.Caption.Wrapped(2), th.Blocked, mistake))
		switch input.Kind {
		case inbox.Toggle:
			control := theme.Control{ID: f.id(input, name, 0), Box: theme.Box{Radius: 8}, OnClick: func() { input.value.On = !input.value.On }}
			rows = append(rows, th.Pressable(control, theme.Sized(0, 26, theme.Spread(8, heading, th.Switch(input.value.On)))))
		case inbox.OneOf, inbox.AnyOf:
			rows = append(rows, heading)
			for i := range input.Choices {
				rows = append(rows, theme.Padded(layout.Inset{Top: -6}, f.choice(input, i)))
			}
		default:
			rows = append(rows, theme.Column(4, heading, func(gtx layout.Context) layout.Dimensions {
				submitted(gtx, &input.editor)
				input.value.Text = input.editor.Text()
				return theme.Capped(100, th.Field(&input.editor, hintFor(input.Kind)))(gtx)
			}))
		}
	}
	return rows
}

func hintFor(kind inbox.FieldKind) string {
	switch kind {
	case inbox.Integer:
		return "A whole number"
	case inbox.Number:
		return "A number"
	default:
		return "Your answer"
	}
}

func requiredMark(input *input) string {
	if input.Required {
		return "(required)"
	}
	return ""
}

func (f *form) id(input *input, name string, index int) theme.ID {
	return theme.ID{Name: name, Item: string(f.request) + input.Name, Index: index}
}

func (f *form) choice(input *input, index int) layout.Widget {
	th, option := f.view.Theme, input.Choices[index]
	at := slices.Index(input.value.Chosen, option.ID)
	control := theme.Control{
		ID:  f.id(input, plain.Visible(option.Label), index),
		Box: theme.Box{Fill: th.Card, Border: th.Line, Radius: 8, Padding: theme.Pad(5, 10)},
		OnClick: func() {
			switch {
			case at >= 0:
				input.value.Chosen = slices.Delete(input.value.Chosen, at, at+1)
			case input.Kind == inbox.AnyOf:
				input.value.Chosen = append(input.value.Chosen, option.ID)
			default:
				input.value.Chosen = []string{option.ID}
			}
		},
	}
	off, on := theme.IconRadioOff, theme.IconRadioOn
	if input.Kind == inbox.AnyOf {
		off, on = theme.IconBoxOff, theme.IconBoxOn
	}
	mark := th.Icon(off, 16, th.Muted)
	if at >= 0 {
		control.Box.Border, mark = th.Accent, th.Icon(on, 16, th.Accent)
	}
	return theme.Wide(th.Pressable(control, theme.Row(8, mark, theme.Column(0,
		th.Label(theme.Body.Wrapped(4), th.Text, control.ID.Name),
		th.Label(theme.Caption.Wrapped(6), th.Muted, plain.Visible(option.Description))))))
}
