package gfm

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"agentik/internal/plain"
	"agentik/shell/markdown"
)

func (d *document) spans(parent ast.Node) []markdown.Span {
	var runs spanBuilder
	d.addInlines(&runs, parent, markdown.Span{})
	return runs.finish()
}

func (d *document) addInlines(runs *spanBuilder, parent ast.Node, outer markdown.Span) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		look := outer
		switch node := node.(type) {
		case *ast.Text:
			runs.add(look, d.textOf(node))
		case *ast.String:
			runs.add(look, string(node.Value))
		case *ast.RawHTML:
			runs.add(look, string(node.Segments.Value(d.source)))
		case *ast.AutoLink:
			runs.add(linked(look, node.URL(d.source)), string(node.Label(d.source)))
		case *east.TaskCheckBox:
			runs.add(look, map[bool]string{true: "[x] ", false: "[ ] "}[node.IsChecked])
		case *ast.CodeSpan:
			look.Style |= markdown.InlineCode
		case *east.Strikethrough:
			look.Style |= markdown.Struck
		case *ast.Emphasis:
			look.Style |= map[int]markdown.Style{1: markdown.Italic, 2: markdown.Bold}[node.Level]
		case *ast.Link:
			look = linked(look, node.Destination)
		case *ast.Image:
			look = linked(look, node.Destination)
			runs.add(look, "Image: ")
		}
		d.addInlines(runs, node, look)
	}
}

func (d *document) textOf(node *ast.Text) string {
	value := node.Value(d.source)
	if node.IsRaw() {
		return string(value)
	}
	// A character reference can spell a control character.
	text := plain.Text(string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))))
	if node.SoftLineBreak() || node.HardLineBreak() {
		return text + "\n" // agents mean their line ends, as in a terminal
	}
	return text
}

func linked(s markdown.Span, destination []byte) markdown.Span {
	if address := string(destination); markdown.IsWebAddress(address) {
		s.URL = address
	}
	return s
}

// spanBuilder joins neighbouring text that looks the same.
type spanBuilder struct {
	spans []markdown.Span
	look  markdown.Span
	text  strings.Builder
}

func (b *spanBuilder) add(look markdown.Span, text string) {
	if look != b.look {
		b.finish()
		b.look = look
	}
	b.text.WriteString(text)
}

func (b *spanBuilder) finish() []markdown.Span {
	if b.text.Len() > 0 {
		b.spans = append(b.spans, markdown.Span{Text: b.text.String(), Style: b.look.Style, URL: b.look.URL})
		b.text.Reset()
	}
	return b.spans
}
