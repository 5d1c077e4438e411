package chat

import (
	"strings"
	"unicode/utf8"
)

// A long text is held as several messages, so that following it costs what is new and not the whole.
const (
	splitAtParagraph = 8 << 10
	splitAtLine      = 32 << 10
	splitAtSpace     = 48 << 10
	splitCodeAtLine  = 192 << 10
	splitAnywhere    = 256 << 10
)

// stream is the message that chunks are being added to.
type stream struct {
	id        string
	text      strings.Builder
	lineStart int
	fence     string // what opened the code block that the text is in
}

// take adds text up to the place where the next message should begin, and returns the rest.
func (s *stream) take(text string) (rest string) {
	for text != "" && !s.full(text) {
		size := len(text)
		if room := splitAtSpace - s.text.Len(); size > room { // any character may be the last from here on
			size = max(room, 1)
			for size < len(text) && !utf8.RuneStart(text[size]) {
				size++
			}
		}
		if end := strings.IndexByte(text[:size], '\n'); end >= 0 {
			size = end + 1
		}
		s.text.WriteString(text[:size])
		if text[size-1] == '\n' {
			s.endLine()
		}
		text = text[size:]
	}
	return text
}

func (s *stream) full(next string) bool {
	held, size := s.text.String(), s.text.Len()
	atLine := s.lineStart == size
	switch {
	case size >= splitAnywhere:
		return true
	case s.fence != "":
		return size >= splitCodeAtLine && atLine
	case size >= splitAtSpace:
		return atLine || held[size-1] == ' '
	case size >= splitAtLine:
		return atLine
	default:
		indented := strings.ContainsRune(" \t\n", rune(next[0]))
		return size >= splitAtParagraph && strings.HasSuffix(held, "\n\n") && !indented
	}
}

func (s *stream) endLine() {
	line := strings.TrimSpace(s.text.String()[s.lineStart:])
	s.lineStart = s.text.Len()
	switch {
	case s.fence != "":
		if strings.HasPrefix(line, s.fence) && strings.Trim(line, s.fence[:1]) == "" {
			s.fence = ""
		}
	case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
		s.fence = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
	}
}
