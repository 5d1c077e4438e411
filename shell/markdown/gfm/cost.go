package gfm

import "strings"

// The limits keep from the parser the inputs on which it is slow. Past one, a message is shown as plain text.
const (
	maxMarkdownBytes = 256 << 10
	maxLineBytes     = 8 << 10
	// maxCells bounds tables, whose short rows are filled up to the header's width.
	maxCells = 100_000
	// maxMarkPairs bounds emphasis: each mark may be tried against every earlier one of its paragraph.
	maxMarkPairs = 50_000_000
	// maxLevelLines bounds nesting: each line is offered to every open list and quote.
	maxLevelLines = 1_000_000
)

func tooCostly(message string) bool {
	if len(message) > maxMarkdownBytes {
		return true
	}
	var columns, cells, marks, markPairs, deepest, levelLines int
	for line := range strings.Lines(message) {
		if strings.Trim(line, " \t\n") == "" {
			columns, marks = 0, 0
		}
		if strings.Trim(line, "|-:> \t\n") == "" {
			columns = max(columns, strings.Count(line, "|"))
		}
		added := strings.Count(line, "*") + strings.Count(line, "_") + strings.Count(line, "~")
		marks += added
		deepest = max(deepest, levels(line))
		cells, markPairs, levelLines = cells+columns, markPairs+added*marks, levelLines+deepest
		if len(line) > maxLineBytes || cells > maxCells || markPairs > maxMarkPairs || levelLines > maxLevelLines {
			return true
		}
	}
	return false
}

// levels is no less than the depth of the lists and quotes that a line starts in.
func levels(line string) int {
	prefix := line[:len(line)-len(strings.TrimLeft(line, " \t>-*+.)0123456789"))]
	return strings.Count(prefix, " ") + 2*strings.Count(prefix, "\t") + strings.Count(prefix, ">")
}
