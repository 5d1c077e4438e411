package settings

import (
	"bytes"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// entry is a table header or a key with its value, and the bytes that it spans.
type entry struct {
	key        string // dotted, lower case, with its table
	table      string // the header that it is under
	isHeader   bool
	isInline   bool // the value is an inline table
	start, end int
	valueStart int
}

// outline lists a file's entries up to its first syntax error.
func outline(text []byte) []entry {
	var entries []entry
	var parser unstable.Parser
	parser.Reset(text)
	table := ""
	for parser.NextExpression() {
		node := parser.Expression()
		var parts []string
		found := entry{start: -1}
		for key := node.Key(); key.Next(); {
			parts = append(parts, strings.ToLower(string(key.Node().Data)))
			raw := key.Node().Raw
			if found.start < 0 {
				found.start = int(raw.Offset)
			}
			found.end = int(raw.Offset + raw.Length)
		}
		found.key = strings.Join(parts, ".")
		if node.Kind == unstable.KeyValue {
			found.key = strings.TrimPrefix(table+"."+found.key, ".")
			found.valueStart = len(text) - len(bytes.TrimLeft(text[found.end:], " \t="))
			found.end = int(node.Raw.Offset + node.Raw.Length)
			found.isInline = node.Value().Kind == unstable.InlineTable
		} else {
			table, found.isHeader = found.key, true
		}
		found.table = table
		entries = append(entries, found)
	}
	return entries
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// lineOf finds the line that sets key, or the table that holds it.
func lineOf(text []byte, key string) int {
	line := 1
	for _, found := range outline(text) {
		if found.key == key || strings.HasPrefix(key, found.key+".") {
			line = lineAt(text, found.start)
		}
	}
	return line
}

// keyAt names the key on a line, even where that line does not parse.
func keyAt(text []byte, line int) string {
	table := ""
	for _, found := range outline(text) {
		if lineAt(text, found.start) > line {
			break
		}
		if lineAt(text, found.end) >= line {
			return found.key
		}
		table = found.table
	}
	lines := strings.Split(string(text), "\n")
	name, _, isPair := strings.Cut(lines[min(line, len(lines))-1], "=")
	if !isPair {
		return ""
	}
	return strings.TrimPrefix(table+"."+strings.TrimSpace(name), ".")
}
