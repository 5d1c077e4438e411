package panel

import (
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/widget"

	"agentik/shell/state"
	"agentik/shell/theme"
)

// filter narrows the Sessions and Attention lists as the user types.
type filter struct {
	editor *widget.Editor // nil while closed
}

func (f *filter) text() string {
	if f.editor == nil {
		return ""
	}
	return f.editor.Text()
}

func (v *View) startFilter() {
	if _, isList := v.current().screen.(*sessionList); !isList {
		v.Show(state.Place{Tab: state.TabSessions})
	}
	if v.filter.editor == nil {
		v.filter.editor = &widget.Editor{SingleLine: true, Submit: true, MaxLen: 200}
	}
	v.Theme.FocusEditor(v.filter.editor)
}

func (v *View) filterField() layout.Widget {
	editor := v.filter.editor
	return theme.If(editor != nil, func(gtx layout.Context) layout.Dimensions {
		if list, ok := v.current().screen.(*sessionList); v.entered(gtx, editor) && ok {
			v.Theme.Later(func() {
				if list.refresh(); len(list.items) == 0 {
					v.search()
				}
				list.openFirst()
			})
		}
		th := v.Theme
		return theme.Spread(6, th.Field(editor, "Filter sessions"), th.TextButton(theme.ID{Name: searchAll}, nil, th.Accent, v.search))(gtx)
	})
}

// entered handles a one-line editor's input and reports whether Enter was pressed. Up and Down leave it for the list.
func (v *View) entered(gtx layout.Context, editor *widget.Editor) bool {
	for _, name := range []key.Name{key.NameUpArrow, key.NameDownArrow} {
		if pressed(gtx, key.Filter{Focus: editor, Name: name}) {
			v.Theme.Later(func() { v.current().screen.move(steps[name]) })
		}
	}
	return submitted(gtx, editor)
}

// submitted handles an editor's input and reports whether Enter was pressed.
func submitted(gtx layout.Context, editor *widget.Editor) (entered bool) {
	for {
		next, ok := editor.Update(gtx)
		if !ok {
			return entered
		}
		if _, ok := next.(widget.SubmitEvent); ok {
			entered = true
		}
	}
}
