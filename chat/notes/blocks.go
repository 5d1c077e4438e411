package notes

import (
	"strings"
)

const (
	tabWidth = 4
	// maxQuoteDepth is how many levels of quotes may hold tasks. What lies deeper is prose.
	maxQuoteDepth = 16
)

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

// container is the note itself, or a quote or callout in it, as far as it has been read.
type container struct {
	*note
	from      int
	enclosing int   // the item that it lies in
	open      []int // the items that the next line may lie in, outermost first

	fence                               string
	fenceStart, fenceIndent, fenceDepth int
}

// classify gives a range of lines their kinds and parents.
func (n *note) classify(from, to, enclosing int) {
	c := container{note: n, from: from, enclosing: enclosing}
	for at := from; at < to; at++ {
		if c.take(at); n.lines[at].kind == prose && n.lines[at].startsQuote() {
			end := n.enterQuote(at, to)
			n.classify(at, end, n.lines[at].parent)
			at = end - 1
		}
	}
	for at := c.fenceStart; c.fence != "" && at < to; at++ {
		n.lines[at].unclosed = true
	}
}

func (c *container) take(at int) {
	l := &c.lines[at]
	rest := l.text[len(l.leading()):]
	l.indent = columns(l.leading()[l.margin:])
	continues := at > c.from && c.lines[at-1].isText() && c.lines[at-1].depth == l.depth && !startsBlock(rest)
	if rest != "" && !continues {
		c.closeItems(l.indent)
	}
	if l.parent = c.enclosing; len(c.open) > 0 {
		l.parent = c.open[len(c.open)-1]
	}
	marker := markerLength(rest)
	switch {
	case c.fence != "":
		l.kind = code
		closes := strings.TrimRight(rest, " \t")
		if strings.HasPrefix(closes, c.fence) && strings.Trim(closes, c.fence[:1]) == "" && l.indent < c.fenceIndent+tabWidth {
			c.fence = ""
		}
	case rest == "":
		l.kind = blank
	case c.isIndentedCode(at):
		l.kind = code
	case fenceOf(rest[marker:]) != "":
		l.kind, c.fence = code, fenceOf(rest[marker:])
		c.fenceStart, c.fenceIndent, c.fenceDepth = at, l.indent+marker, len(c.open)
	case marker > 0:
		l.kind, l.content = item, len(l.text)-len(rest)+marker
		c.open = append(c.open, at)
	}
}

// closeItems ends the items that a line with this indent cannot lie in. A fenced block keeps its own open.
func (c *container) closeItems(indent int) {
	kept := 0
	if c.fence != "" {
		kept = c.fenceDepth
	}
	for len(c.open) > kept && c.lines[c.open[len(c.open)-1]].indent >= indent {
		c.open = c.open[:len(c.open)-1]
	}
}

// isIndentedCode knows that inside a list item, such code cannot interrupt text.
func (c *container) isIndentedCode(at int) bool {
	l := &c.lines[at]
	if len(c.open) == 0 {
		return l.indent >= tabWidth
	}
	parent, before := &c.lines[l.parent], c.lines[at-1].kind
	return (before == blank || before == code) && l.indent >= columns(parent.text[parent.margin:parent.content])+tabWidth
}

// enterQuote moves the margin of a quote's lines past their mark, and returns where the quote ends.
// Text that follows on from its last paragraph needs no mark.
func (n *note) enterQuote(at, limit int) int {
	for ; at < limit; at++ {
		l := &n.lines[at]
		inner, quoted := unquote(l.text[l.margin:])
		if !quoted && (startsBlock(l.unindented()) || n.lines[at-1].unindented() == "") {
			break
		}
		l.margin, l.depth = len(l.text)-len(inner), l.depth+1
	}
	return at
}

func (l *line) startsQuote() bool {
	return l.depth < maxQuoteDepth && strings.HasPrefix(l.unindented(), ">")
}

// unquote takes one quote's mark off a line, if it has one.
func unquote(text string) (inner string, quoted bool) {
	if inner, quoted = strings.CutPrefix(strings.TrimLeft(text, " \t"), ">"); !quoted {
		return text, false
	}
	return strings.TrimPrefix(inner, " "), true
}

// isText reports whether the next line may go on with this one's paragraph, however little it is indented.
func (l *line) isText() bool {
	return l.kind == item || l.kind == prose && !startsBlock(l.unindented())
}

// startsBlock holds for a line without its indent that cannot go on with a paragraph.
func startsBlock(text string) bool {
	afterHashes := strings.TrimLeft(text, "#")
	switch {
	case strings.Trim(text, " \t-*_+") == "": // a blank line, a rule or an empty item
		return true
	case afterHashes != text:
		return afterHashes == "" || afterHashes[0] == ' ' || afterHashes[0] == '\t'
	case strings.ContainsAny(text[:1], "><|"), strings.HasPrefix(text, "%%"), strings.HasPrefix(text, "$$"), strings.HasPrefix(text, "[^"):
		return true
	default:
		return markerLength(text) > 0 || fenceOf(text) != ""
	}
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
