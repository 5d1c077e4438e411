package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Codex strips its servers' environment, gives a tool a minute, and asks before each call.
// These three tools only show things to the user, so to ask before them would be to ask twice.
const codexTable = `[mcp_servers.agentik]
command = %s
args = ["mcp"]
env_vars = ["XDG_RUNTIME_DIR"]
tool_timeout_sec = %d
default_tools_approval_mode = "approve"`

var codexEntry = []string{"mcp_servers", serverName}

type codexServer struct {
	Command string   `toml:"command"`
	Args    []string `toml:"args"`
}

func (s codexServer) ours() bool { return len(s.Args) > 0 && s.Args[0] == "mcp" }

func readCodex(text string) (entry codexServer, found bool, err error) {
	var config struct {
		Servers map[string]codexServer `toml:"mcp_servers"`
	}
	err = toml.Unmarshal([]byte(text), &config)
	if mistake, located := errors.AsType[*toml.DecodeError](err); located {
		line, _ := mistake.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	entry, found = config.Servers[serverName]
	return entry, found, err
}

// span is a run of bytes.
type span struct{ start, end int }

// codexSpans finds the tables of our entry, and the value of its command.
func codexSpans(text string) (tables []span, command span) {
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		expression := parser.Expression()
		var key []string
		var at int
		for parts := expression.Key(); parts.Next(); {
			key, at = append(key, string(parts.Node().Data)), int(parts.Node().Raw.Offset)
		}
		isHeader := expression.Kind != unstable.KeyValue
		if isHeader {
			table = key
		}
		switch {
		case len(table) < len(codexEntry) || !slices.Equal(table[:len(codexEntry)], codexEntry):
		case isHeader:
			tables = append(tables, span{strings.LastIndexByte(text[:at], '\n') + 1, lineEnd(text, at)})
		default:
			tables[len(tables)-1].end = lineEnd(text, int(expression.Raw.Offset+expression.Raw.Length))
			if value := expression.Value().Raw; len(table) == len(codexEntry) && slices.Equal(key, []string{"command"}) {
				command = span{int(value.Offset), int(value.Offset + value.Length)}
			}
		}
	}
	return tables, command
}

func lineEnd(text string, from int) int { return from + strings.IndexAny(text[from:]+"\n", "\r\n") }

func registerCodex(text, program string) (string, error) {
	entry, found, err := readCodex(text)
	switch _, command := codexSpans(text); {
	case err != nil || entry.ours() && entry.Command == program:
		return text, err
	case found && (!entry.ours() || command == span{}):
		return text, errNameTaken
	case found:
		return text[:command.start] + quote(program) + text[command.end:], nil
	}
	newline := newlineOf(text)
	table := strings.ReplaceAll(fmt.Sprintf(codexTable, quote(program), waitSeconds), "\n", newline)
	switch {
	case text == "":
		text = table + newline
	case strings.HasSuffix(text, newline):
		text += newline + table + newline
	default:
		text += newline + newline + table
	}
	if _, _, err := readCodex(text); err != nil {
		return "", errors.New("its mcp_servers is written inline, so no table can be added to it")
	}
	return text, nil
}

func unregisterCodex(text string) (string, error) {
	entry, _, err := readCodex(text)
	if err != nil || !entry.ours() {
		return text, err
	}
	newline := newlineOf(text)
	tables, _ := codexSpans(text)
	for _, table := range slices.Backward(tables) {
		before, after := text[:table.start], text[table.end:]
		if before == "" {
			after = strings.TrimPrefix(after, newline)
		}
		text = strings.TrimSuffix(strings.TrimSuffix(before, newline), newline) + after
	}
	if _, left, err := readCodex(text); left || err != nil {
		return "", fmt.Errorf("its %s is not a table of its own: remove it by hand", strings.Join(codexEntry, "."))
	}
	return text, nil
}
