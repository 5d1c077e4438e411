// Package gfm parses GitHub-flavoured Markdown into blocks. It is apart from them because goldmark
// takes over a millisecond to initialise, which the command line should not pay.
package gfm

import (
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"agentik/internal/plain"
	"agentik/shell/markdown"
)

// maxDepth is the deepest that lists, and quotes, are indented.
const maxDepth = 5

var sharedParser = sync.OnceValue(func() parser.Parser { return goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser() })

// Parse reads GitHub-flavoured Markdown. HTML is shown as text, and an image as a link to it.
func Parse(message string) (blocks []markdown.Block) {
	defer func() {
		if recover() != nil { // the parser's fault must not be an agent's way to end the pill
			blocks = markdown.Plain(message)
		}
	}()
	return parse(message)
}

func parse(message string) []markdown.Block {
	source := plain.Text(message)
	if tooCostly(source) {
		return markdown.Plain(message)
	}
	doc := document{source: []byte(source)}
	doc.addChildren(sharedParser().Parse(text.NewReader(doc.source)), markdown.Block{})
	return doc.blocks
}

type document struct {
	source []byte
	blocks []markdown.Block
}

func (d *document) addChildren(parent ast.Node, shape markdown.Block) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		d.add(node, shape)
		shape.Marker = ""
	}
}

func (d *document) add(node ast.Node, shape markdown.Block) {
	switch node := node.(type) {
	case *ast.Heading:
		shape.Kind, shape.Level = markdown.Heading, node.Level
		d.blocks = append(d.blocks, markdown.Split(shape, d.spans(node))...)
	case *ast.Paragraph, *ast.TextBlock:
		d.blocks = append(d.blocks, markdown.Split(shape, d.spans(node))...)
	case *ast.FencedCodeBlock:
		shape.Language = strings.ToLower(plain.Line(string(node.Language(d.source)), 24))
		d.blocks = append(d.blocks, markdown.CodeShaped(shape, string(node.Lines().Value(d.source)))...)
	case *ast.CodeBlock:
		d.blocks = append(d.blocks, markdown.CodeShaped(shape, string(node.Lines().Value(d.source)))...)
	case *ast.HTMLBlock:
		html := node.Lines().Value(d.source)
		if node.HasClosure() {
			html = append(html, node.ClosureLine.Value(d.source)...)
		}
		d.blocks = append(d.blocks, markdown.Split(shape, []markdown.Span{{Text: strings.TrimSpace(string(html))}})...)
	case *ast.ThematicBreak:
		shape.Kind, shape.First, shape.Last = markdown.Rule, true, true
		d.blocks = append(d.blocks, shape)
	case *ast.Blockquote:
		shape.Quote = min(shape.Quote+1, maxDepth)
		d.addChildren(node, shape)
	case *ast.List:
		d.addList(node, shape)
	case *east.Table:
		d.addTable(node, shape)
	}
}

func (d *document) addList(list *ast.List, shape markdown.Block) {
	shape.Indent = min(shape.Indent+1, maxDepth)
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		shape.Marker = "•"
		if list.IsOrdered() {
			shape.Marker = strconv.Itoa(number) + "."
			number++
		}
		d.addChildren(item, shape)
	}
}
