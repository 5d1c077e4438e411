package monitor

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits, in bytes, on the text that is kept.
const (
	maxName    = 160       // an id, a model, a branch, a tool's name
	maxLine    = 320       // a title, a prompt, an intent, a failure
	maxExcerpt = 600       // a reply, a question, a tool's input or result
	maxOutput  = 8 << 10   // a tool's input or result in a transcript
	maxMessage = 256 << 10 // a message in a transcript
	maxPath    = 4096
	maxChoices = 12
)

const ellipsis = "…"

// OneLine returns a copy of untrusted text that is safe on one line of a terminal or a label.
func OneLine(text string, limit int) string {
	return strings.Join(strings.Fields(block(strings.TrimSpace(text), limit)), " ")
}

// block returns a bounded copy of text in valid UTF-8, with no terminal escapes, no
// direction overrides, and no control characters but newlines and tabs.
func block(text string, limit int) string {
	var kept strings.Builder
	kept.Grow(min(len(text), limit+len(ellipsis)))
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case strings.HasPrefix(text[i:], "\x1b["):
			size = controlSequenceLength(text[i:])
		case hidden(r):
		case kept.Len()+utf8.RuneLen(r) > limit:
			return kept.String() + ellipsis
		default:
			kept.WriteRune(r)
		}
		i += size
	}
	return strings.TrimRightFunc(kept.String(), unicode.IsSpace)
}

func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\n' && r != '\t' || r == '\x7f'
	}
	return unicode.IsControl(r) || r >= '\u202A' && r <= '\u202E' || r >= '\u2066' && r <= '\u2069'
}

func controlSequenceLength(text string) int {
	const introducer = len("\x1b[")
	parameters := len(text[introducer:]) - len(strings.TrimLeft(text[introducer:], "0123456789;:?"))
	end := introducer + parameters
	if end < len(text) && text[end] >= '@' && text[end] <= '~' {
		end++
	}
	return end
}

// ending is block for the end of text, where an agent sums up or asks.
func ending(text string, limit int) string {
	if len(text) <= limit {
		return block(text, limit)
	}
	start := len(text) - limit
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return ellipsis + block(text[start:], limit)
}

// projectPath returns a copy of path if it is absolute and normalised, else nothing.
func projectPath(path string) string {
	if len(path) > 1 {
		path = strings.TrimSuffix(path, "/")
	}
	if !filepath.IsAbs(path) || filepath.Clean(path) != path || len(path) > maxPath ||
		!utf8.ValidString(path) || strings.ContainsRune(path, 0) {
		return ""
	}
	return strings.Clone(path)
}

func (q Question) bounded() Question {
	kept := Question{Kind: q.Kind, Text: block(q.Text, maxExcerpt), Detail: block(q.Detail, maxExcerpt)}
	for _, choice := range q.Choices[:min(len(q.Choices), maxChoices)] {
		if label := OneLine(choice.Label, maxLine); label != "" {
			kept.Choices = append(kept.Choices, Choice{label, OneLine(choice.Description, maxLine)})
		}
	}
	return kept
}

// startedOp is the kept form of a call that has just begun.
func startedOp(event *Event, limit int) ToolOp {
	return ToolOp{
		ID:      OneLine(event.Tool.ID, maxName),
		Name:    OneLine(event.Tool.Name, maxName),
		Intent:  OneLine(event.Tool.Intent, maxLine),
		Input:   block(event.Tool.Input, limit),
		Status:  ToolRunning,
		Started: event.Time,
	}
}

func (op *ToolOp) finish(event *Event, limit int) {
	op.Status, op.Result, op.Ended = event.Tool.Status, block(event.Tool.Result, limit), event.Time
}
