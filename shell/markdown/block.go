// Package markdown holds an agent's text as a flat list of small blocks. No block is larger than
// a frame can lay out, whatever the text, and nothing in it is fetched or run.
package markdown

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"agentik/internal/plain"
)

// The most that one block holds.
const (
	MaxBytes = 640
	MaxLines = 10
)

// Kind says how a block is drawn.
type Kind uint8

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	CodeLines
	TableRow
	Rule
)

// Style is a set of marks on a span.
type Style uint16

// The marks.
const (
	Bold Style = 1 << iota
	Italic
	InlineCode
	Struck
	Added   // a line of a diff
	Removed // a line of a diff
	Hunk    // a diff's header line
)

// Span is a run of text in one style.
type Span struct {
	Text  string
	Style Style
	URL   string // set only for http and https
}

// IsWebAddress reports whether a link may be opened: only http and https may.
func IsWebAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != ""
}

// Cell is the text of a block, or of one column of a table row.
type Cell struct {
	Spans []Span
	Share float32 // of a table's width
	Right bool    // aligned to the right
}

// Block is one piece of a message. A long paragraph, code block or table is several.
type Block struct {
	Kind        Kind
	Cells       []Cell
	Level       int    // of a heading
	Indent      int    // depth of lists
	Quote       int    // depth of quotes
	Marker      string // a list item's bullet or number
	First, Last bool   // of the pieces that make up a paragraph, code block or table
	Glued       bool   // it continues the line that the block before it ends
	Language    string // or another title of a code block
	Source      string // the whole code block, on its first piece
}

// Text is the block's text, with a tab between cells.
func (b *Block) Text() string {
	var text strings.Builder
	for i, cell := range b.Cells {
		if i > 0 {
			text.WriteByte('\t')
		}
		for _, span := range cell.Spans {
			text.WriteString(span.Text)
		}
	}
	return text.String()
}

// Equal reports whether two blocks have the same cells, and so the same layout at one width.
func (b *Block) Equal(other *Block) bool {
	return b.Kind == other.Kind && b.Level == other.Level && b.First == other.First &&
		slices.EqualFunc(b.Cells, other.Cells, func(a, b Cell) bool {
			return a.Share == b.Share && a.Right == b.Right && slices.Equal(a.Spans, b.Spans)
		})
}

// Plain is text shown as it was typed.
func Plain(text string) []Block {
	return Split(Block{}, []Span{{Text: strings.TrimSpace(plain.Text(text))}})
}

// Code is text shown as a code block. A diff is coloured.
func Code(text string) []Block { return CodeShaped(Block{}, text) }

// TitledCode is Code under a title.
func TitledCode(title, text string) []Block {
	blocks := Code(text)
	if len(blocks) > 0 {
		blocks[0].Language = title
	}
	return blocks
}

// CodeShaped is Code with the depth and language of shape.
func CodeShaped(shape Block, source string) []Block {
	shape.Kind = CodeLines
	text := plain.Text(strings.TrimRight(source, "\r\n"))
	spans := []Span{{Text: text}}
	if isDiff(shape.Language, text) {
		spans = diffSpans(text)
	}
	blocks := Split(shape, spans)
	if len(blocks) > 0 {
		// What is copied is what is shown: hidden escapes must not reach a terminal by paste.
		blocks[0].Source = text
	}
	return blocks
}

func isDiff(language, text string) bool {
	if language != "" {
		return language == "diff" || language == "patch"
	}
	return strings.HasPrefix(text, "@@ ") || strings.Contains(text, "\n@@ ") || strings.HasPrefix(text, "*** Begin Patch")
}

func diffSpans(text string) []Span {
	var spans []Span
	for line := range strings.Lines(text) {
		var style Style
		switch {
		case strings.HasPrefix(line, "@@"), strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "):
			style = Hunk
		case line[0] == '+':
			style = Added
		case line[0] == '-':
			style = Removed
		}
		spans = append(spans, Span{Text: line, Style: style})
	}
	return spans
}

// Split cuts spans into blocks of the given shape: at a line end if it can, else after a sentence, else at a space.
func Split(shape Block, spans []Span) []Block {
	var blocks []Block
	var current []Span
	bytes, lines := 0, 0
	flush := func() {
		if len(current) == 0 {
			return
		}
		block := shape
		last := &current[len(current)-1]
		var endsLine bool
		last.Text, endsLine = strings.CutSuffix(last.Text, "\n")
		block.Cells = []Cell{{Spans: current}}
		blocks = append(blocks, block)
		current, bytes, lines = nil, 0, 0
		shape.Marker, shape.Glued = "", !endsLine
	}
	for _, span := range spans {
		for rest := span.Text; rest != ""; {
			length := fit(rest, MaxBytes-bytes, MaxLines-lines, len(current) == 0)
			if length > 0 {
				span.Text, rest = rest[:length], rest[length:]
				current = append(current, span)
				bytes, lines = bytes+length, lines+strings.Count(span.Text, "\n")
			}
			if rest != "" {
				flush()
			}
		}
	}
	flush()
	if len(blocks) > 0 {
		blocks[0].First, blocks[len(blocks)-1].Last = true, true
	}
	return blocks
}

// fit is how much of text goes into the room left. Only an empty block takes part of a word.
func fit(text string, bytes, lines int, empty bool) int {
	head := text[:min(len(text), bytes)]
	end := 0
	for ; lines > 0; lines-- {
		next := strings.IndexByte(head[end:], '\n')
		if next < 0 {
			break
		}
		end += next + 1
	}
	switch sentence, space := strings.LastIndex(head, ". "), strings.LastIndexByte(head, ' '); {
	case lines > 0 && len(head) == len(text):
		return len(text)
	case end > 0 || lines == 0:
		return end
	case sentence >= 0:
		return sentence + len(". ")
	case space >= 0:
		return space + 1
	case !empty:
		return 0
	}
	for !utf8.RuneStart(text[len(head)]) {
		head = head[:len(head)-1]
	}
	return len(head)
}
