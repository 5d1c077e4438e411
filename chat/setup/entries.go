package setup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentik/chat/hook"
	"agentik/chat/inbox"
)

const (
	serverName = "agentik"
	// waitSeconds outlasts a request's default time-out, so that the agent hears of it.
	waitSeconds = 1860
)

var errNameTaken = fmt.Errorf("it has another MCP server named %q", serverName)

// server is how one agent's JSON settings name an MCP server.
type server struct {
	table    string
	template string   // the entry, with a verb for the program
	program  []string // where in it the program is
	word     []string // where in it "mcp" is
}

func (s server) register(f *jsonFile, program string) error {
	entry := []string{s.table, serverName}
	if !f.get(entry...).Exists() {
		return f.add(entry[:1], serverName, fmt.Sprintf(s.template, quote(program)))
	}
	old := f.get(append(entry, s.program...)...)
	if !s.registered(f) || !old.Exists() {
		return errNameTaken
	}
	if old.Str != program { // Agentik has moved. What the user added to the entry stays.
		f.replace(old, quote(program))
	}
	return nil
}

func (s server) registered(f *jsonFile) bool {
	return f.get(append([]string{s.table, serverName}, s.word...)...).Str == "mcp"
}

func (s server) unregister(f *jsonFile) {
	if s.registered(f) {
		f.remove(s.table, serverName)
	}
}

// afterProgram returns what follows Agentik's own name in a shell command that starts with it.
func afterProgram(command, program string) (rest string, ours bool) {
	if rest, ours = strings.CutPrefix(command, inbox.Quote(program)+" "); ours {
		return rest, true
	}
	first, rest, _ := strings.Cut(command, " ")
	if quoted, isQuoted := strings.CutPrefix(command, "'"); isQuoted {
		first, rest, _ = strings.Cut(quoted, "' ")
	}
	return rest, first == "agentik" || strings.HasSuffix(first, "/agentik")
}

var permissionHooks = []string{"hooks", "PermissionRequest"}

// findHook returns the path of our hook, if it is there, and its arguments.
func findHook(f *jsonFile, program string) (path []string, arguments string) {
	for _, group := range members(f.get(permissionHooks...)) {
		hooks := slices.Concat(permissionHooks, []string{group.name, "hooks"})
		for _, entry := range members(f.get(hooks...)) {
			rest, ours := afterProgram(entry.value.Get("command").Str, program)
			if ours && strings.HasPrefix(rest, "hook "+hook.ClaudeName) {
				return append(hooks, entry.name), rest
			}
		}
	}
	return nil, ""
}

func addHook(f *jsonFile, program string) error {
	if path, arguments := findHook(f, program); path != nil {
		setString(f, append(path, "command"), inbox.Quote(program)+" "+arguments)
		return nil
	}
	command := quote(inbox.Quote(program, "hook", hook.ClaudeName))
	entry := fmt.Sprintf(`{"matcher":"*","hooks":[{"type":"command","command":%s,"timeout":%d}]}`, command, waitSeconds)
	return f.add(permissionHooks, "", entry)
}

func removeHook(f *jsonFile, program string) {
	for path, _ := findHook(f, program); path != nil; path, _ = findHook(f, program) {
		if hooks := path[:len(path)-1]; len(members(f.get(hooks...))) == 1 {
			path = hooks[:len(hooks)-1] // the whole group
		}
		f.remove(path...)
	}
}

func setString(f *jsonFile, path []string, text string) {
	if old := f.get(path...); old.Str != text {
		f.replace(old, quote(text))
	}
}

const (
	statusLine    = "statusLine"
	statusLineWas = "statusLine.command"
	wrapper       = "statusline"
)

var statusCommand = []string{statusLine, "command"}

func wrapStatusLine(f *jsonFile, program string) error {
	ours, theirs := inbox.Quote(program, wrapper), f.get(statusCommand...)
	rest, isOurs := afterProgram(theirs.Str, program)
	switch {
	case !f.get(statusLine).Exists():
		return f.add(nil, statusLine, fmt.Sprintf(`{"type":"command","command":%s}`, quote(ours)))
	case theirs.Str == "":
		return fmt.Errorf("its %s has no command to wrap", statusLine)
	case isOurs && strings.HasPrefix(rest, wrapper):
		setString(f, statusCommand, inbox.Quote(program)+" "+rest)
	default:
		f.was[statusLineWas] = theirs.Raw
		f.replace(theirs, quote(ours+" -- "+singleQuoted(theirs.Str)))
	}
	return nil
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func unwrapStatusLine(f *jsonFile, program string) {
	current := f.get(statusCommand...)
	rest, isOurs := afterProgram(current.Str, program)
	theirs, wraps := strings.CutPrefix(rest, wrapper+" -- ")
	if isOurs && rest == wrapper {
		f.remove(statusLine)
	}
	if !isOurs || !wraps {
		return
	}
	inner := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(theirs, "'"), "'"), `'\''`, "'")
	if singleQuoted(inner) == theirs { // else the user wrote it, and it is a command as it stands
		theirs = inner
	}
	if written := gjson.Parse(f.was[statusLineWas]); written.Str == theirs && written.Exists() {
		f.replace(current, written.Raw) // with its own escapes
	} else {
		f.replace(current, quote(theirs))
	}
}
