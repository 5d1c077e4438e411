package typeset

import (
	"image/color"
	"strings"
	"unicode"
	"unicode/utf8"

	"gioui.org/io/system"
	"gioui.org/text"
	"golang.org/x/image/math/fixed"
)

const tabWidth = 4 // spaces

// Span is a run of text with one look.
type Span struct {
	Text       string
	Face       Face
	Size       float32 // pixels; rounded, because the shaper spaces letters for a whole size
	Color      color.NRGBA
	Background color.NRGBA
	Band       bool // the background fills the whole line
	Underline  bool
	Struck     bool
}

// cluster is the glyphs of one indivisible piece of text, such as a letter with its accents.
type cluster struct {
	start, end  int // bytes of the whole text
	glyphs      []text.Glyph
	shaper      *text.Shaper
	span        *Span
	advance     fixed.Int26_6
	rightToLeft bool
	blank       bool
	newline     bool
}

// shape turns a span that starts at offset into clusters in reading order.
func (f *Fonts) shape(clusters []cluster, span *Span, offset int, rightToLeft bool) []cluster {
	for line := range strings.Lines(span.Text) {
		content, ended := strings.CutSuffix(line, "\n")
		if content != "" {
			clusters = f.shapeLine(clusters, span, content, offset, rightToLeft)
		}
		offset += len(line)
		if ended {
			clusters = append(clusters, cluster{start: offset - 1, end: offset, span: span, blank: true, newline: true})
		}
	}
	return clusters
}

func (f *Fonts) shapeLine(clusters []cluster, span *Span, content string, offset int, rightToLeft bool) []cluster {
	shaper, font := f.Shaper(span.Face, content)
	parameters := text.Parameters{Font: font, PxPerEm: fixed.I(int(span.Size + 0.5)), MaxWidth: 1 << 22, DisableSpaceTrim: true}
	if rightToLeft {
		parameters.Locale.Direction = system.RTL
	}
	shaper.LayoutString(parameters, strings.ReplaceAll(content, "\t", " "))
	first, at := len(f.glyphs), 0
	for glyph, more := shaper.NextGlyph(); more; glyph, more = shaper.NextGlyph() {
		f.glyphs = append(f.glyphs, glyph)
		if glyph.Flags&text.FlagClusterBreak == 0 || at == len(content) {
			continue
		}
		next := cluster{
			start: offset + at, glyphs: f.glyphs[first:], shaper: shaper, span: span,
			rightToLeft: glyph.Flags&text.FlagTowardOrigin != 0,
			blank:       content[at] == ' ' || content[at] == '\t',
		}
		next.measure(content[at])
		for range glyph.Runes {
			_, size := utf8.DecodeRuneInString(content[at:])
			at += size
		}
		next.end, first = offset+at, len(f.glyphs)
		clusters = append(clusters, next)
	}
	return clusters
}

// measure makes the glyphs' positions relative to the cluster, and adds up its width.
func (c *cluster) measure(firstByte byte) {
	left := c.glyphs[0].X
	for _, glyph := range c.glyphs {
		left = min(left, glyph.X)
		c.advance += glyph.Advance
	}
	for i := range c.glyphs {
		c.glyphs[i].X -= left
	}
	if firstByte == ' ' && c.span.Face != Mono {
		// After an emoji a space comes from the emoji font, and is as wide as one.
		c.advance = min(c.advance, fixed.Int26_6(c.span.Size*64/3))
	}
	if firstByte == '\t' {
		c.advance *= tabWidth
	}
}

// startsRightToLeft reports whether the first letter is of a right-to-left script.
func startsRightToLeft(content string) bool {
	for _, r := range content {
		if unicode.IsLetter(r) {
			return r > unicode.MaxLatin1 && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
		}
	}
	return false
}
