package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"agentik/chat/inbox"
	"agentik/internal/plain"
)

const maxShownLine = 300

// show prints the lines that change, and none around them: those may hold keys.
func show(out io.Writer, before, after string) {
	if strings.Count(before, "\n") <= 1 {
		before, after = spread(before), spread(after)
	}
	for line := range strings.Lines(changedPart(before, after).Unified()) {
		if line = strings.TrimRight(line, "\r\n"); len(line) > maxShownLine {
			line = plain.Line(line, maxShownLine)
		}
		if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
			fmt.Fprintln(out, "  "+plain.Text(line))
		}
	}
}

// spread gives each member of minified JSON a line, so that only those that change are shown.
func spread(text string) string {
	var lines bytes.Buffer
	if json.Indent(&lines, []byte(text), "", "  ") != nil {
		return text
	}
	return lines.String()
}

// changedPart leaves out the lines at either end that are the same, or only gain or lose a comma.
// A diff of the whole would pair our closing braces with the user's.
func changedPart(before, after string) inbox.Diff {
	a, b := strings.Split(before, "\n"), strings.Split(after, "\n")
	same := func(x, y string) bool { return strings.TrimRight(x, ",\r") == strings.TrimRight(y, ",\r") }
	for len(a) > 0 && len(b) > 0 && same(a[0], b[0]) {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && same(a[len(a)-1], b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return inbox.Diff{Old: strings.Join(append(a, ""), "\n"), New: strings.Join(append(b, ""), "\n")}
}
