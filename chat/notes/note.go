// Package notes hands Markdown tasks to agents and keeps the record in the note. It changes a task's
// keyword and the lines that it wrote itself, and keeps every other byte.
package notes

import (
	"errors"
	"strings"
)

const (
	byteOrderMark = "\uFEFF"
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
	unclosed     bool  // it lies in a fenced code block that never ends
	depth        uint8 // how many quotes it lies in
	margin       int   // the bytes that their marks take
	indent       int   // columns, after the margin
	content      int   // where an item's text starts, in bytes
	parent       int   // the item that it lies in
}

// note is a parsed file, and the changes that are to be made to it.
type note struct {
	mark     string
	lines    []line
	newline  string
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
	n.classify(n.markFrontMatter(), len(n.lines), noParent)
	return n, nil
}

var errUnclosed = errors.New("a code block is never closed, and would swallow the record")

// endsInCode reports whether a line added at the end would lie in a code block.
func (n *note) endsInCode() bool {
	last := len(n.lines) - 1
	return last >= 0 && n.lines[last].unclosed && n.lines[last].depth == 0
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

// isChild holds for an item that lies in another, with no quote between them.
func (n *note) isChild(at int) bool {
	l := &n.lines[at]
	return l.kind == item && l.parent != noParent && n.lines[l.parent].depth == l.depth
}

func (n *note) children(at int) []int {
	var items []int
	for i, last := at+1, n.end(at); i <= last; i++ {
		if n.isChild(i) && n.lines[i].parent == at {
			items = append(items, i)
		}
	}
	return items
}

func (l *line) unindented() string { return strings.TrimLeft(l.text[l.margin:], " \t") }

// leading is the marks of the line's quotes, and its indent.
func (l *line) leading() string { return l.text[:len(l.text)-len(l.unindented())] }

func (l *line) body() string { return l.text[l.content:] }

// childIndent is how the children of an item are indented, or should be.
func (n *note) childIndent(at int) string {
	if children := n.children(at); len(children) > 0 {
		return n.lines[children[0]].leading()
	}
	own := n.lines[at].leading()
	if strings.HasPrefix(own, " ") || n.lines[at].depth > 0 { // after a quote's mark, a tab is too narrow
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
