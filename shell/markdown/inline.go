package markdown

import (
	"net/url"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"agentik/internal/plain"
)

// IsWebAddress reports whether a link may be opened: only http and https may.
func IsWebAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != ""
}

func (d *document) spans(parent ast.Node) []Span {
	var runs spanBuilder
	d.addInlines(&runs, parent, Span{})
	return runs.finish()
}

func (d *document) addInlines(runs *spanBuilder, parent ast.Node, outer Span) {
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
			runs.add(look.linked(node.URL(d.source)), string(node.Label(d.source)))
		case *east.TaskCheckBox:
			runs.add(look, map[bool]string{true: "[x] ", false: "[ ] "}[node.IsChecked])
		case *ast.CodeSpan:
			look.Style |= InlineCode
		case *east.Strikethrough:
			look.Style |= Struck
		case *ast.Emphasis:
			look.Style |= map[int]Style{1: Italic, 2: Bold}[node.Level]
		case *ast.Link:
			look = look.linked(node.Destination)
		case *ast.Image:
			look = look.linked(node.Destination)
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

func (s Span) linked(destination []byte) Span {
	if address := string(destination); IsWebAddress(address) {
		s.URL = address
	}
	return s
}

// spanBuilder joins neighbouring text that looks the same.
type spanBuilder struct {
	spans []Span
	look  Span
	text  strings.Builder
}

func (b *spanBuilder) add(look Span, text string) {
	if look != b.look {
		b.finish()
		b.look = look
	}
	b.text.WriteString(text)
}

func (b *spanBuilder) finish() []Span {
	if b.text.Len() > 0 {
		b.spans = append(b.spans, Span{Text: b.text.String(), Style: b.look.Style, URL: b.look.URL})
		b.text.Reset()
	}
	return b.spans
}
