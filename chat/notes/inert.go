package notes

import (
	"regexp"
	"strings"
	"sync"

	"agentik/internal/plain"
)

const replyLength = 200 // characters

var (
	blockMarks  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\s*(?:[-*+]\s|\d+[.)]\s|#+\s|>|\[.\]\s))+`) })
	longNumber  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{12,}`) })
	sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!?] |[。！？]`) })
	// active is whatever Markdown, Obsidian or their plugins would act on, bare addresses included.
	active = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("[\\\\`*_\\[\\]<>#$~^|&@{}]|==+|%%+|::+|:/|(?i)www\\.")
	})
)

// inert makes one line of a reply's prose. It keeps the end, where an agent sums up or asks.
func inert(reply string) string {
	var prose []string
	// The monitor gives only the end of a long reply, which may start inside a code block.
	inCode := strings.HasPrefix(reply, "…") && strings.Count(reply, "```")%2 == 1
	for line := range strings.Lines(reply) {
		if fenceOf(strings.TrimSpace(line)) != "" {
			inCode = !inCode
		} else if !inCode {
			prose = append(prose, blockMarks().ReplaceAllString(line, ""))
		}
	}
	text := strings.NewReplacer("**", "", "`", "").Replace(plain.Text(strings.Join(prose, " ")))
	text = longNumber().ReplaceAllString(strings.Join(strings.Fields(text), " "), "…") // it may be a card's or an account's
	if runes := []rune(text); len(runes) > replyLength {
		text = string(runes[len(runes)-replyLength:])
		if end := sentenceEnd().FindStringIndex(text); end != nil && end[1] < len(text) {
			text = text[end[1]:]
		}
		text = "… " + text
	}
	return escape(text)
}

// escape leaves text readable, but unable to make a link, a tag or any markup.
func escape(text string) string {
	return active().ReplaceAllStringFunc(text, func(found string) string {
		var escaped strings.Builder
		for _, r := range found {
			if r != 'w' && r != 'W' {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
		return escaped.String()
	})
}
