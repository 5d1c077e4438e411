// Package notes hands Markdown tasks to agents and keeps the record in the note. It changes a task's
// keyword and the lines that it wrote itself, and keeps every other byte.
package notes

import (
	"errors"
	"slices"
	"strings"
)

const (
	byteOrderMark = "\uFEFF"
	tabWidth      = 4
	noParent      = -1
)

type lineKind uint8

const (
	prose lineKind = iota
	blank
	item
	code
	frontMatter
)

type line struct {
	text, ending string
	kind         lineKind
	indent       int // columns
	content      int // where an item's text starts, in bytes
	parent       int // the item that it lies in
}

// note is a parsed file, and the changes that are to be made to it.
type note struct {
	mark     string
	lines    []line
	newline  string
	unclosed bool // it ends inside a fenced code block
	replaced map[int]string
	added    map[int][]string // after a line; -1 is the start of an empty note
}

func parse(text string) (*note, error) {
	if strings.Contains(text, "\x00") {
		return nil, errors.New("it is not a UTF-8 text file")
	}
	body := strings.TrimPrefix(text, byteOrderMark)
	n := &note{mark: text[:len(text)-len(body)], newline: "\n", replaced: map[int]string{}, added: map[int][]string{}}
	separator := "\n"
	if !strings.Contains(body, "\n") && strings.Contains(body, "\r") {
		separator, n.newline = "\r", "\r"
	}
	n.lines = make([]line, 0, strings.Count(body, separator)+1)
	for whole := range strings.SplitAfterSeq(body, separator) {
		if whole == "" {
			break
		}
		text := strings.TrimSuffix(strings.TrimSuffix(whole, "\n"), "\r")
		n.lines = append(n.lines, line{text: text, ending: whole[len(text):], parent: noParent})
	}
	if len(n.lines) > 0 && n.lines[0].ending == "\r\n" {
		n.newline = "\r\n"
	}
	n.classify(n.markFrontMatter())
	return n, nil
}

// markFrontMatter returns the first line after it.
func (n *note) markFrontMatter() int {
	isRule := func(i int) bool { return strings.TrimRight(n.lines[i].text, " \t") == "---" }
	if len(n.lines) == 0 || !isRule(0) {
		return 0
	}
	for end := 1; end < len(n.lines); end++ {
		if isRule(end) || n.lines[end].text == "..." {
			for i := range end + 1 {
				n.lines[i].kind = frontMatter
			}
			return end + 1
		}
	}
	return 0
}

func (n *note) classify(from int) {
	var open []int // the items that the line may lie in, outermost first
	var fence string
	var fenceIndent, fenceDepth int
	for i := from; i < len(n.lines); i++ {
		l := &n.lines[i]
		rest := strings.TrimLeft(l.text, " \t")
		l.indent = columns(l.text[:len(l.text)-len(rest)])
		for rest != "" && len(open) > 0 && n.lines[open[len(open)-1]].indent >= l.indent && (fence == "" || len(open) > fenceDepth) {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			l.parent = open[len(open)-1]
		}
		marker := markerLength(rest)
		switch {
		case fence != "":
			l.kind = code
			if closes := strings.TrimRight(rest, " \t"); strings.HasPrefix(closes, fence) && strings.Trim(closes, fence[:1]) == "" &&
				l.indent < fenceIndent+tabWidth {
				fence = ""
			}
		case rest == "":
			l.kind = blank
		case l.indent >= tabWidth && len(open) == 0, n.indentedInItem(i):
			l.kind = code
		case fenceOf(rest[marker:]) != "":
			l.kind, fence, fenceIndent, fenceDepth = code, fenceOf(rest[marker:]), l.indent+marker, len(open)
		case marker > 0:
			l.kind, l.content, open = item, len(l.text)-len(rest)+marker, append(open, i)
		}
	}
	n.unclosed = fence != ""
}

// indentedInItem reports whether a line is indented code inside a list item. Such code cannot interrupt text.
func (n *note) indentedInItem(at int) bool {
	l := &n.lines[at]
	if l.parent == noParent {
		return false
	}
	parent, before := &n.lines[l.parent], n.lines[at-1].kind
	return (before == blank || before == code) && l.indent >= columns(parent.text[:parent.content])+tabWidth
}

var errUnclosed = errors.New("a code block is never closed, and would swallow the record")

// endsInCode reports whether a line added after this one would lie in a code block that is never closed.
func (n *note) endsInCode(at int) bool {
	return n.unclosed && !slices.ContainsFunc(n.lines[at+1:], func(l line) bool { return l.kind != code }) && n.lines[at].kind == code
}

func columns(indent string) (width int) {
	for _, r := range indent {
		if width++; r == '\t' {
			width += tabWidth - 1 - (width-1)%tabWidth
		}
	}
	return width
}

// markerLength measures a list marker with the space after it. It is zero if the text starts with none.
func markerLength(text string) int {
	rest := strings.TrimLeft(text, "0123456789")
	signs := ".)"
	if len(rest) == len(text) {
		signs = "-*+"
	}
	if len(rest) < 2 || !strings.Contains(signs, rest[:1]) || rest[1] != ' ' && rest[1] != '\t' {
		return 0
	}
	if isRule := strings.Trim(text, " \t"+text[:1]) == ""; isRule {
		return 0
	}
	return len(text) - len(strings.TrimLeft(rest[1:], " \t"))
}

// fenceOf returns the run of backticks or tildes with which a line opens a code block.
func fenceOf(text string) string {
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return text[:len(text)-len(info)]
}

// end is the last line of an item and all that lies in it.
func (n *note) end(at int) int {
	last := at
	for i := at + 1; i < len(n.lines) && n.lines[i].parent >= at; i++ {
		if n.lines[i].kind != blank {
			last = i
		}
	}
	return last
}

func (n *note) children(at int) []int {
	var items []int
	for i, last := at+1, n.end(at); i <= last; i++ {
		if n.lines[i].kind == item && n.lines[i].parent == at {
			items = append(items, i)
		}
	}
	return items
}

func (l *line) leading() string { return l.text[:len(l.text)-len(strings.TrimLeft(l.text, " \t"))] }

func (l *line) body() string { return l.text[l.content:] }

// childIndent is how the children of an item are indented, or should be.
func (n *note) childIndent(at int) string {
	if children := n.children(at); len(children) > 0 {
		return n.lines[children[0]].leading()
	}
	own := n.lines[at].leading()
	if strings.HasPrefix(own, " ") {
		return own + "    "
	}
	return own + "\t"
}

func (n *note) addAfter(at int, texts ...string) { n.added[at] = append(n.added[at], texts...) }

// String is the note with its changes. An added line brings its own line break before it, so even
// a missing one at the end of the file stays missing.
func (n *note) String() string {
	var text strings.Builder
	text.WriteString(n.mark)
	for _, added := range n.added[-1] {
		text.WriteString(added + n.newline)
	}
	for i, l := range n.lines {
		if replacement, found := n.replaced[i]; found {
			l.text = replacement
		}
		text.WriteString(l.text)
		for _, added := range n.added[i] {
			text.WriteString(n.breakOf(l) + added)
		}
		text.WriteString(l.ending)
	}
	return text.String()
}

func (n *note) breakOf(l line) string {
	if strings.HasSuffix(l.ending, "\n") {
		return l.ending
	}
	return n.newline
}
