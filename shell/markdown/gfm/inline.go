package gfm

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"

	"agentik/internal/plain"
	"agentik/shell/markdown"
)

func (d *document) spans(parent ast.Node) []markdown.Span {
	var runs spanBuilder
	runs.add(markdown.Span{}, checkbox(parent))
	d.addInlines(&runs, parent, markdown.Span{})
	return runs.finish()
}

// checkbox is what a paragraph begins with if it is the first of a task.
func checkbox(paragraph ast.Node) string {
	status, isTask := extension.TaskStatusOf(paragraph.Parent())
	switch {
	case !isTask || paragraph.PreviousSibling() != nil:
		return ""
	case status == extension.TaskStatusCompleted:
		return "[x] "
	default:
		return "[ ] "
	}
}

func (d *document) addInlines(runs *spanBuilder, parent ast.Node, outer markdown.Span) {
	for node := range parent.Children() {
		look := outer
		switch node := node.(type) {
		case *ast.Text:
			runs.add(look, d.decoded(node.Value))
			if node.SoftLineBreak() || node.HardLineBreak() {
				runs.add(look, "\n") // agents mean their line ends, as in a terminal
			}
		case *ast.RawHTML:
			runs.add(look, node.Value.Str(d.source))
		case *ast.AutoLink:
			runs.add(linked(look, d.decoded(node.Destination)), d.decoded(node.Label))
		case *ast.CodeSpan:
			look.Style |= markdown.InlineCode
			runs.add(look, d.decoded(node.Value))
		case *east.Strikethrough:
			look.Style |= markdown.Struck
		case *ast.Emphasis:
			look.Style |= markdown.Italic
		case *ast.Strong:
			look.Style |= markdown.Bold
		case *ast.Link:
			look = linked(look, d.decoded(node.Destination))
		case *ast.Image:
			look = linked(look, d.decoded(node.Destination))
			runs.add(look, "Image: ")
		}
		d.addInlines(runs, node, look)
	}
}

// decoded cleans the text again, because a character reference can spell a control character.
func (d *document) decoded(value text.Value) string { return plain.Text(value.Value(d.source)) }

func linked(span markdown.Span, address string) markdown.Span {
	if markdown.IsWebAddress(address) {
		span.URL = address
	}
	return span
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
