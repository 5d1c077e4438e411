package panel

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"

	"agentik/chat/inbox"
	"agentik/internal/plain"
	"agentik/monitor"
	"agentik/shell/markdown"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// armAfter is how long a request is on screen before it can be answered, so that a click or a key
// that was meant for something else does not.
const armAfter = 600 * time.Millisecond

// requestView shows the oldest of a session's requests. It is the only place where one is answered.
type requestView struct {
	view    *View
	request inbox.Request
	armed   time.Time
	reader  *reader
	form    *form
}

// review opens the page on which a session's requests can be answered.
func (v *View) review(session *monitor.Session) {
	place := state.Place{Page: state.PageRequest, Session: session.Key()}
	if _, isChat := v.model.Chats().ChatOf(session.Key()); isChat {
		place.Page = state.PageSession
	}
	v.Open(place)
}

func (r *requestView) widget(v *View, pending []inbox.Request) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if r.request.ID != pending[0].ID {
			*r = requestView{view: v, request: pending[0], armed: gtx.Now.Add(armAfter), reader: newReader(v)}
			r.reader.snug = true
			r.reader.setEntries(describe(r.request))
			r.form = newForm(v, r.request)
		}
		armed := !gtx.Now.Before(r.armed)
		if !armed {
			gtx.Execute(op.InvalidateCmd{At: r.armed})
		}
		// The buttons come last in the list, so the way to them leads past all that they approve.
		r.reader.trailer = append(r.form.rows(), r.buttons(armed)...)
		return theme.Column(6, r.origin(len(pending)), r.reader.layout)(gtx)
	}
}

func (r *requestView) origin(pending int) layout.Widget {
	th, from := r.view.Theme, r.request.From
	var process, position string
	if from.PID > 0 {
		process = fmt.Sprint("pid ", from.PID)
	}
	if pending > 1 {
		position = fmt.Sprint("1 of ", pending)
	}
	asker := joined(monitor.Harness(plain.Visible(from.Name)).Name()+" asks", plain.Visible(from.Cwd), process)
	return theme.Padded(theme.Pad(0, theme.Gutter+textMargin), theme.Spread(8,
		th.Label(theme.Caption.Wrapped(2), th.Muted, asker), th.Label(theme.Status, th.Blocked, position)))
}

// describe is a request's whole text, literally and with nothing hidden.
func describe(request inbox.Request) []state.Entry {
	title := markdown.Plain(plain.Visible(request.Title))
	for i := range title {
		title[i].Kind, title[i].Level = markdown.Heading, 3
	}
	blocks := append(title, markdown.Plain(plain.Visible(request.Body))...)
	switch exact := plain.Visible(request.CommandLine()); {
	case exact == "":
		blocks = append(blocks, markdown.TitledCode("Command", plain.Visible(request.Command))...)
	case request.Command != "" && request.Command != exact:
		blocks = append(blocks, markdown.Plain("It is described as: "+plain.Visible(request.Command))...)
		blocks = append(blocks, markdown.TitledCode("What will really run differs from that", exact)...)
	default:
		blocks = append(blocks, markdown.TitledCode("Exactly this will run", exact)...)
	}
	for _, diff := range request.Diffs {
		// A title can be cut short, and a path must not be.
		blocks = append(blocks, markdown.Plain(plain.Visible(diff.Path))...)
		blocks = append(blocks, markdown.TitledCode("Change", plain.Visible(diff.Unified()))...)
	}
	return []state.Entry{{Role: monitor.RoleAssistant, Blocks: blocks}}
}

func (r *requestView) answer(answer inbox.Answer) {
	r.view.act(state.Answer{Request: r.request.ID, Answer: answer})
}

func (r *requestView) buttons(armed bool) []layout.Widget {
	th := r.view.Theme
	id := func(name string, index int) theme.ID {
		return theme.ID{Name: name, Item: string(r.request.ID), Index: index}
	}
	var rows, inline []layout.Widget
	detailed := r.detailed()
	for i, option := range r.request.Options {
		choose := func() { r.answer(inbox.Answer{Action: inbox.Choose, Option: option.ID}) }
		switch name := id(plain.Visible(option.Label), i); {
		case detailed:
			rows = append(rows, r.optionCard(name, option, choose))
		case option.Kind == inbox.AllowOnce:
			inline = append(inline, th.PrimaryButton(name, choose))
		default:
			inline = append(inline, th.Button(name, choose))
		}
	}
	if r.request.IsForm() {
		inline = []layout.Widget{
			th.PrimaryButton(id("Send answer", 0), func() {
				if values, valid := r.form.check(); valid {
					r.answer(inbox.Answer{Action: inbox.Submit, Values: values})
				}
			}),
			th.Button(id("Decline", 0), func() { r.answer(inbox.Answer{Action: inbox.Decline}) }),
			th.Button(id("Cancel request", 0), func() { r.answer(inbox.Answer{Action: inbox.Cancel}) }),
		}
	}
	if len(inline) > 0 {
		rows = append(rows, theme.Flow(8, inline...))
	}
	for i := 0; !armed && i < len(rows); i++ {
		rows[i] = disarmed(rows[i])
	}
	return rows
}

// detailed reports whether the options need a card each.
func (r *requestView) detailed() bool {
	return slices.ContainsFunc(r.request.Options, func(option inbox.Option) bool {
		return option.Description != "" || len(option.Flags) > 0
	})
}

func (r *requestView) optionCard(id theme.ID, option inbox.Option, choose func()) layout.Widget {
	th := r.view.Theme
	var marks []layout.Widget
	for _, flag := range option.Flags {
		if flag == inbox.Favourite {
			marks = append(marks, th.Icon(theme.IconStar, 16, th.Waiting))
		} else {
			marks = append(marks, th.Chip(th.Blocked, strings.ReplaceAll(string(flag), "_", " ")))
		}
	}
	box := theme.Box{Fill: th.Card, Border: th.Edge, Radius: 8, Padding: theme.Pad(7, 12)}
	control := theme.Control{ID: id, OnClick: choose, Box: box}
	return theme.Wide(th.Pressable(control, theme.Column(2,
		theme.Flow(6, append([]layout.Widget{th.Label(theme.Strong.Wrapped(4), th.Text, id.Name)}, marks...)...),
		theme.If(option.Description != "", th.Label(theme.Caption.Wrapped(8), th.Muted, plain.Visible(option.Description))))))
}

// disarmed draws controls faintly, and lets no press or key reach them.
func disarmed(controls layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		defer paint.PushOpacity(gtx.Ops, 0.45).Pop()
		return controls(gtx.Disabled())
	}
}
