// Package gfm parses GitHub-flavoured Markdown into blocks. It is apart from them because goldmark
// takes over a millisecond to initialise, which the command line should not pay.
package gfm

import (
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	east "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"agentik/internal/plain"
	"agentik/shell/markdown"
)

// maxDepth is the deepest that lists, and quotes, are indented.
const maxDepth = 5

var sharedParser = sync.OnceValue(func() parser.Parser { return parser.New(parser.WithExtensions(extension.NewGFMParser())) })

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
	doc.addChildren(sharedParser().Parse(doc.source), markdown.Block{})
	return doc.blocks
}

type document struct {
	source []byte
	blocks []markdown.Block
}

func (d *document) addChildren(parent ast.Node, shape markdown.Block) {
	for node := range parent.Children() {
		d.add(node, shape)
		shape.Marker = ""
	}
}

func (d *document) add(node ast.Node, shape markdown.Block) {
	switch node := node.(type) {
	case *ast.Heading:
		shape.Kind, shape.Level = markdown.Heading, node.Level
		d.blocks = append(d.blocks, markdown.Split(shape, d.spans(node))...)
	case *ast.Paragraph:
		d.blocks = append(d.blocks, markdown.Split(shape, d.spans(node))...)
	case *ast.CodeBlock:
		language, _ := node.Language(d.source)
		shape.Language = strings.ToLower(plain.Line(language, 24))
		d.blocks = append(d.blocks, markdown.CodeShaped(shape, node.Value.Str(d.source))...)
	case *ast.HTMLBlock:
		html := strings.TrimSpace(node.Value.Str(d.source))
		d.blocks = append(d.blocks, markdown.Split(shape, []markdown.Span{{Text: html}})...)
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
	for item := range list.Children() {
		shape.Marker = "•"
		if list.IsOrdered() {
			shape.Marker = strconv.Itoa(number) + "."
			number++
		}
		d.addChildren(item, shape)
	}
}
