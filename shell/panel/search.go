package panel

import (
	"cmp"
	"image/color"
	"strings"

	"gioui.org/layout"
	"gioui.org/widget"

	"agentik/internal/plain"
	"agentik/monitor"
	"agentik/monitor/history/report"
	"agentik/shell/state"
	"agentik/shell/theme"
	"agentik/shell/typeset"
)

const searchAll = "Search all history"

// searchPage finds text in every session's prompts, replies and title, as the user types.
type searchPage struct {
	view    *View
	editor  widget.Editor
	results state.Inquiry[report.Results]
	list    scroller

	shown    *report.Results
	snippets map[snippetKey]*typeset.Paragraph
	entered  bool // Enter was pressed, and opens the first hit once that is known
}

type snippetKey struct {
	hit, width int
	scale      float32
	ink        color.NRGBA
}

// search opens the page with what the filter holds.
func (v *View) search() {
	if page, open := v.current().screen.(*searchPage); open {
		v.Theme.FocusEditor(&page.editor)
		return
	}
	page := &searchPage{view: v, editor: widget.Editor{SingleLine: true, Submit: true, MaxLen: 200}}
	page.editor.Insert(v.filter.text())
	v.push(state.Place{Page: state.PageSearch}, page)
	v.Theme.FocusEditor(&page.editor)
}

func (p *searchPage) hits() []report.Hit {
	if p.shown == nil {
		return nil
	}
	return p.shown.Hits
}

func hitID(index int) theme.ID { return theme.ID{Name: "Open hit", Index: index} }

func (p *searchPage) move(by step) {
	p.list.moveCursor(p.view.Theme, by, len(p.hits()), hitID)
}

func (p *searchPage) refocus() {
	if p.list.cursor == (theme.ID{}) {
		p.view.Theme.FocusEditor(&p.editor)
	} else {
		p.view.Theme.Focus(p.list.cursor)
	}
}

func (p *searchPage) open(hit *report.Hit) {
	place := state.Place{Page: state.PageActivity, Session: hit.Key()}
	if hit.Role != report.RoleTitle {
		place.Opening = monitor.PageRequest{Direction: monitor.From, Cursor: hit.Cursor}
	}
	p.view.Open(place)
}

func (p *searchPage) layout(gtx layout.Context) layout.Dimensions {
	v, th := p.view, p.view.Theme
	p.entered = v.entered(gtx, &p.editor) || p.entered
	var answer *report.Results
	body := v.placeholder("Prompts, replies and titles", "Of every agent on this machine, however old.")
	if text := strings.TrimSpace(plain.Text(p.editor.Text())); text != "" {
		inquire(gtx, v, &p.results, "search", "--json", "--", text)
		if body = unanswered(v, &p.results, "Reading the history…"); body == nil {
			answer, body = p.results.Document, p.found
		}
	}
	if answer != p.shown {
		p.shown, p.snippets, p.list = answer, map[snippetKey]*typeset.Paragraph{}, scroller{}
	}
	if p.entered && !p.results.Waiting() {
		if p.entered = false; len(p.hits()) > 0 {
			th.Later(func() { p.open(&answer.Hits[0]) })
		}
	}
	return theme.Column(8, theme.Padded(theme.Pad(0, theme.Gutter), th.Field(&p.editor, "Text to find")), body)(gtx)
}

func (p *searchPage) found(gtx layout.Context) layout.Dimensions {
	v, th := p.view, p.view.Theme
	var cards []layout.Widget
	for i := range p.shown.Hits {
		cards = append(cards, func(gtx layout.Context) layout.Dimensions { return p.row(i)(gtx) })
	}
	if len(cards) == 0 {
		cards = append(cards, v.placeholder("Nothing holds that text", ""))
	} else if p.shown.More {
		cards = append(cards, v.heading("These are the newest. Type more to find older ones."))
	}
	return p.list.cards(gtx, th, append(cards, v.warnings(p.shown.Warnings)...))
}

var speakers = map[monitor.Role]string{monitor.RoleUser: "You", monitor.RoleAssistant: "Agent", report.RoleTitle: "Title"}

func (p *searchPage) row(index int) layout.Widget {
	th, hit := p.view.Theme, &p.shown.Hits[index]
	var when string
	if !hit.Time.IsZero() {
		when = hit.Time.In(p.view.now.Location()).Format("2 Jan 2006")
	}
	content := theme.Column(2,
		theme.Spread(8,
			theme.Row(7,
				theme.Limited(150, th.Label(theme.Strong, th.Text, cmp.Or(hit.Project, hit.Harness.Name()))),
				th.Chip(th.Muted, hit.Harness.Badge()),
				theme.Unless(40, th.Label(theme.Caption, th.Muted, hit.Title))),
			th.Label(theme.Caption, th.Muted, joined(speakers[hit.Role], when))),
		func(gtx layout.Context) layout.Dimensions { return p.snippet(gtx, index) })
	control := theme.Control{ID: hitID(index), Box: p.view.cardBox(), OnClick: func() { p.open(hit) }}
	return p.list.row(th, control, func(bool) layout.Widget { return content })
}

func (p *searchPage) snippet(gtx layout.Context, index int) layout.Dimensions {
	th, hit := p.view.Theme, &p.shown.Hits[index]
	key := snippetKey{index, gtx.Constraints.Max.X, gtx.Metric.PxPerDp, th.Text}
	if p.snippets[key] == nil {
		before, match, after := hit.Parts()
		marked := theme.Strong.Span(gtx, th.Text, plain.Text(match))
		marked.Background = th.Selection()
		spans := []typeset.Span{
			theme.Body.Span(gtx, th.Muted, plain.Text(before)),
			marked,
			theme.Body.Span(gtx, th.Muted, plain.Text(after)),
		}
		p.snippets[key] = th.Fonts.Layout(spans, typeset.Frame{Width: key.width, LineHeight: gtx.Dp(theme.Body.LineHeight), MaxLines: 2})
	}
	paragraph := p.snippets[key]
	paragraph.Draw(gtx.Ops)
	theme.Name(gtx, paragraph.Size, hit.Snippet)
	return layout.Dimensions{Size: paragraph.Size}
}
