package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"charm.land/fantasy/schema"
	"github.com/tidwall/gjson"
)

// Tool is something that the model may call. NewTool makes one.
type Tool struct {
	Name, Description string
	Schema            schema.Schema
	Run               func(ctx context.Context, arguments json.RawMessage, ask Ask) (string, error)
}

// Ask gets the user's approval. A tool that is given an error must return it and do nothing.
type Ask func(Request) error

// Request is what the user is asked to approve. It says what the tool will do, which the call's own arguments may not.
type Request struct {
	Title   string
	Command string // for a command, all of it
	Path    string // for reading, with links resolved
	URL     string
	Change  *Change
	// The agent fills these in.
	Call     Block
	Subagent string
}

// Change is a file before and after. Old is empty for a new one.
type Change struct{ Path, Old, New string }

// Result is what the model is told of a call.
type Result struct {
	Output string
	Failed bool
}

// Why approval was not given.
var (
	ErrNobodyToAsk = errors.New("refused: this needs the user's approval, and there is nobody to ask")
	ErrRefused     = errors.New("refused by the user")
)

// NewTool makes a tool whose arguments are the fields of a struct. A field without omitempty is
// required, and its `description` tag is shown to the model.
func NewTool[Arguments any](name, description string, run func(context.Context, Arguments, Ask) (string, error)) Tool {
	described := schema.Generate(reflect.TypeFor[Arguments]())
	return Tool{name, description, described, func(ctx context.Context, raw json.RawMessage, ask Ask) (string, error) {
		if name := repeatedArgument(raw); name != "" {
			return "", fmt.Errorf("the argument %q is given twice", name)
		}
		for _, field := range described.Required {
			if gjson.GetBytes(raw, field).Type == gjson.Null {
				return "", fmt.Errorf("the argument %q is missing", field)
			}
		}
		var arguments Arguments
		if err := json.Unmarshal(raw, &arguments); err != nil {
			return "", fmt.Errorf("the arguments do not fit the tool's schema: %w", err)
		}
		return run(ctx, arguments, ask)
	}}
}

// repeatedArgument finds a name of which the decoder would take the last value, and a transcript show the first.
func repeatedArgument(raw json.RawMessage) string {
	seen := map[string]bool{}
	for name := range gjson.ParseBytes(raw).ForEach {
		folded := strings.ToLower(strings.ToUpper(name.Str))
		if seen[folded] {
			return name.Str
		}
		seen[folded] = true
	}
	return ""
}

// Subject is the command, path, pattern or address that a call is about.
func (b Block) Subject() string {
	for _, value := range gjson.GetManyBytes(b.Arguments, "command", "pattern", "url", "path", "task", "key") {
		if value.Str != "" {
			return value.Str
		}
	}
	return ""
}

func (a *Agent) use(ctx context.Context, call Block) Result {
	output, err := a.run(ctx, call)
	if err != nil && ctx.Err() != nil {
		err = errors.New("cancelled by the user")
	}
	result := Result{Output: cmp.Or(output, "(no output)")}
	if err != nil {
		result = Result{Output: strings.TrimLeft(output+"\n"+err.Error(), "\n"), Failed: true}
	}
	if hook := a.config.Hooks.AfterTool; hook != nil {
		result = hook(ctx, call, result)
	}
	return result
}

func (a *Agent) run(ctx context.Context, call Block) (string, error) {
	tools := a.config.Tools
	i := slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == call.Name })
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case i < 0:
		var names []string
		for _, tool := range tools {
			names = append(names, tool.Name)
		}
		return "", fmt.Errorf("unknown tool %q: the tools are %s", call.Name, strings.Join(names, ", "))
	case call.Malformed != "":
		return "", fmt.Errorf("the arguments are not a valid JSON object, or were cut off: %.200s", call.Malformed)
	}
	if hook := a.config.Hooks.BeforeTool; hook != nil {
		if err := hook(ctx, call); err != nil {
			return "", err
		}
	}
	return tools[i].Run(ctx, call.Arguments, func(request Request) error {
		if a.config.Approve == nil {
			return ErrNobodyToAsk
		}
		request.Call = call
		allowed, err := a.config.Approve(ctx, request)
		if err == nil && !allowed {
			err = ErrRefused
		}
		return cmp.Or(err, ctx.Err())
	})
}
