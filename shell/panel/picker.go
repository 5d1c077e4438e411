package panel

import (
	"slices"
	"strings"

	"gioui.org/layout"
	"gioui.org/widget"

	"agentik/shell/state"
	"agentik/shell/theme"
)

// picker is a page on which one thing is chosen from a list, with a search field.
type picker struct {
	title   string
	advice  string // for when nothing matches
	entries func() []pickerEntry
	// typed, if set, offers what is in the search field as a choice of its own.
	typed func(text string) (pickerEntry, bool)
	pick  func(value string)

	view   *View
	search widget.Editor
	list   scroller
	shown  []pickerEntry
}

type pickerEntry struct {
	value, name, detail string
	current, disabled   bool
	buttons             layout.Widget
}

func (e pickerEntry) id() theme.ID {
	if e.disabled {
		return theme.ID{}
	}
	return theme.ID{Name: e.name, Item: e.value}
}

// chooser is a small button that shows a choice and opens its picker.
func (v *View) chooser(name, value string, open func()) layout.Widget {
	th := v.Theme
	control := theme.Control{
		ID: theme.ID{Name: name}, Tip: name, OnClick: open,
		Box: theme.Box{Radius: 7, Padding: layout.Inset{Top: 4, Bottom: 4, Left: 6, Right: 2}},
	}
	label := theme.Limited(130, th.Label(theme.Status, th.Muted, value))
	return th.Pressable(control, theme.Shrinking(0, label, th.Icon(theme.IconUnfolded, 14, th.Muted)))
}

func (v *View) openPicker(p *picker) {
	p.view, p.search = v, widget.Editor{SingleLine: true, Submit: true}
	v.push(state.Place{Page: state.PagePicker}, p)
	v.Theme.FocusEditor(&p.search)
}

func (p *picker) move(by step) {
	p.list.moveCursor(p.view.Theme, by, len(p.shown), func(i int) theme.ID { return p.shown[i].id() })
}

func (p *picker) choose(entry pickerEntry) {
	p.view.back()
	p.pick(entry.value)
}

func (p *picker) matches() []pickerEntry {
	text := strings.TrimSpace(p.search.Text())
	entries := slices.DeleteFunc(p.entries(), func(e pickerEntry) bool {
		return !strings.Contains(strings.ToLower(e.name+"\n"+e.value+"\n"+e.detail), strings.ToLower(text))
	})
	if p.typed == nil || text == "" {
		return entries
	}
	own, offered := p.typed(text)
	if !offered || slices.ContainsFunc(entries, func(e pickerEntry) bool { return e.value == own.value }) {
		return entries
	}
	return append(entries, own)
}

func (p *picker) layout(gtx layout.Context) layout.Dimensions {
	th := p.view.Theme
	entered := p.view.entered(gtx, &p.search)
	p.shown = p.matches()
	if first := slices.IndexFunc(p.shown, func(e pickerEntry) bool { return !e.disabled }); entered && first >= 0 {
		th.Later(func() { p.choose(p.shown[first]) })
	}
	hint := "Search"
	if p.typed != nil {
		hint = "Search, or type another"
	}
	return theme.Column(8, theme.Padded(theme.Pad(0, theme.Gutter), th.Field(&p.search, hint)), p.rows)(gtx)
}

func (p *picker) rows(gtx layout.Context) layout.Dimensions {
	if len(p.shown) == 0 {
		return p.view.placeholder("Nothing matches", p.advice)(gtx)
	}
	return p.list.layout(gtx, p.view.Theme, len(p.shown), func(gtx layout.Context, i int) layout.Dimensions {
		return p.row(p.shown[i])(gtx)
	})
}

func (p *picker) row(entry pickerEntry) layout.Widget {
	th := p.view.Theme
	box, ink := theme.Box{Radius: 8, Padding: theme.Pad(6, 10)}, th.Text
	if entry.disabled {
		ink = th.Muted
	}
	mark := theme.Sized(16, 16, theme.Nothing)
	if entry.current {
		mark = th.Icon(theme.IconCheck, 16, th.Accent)
	}
	words := theme.Column(0, th.Label(theme.Strong, ink, entry.name), th.Label(theme.Caption.Wrapped(2), th.Muted, entry.detail))
	content := theme.Sized(0, 24, theme.Spread(8, theme.Row(8, mark, words), entry.buttons))
	if entry.disabled {
		return theme.Wide(box.Around(content))
	}
	control := theme.Control{ID: entry.id(), Box: box, OnClick: func() { p.choose(entry) }}
	return p.list.row(th, control, func(bool) layout.Widget { return content })
}
