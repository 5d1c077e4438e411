package monitor

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// toolKey folds the spellings of one tool's name: WebFetch, web_fetch, webfetch.
func toolKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

var commandTools = map[string]bool{
	"bash": true, "shell": true, "terminal": true, "exec": true,
	"execcommand": true, "shellcommand": true, "runshellcommand": true,
}

// A workRule gives the tools that always mean one kind of work, and the words that suggest it
// in the intent or command of any other tool. The first rule that fits wins.
type workRule struct {
	work  Work
	tools []string
	words []string
}

var workRules = []workRule{
	{
		Verifying,
		strings.Fields("lsp diagnostics"),
		strings.Fields("test tests testing pytest vitest jest lint linting vet clippy tsc typecheck check checking verify verifying validate validating"),
	},
	{
		Planning,
		strings.Fields("todo todolist todowrite writetodos updateplan taskcreate taskupdate tasklist enterplanmode exitplanmode think"),
		strings.Fields("plan planning design designing"),
	},
	{
		Integrating,
		strings.Fields("task agent spawnagent invokeagent delegatetask"),
		strings.Fields("commit committing merge merging rebase rebasing install installing deploy deploying migrate migrating"),
	},
	{
		Connecting,
		strings.Fields("fetch webfetch webextract browser"),
		strings.Fields("curl wget ssh gh fetch fetching download downloading push pushing pull clone connect connecting"),
	},
	{
		Searching,
		strings.Fields("read readfile readmanyfiles grep grepsearch glob find ls list listdirectory " +
			"search searchfiles websearch googlewebsearch toolsearch viewimage"),
		strings.Fields("rg grep find ls cat search searching read reading list listing inspect inspecting"),
	},
	{
		Creating,
		strings.Fields("write writefile edit multiedit replace patch applypatch notebookedit"),
		strings.Fields("write writing create creating edit editing build building generate generating mkdir"),
	},
	{Pausing, strings.Fields("wait waitagent sleep monitor"), strings.Fields("sleep wait waiting")},
}

// workOf infers the kind of work from a tool call.
func workOf(op ToolOp) Work {
	key := toolKey(op.Name)
	for _, rule := range workRules {
		if slices.Contains(rule.tools, key) {
			return rule.work
		}
	}
	if strings.HasPrefix(key, "mcp") {
		return Connecting
	}
	for _, text := range []string{op.Intent, op.Input} {
		words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
		for _, rule := range workRules {
			if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(rule.words, word) }) {
				return rule.work
			}
		}
	}
	return Working
}

// inferWork sets Work and Intent. Between calls the latest one of the turn still counts, so that the orb does not flicker.
func (s *Session) inferWork() {
	s.Work, s.Intent = "", ""
	op, found := s.OpenCall()
	if n := len(s.Tools); !found && n > 0 && !s.Tools[n-1].Started.Before(s.TurnStarted) {
		op, found = s.Tools[n-1], true
	}
	if found && s.State.Live() && s.LastTurn == TurnOpen {
		s.Intent = cmp.Or(op.Intent, OneLine(op.Name+" "+op.Input, maxLine))
	}
	switch {
	case !s.State.Live():
	case s.State == Waiting && s.Limit.Reached:
		s.Work = Pausing
	case s.State.NeedsUser():
		s.Work = AwaitingInput
	case s.LastTurn != TurnOpen:
		s.Work = Integrating // its own turn is over, and it waits for a subagent or a job
	case found:
		s.Work = workOf(op)
	default:
		s.Work = Working
	}
}

// Inferred returns a session that no source made, with Work and Intent set as a source's would be.
func (s Session) Inferred() Session {
	s.inferWork()
	return s
}
