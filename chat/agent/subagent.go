package agent

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Subagent is an agent that another may hand a task to.
type Subagent struct {
	Name, Description string
	// Open is called for each task. done is called after it.
	Open func(task string) (config Config, done func(), err error)
}

// MaxDepth is how many levels of subagents may lie below an agent.
const MaxDepth = 2

type depthKey struct{}

type delegateArguments struct {
	Agent string `json:"agent"`
	Task  string `json:"task" description:"All that it needs to know: it sees nothing of this conversation"`
}

// DelegateTool returns the tool "subagent". What a subagent does and asks reaches the parent's OnEvent and Approve.
func DelegateTool(parent Config, subagents []Subagent) Tool {
	description := "Hand a task to a subagent, and get its answer. The agents are:"
	for _, subagent := range subagents {
		description += "\n- " + subagent.Name + ": " + subagent.Description
	}
	return NewTool("subagent", description, func(ctx context.Context, args delegateArguments, _ Ask) (string, error) {
		depth, _ := ctx.Value(depthKey{}).(int)
		i := slices.IndexFunc(subagents, func(subagent Subagent) bool { return subagent.Name == args.Agent })
		switch {
		case i < 0:
			return "", fmt.Errorf("there is no subagent %q", args.Agent)
		case depth >= MaxDepth:
			return "", fmt.Errorf("subagents may be nested only %d deep: do the task yourself", MaxDepth)
		}
		config, done, err := subagents[i].Open(args.Task)
		if err != nil {
			return "", err
		}
		defer done()
		child, err := New(reportingTo(parent, args.Agent, config))
		if err != nil {
			return "", err
		}
		answer, err := child.Prompt(context.WithValue(ctx, depthKey{}, depth+1), Say(args.Task))
		return Abridge(answer.Text(), maxNote), err
	})
}

func reportingTo(parent Config, name string, child Config) Config {
	if parent.OnEvent != nil {
		child.OnEvent = func(event Event) { parent.OnEvent(Delegated{name, event}) }
	}
	if parent.Approve != nil {
		child.Approve = func(ctx context.Context, request Request) (bool, error) {
			request.Subagent = name
			return parent.Approve(ctx, request)
		}
	}
	return child
}

const (
	maxNote  = 48 << 10
	maxNotes = 200
)

// Memory is notes that agents share. The zero value is empty.
type Memory struct {
	mu    sync.Mutex // guards notes
	notes map[string]string
}

type memoryArguments struct {
	Key   string `json:"key,omitempty" description:"Without it, the keys are listed"`
	Value string `json:"value,omitempty" description:"Without it, the note is read"`
}

// Tool returns the tool "memory".
func (m *Memory) Tool() Tool {
	const description = "Read and write notes that the agent and its subagents share."
	return NewTool("memory", description, func(_ context.Context, args memoryArguments, _ Ask) (string, error) {
		m.mu.Lock()
		defer m.mu.Unlock()
		note, known := m.notes[args.Key]
		switch {
		case args.Key == "":
			return Abridge(strings.Join(slices.Sorted(maps.Keys(m.notes)), "\n"), maxNote), nil
		case args.Value == "" && !known:
			return "", fmt.Errorf("there is no note %q", args.Key)
		case args.Value == "":
			return note, nil
		case len(args.Value) > maxNote || !known && len(m.notes) == maxNotes:
			return "", fmt.Errorf("the limit is %d notes of %d KiB", maxNotes, maxNote>>10)
		case m.notes == nil:
			m.notes = map[string]string{}
		}
		m.notes[args.Key] = args.Value
		return "Noted.", nil
	})
}
