// Package plain makes untrusted text safe to show: it cannot move a cursor, reorder its
// neighbours or pile marks over other lines.
package plain

import (
	"fmt"
	"strings"
	"unicode"
)

// maxMarks is more combining marks than any script puts on one letter.
const maxMarks = 6

// Text drops control and direction characters, but keeps line ends and tabs.
func Text(text string) string {
	marks := 0
	return strings.Map(func(r rune) rune {
		if r >= ' ' && r <= '~' || r == '\n' || r == '\t' {
			marks = 0
			return r
		}
		switch {
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		case unicode.In(r, unicode.Zl, unicode.Zp):
			return '\n'
		case unicode.In(r, unicode.Mn, unicode.Me):
			if marks++; marks > maxMarks {
				return -1
			}
		case !unicode.Is(unicode.Cf, r):
			marks = 0
		}
		return r
	}, text)
}

// Line is Text on one line of at most limit characters, with an ellipsis where it was cut.
func Line(text string, limit int) string {
	const slack = 16 // bytes looked at for each character kept
	cut := len(text) > limit*slack
	if cut {
		text = strings.ToValidUTF8(text[:limit*slack], "")
	}
	line := strings.Join(strings.Fields(Text(text)), " ")
	if runes := []rune(line); len(runes) > limit {
		line, cut = string(runes[:limit-1]), true
	}
	if cut {
		return line + "…"
	}
	return line
}

// Visible spells out every character that would not be seen, for text that the user must judge exactly.
// Line ends stay line ends.
func Visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		invisible := unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		if r == '\n' || r == '\t' || unicode.IsPrint(r) && !invisible {
			shown.WriteRune(r)
		} else {
			fmt.Fprintf(&shown, "<U+%04X>", r)
		}
	}
	return shown.String()
}
