package host

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"agentik/chat/agent"
	"agentik/chat/agent/tools"
	"agentik/internal/paths"
	"agentik/internal/plain"
)

type subagentSpec struct {
	ID           string   `json:"id"`
	Description  string   `json:"description"`
	Instructions string   `json:"instructions"`
	Model        string   `json:"model"`
	Tools        []string `json:"tools"`
}

var readingTools = []string{"read", "list", "glob", "find", "grep"}

func loadSubagents(inline, file string) ([]subagentSpec, error) {
	text, source := inline, "AGENTIK_SUBAGENTS"
	if strings.TrimSpace(inline) == "" && file != "" {
		data, err := os.ReadFile(paths.Expand(file))
		if err != nil {
			return nil, fmt.Errorf("AGENTIK_SUBAGENTS_FILE: %w", err)
		}
		text, source = strings.TrimPrefix(string(data), "\uFEFF"), file
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var specs []subagentSpec
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&specs); err != nil {
		return nil, fmt.Errorf("%s is not a JSON array of {id, description, instructions, model, tools}: %w", source, err)
	}
	known := []string{"subagent", "memory"}
	for _, tool := range new(tools.Workspace).Tools() {
		known = append(known, tool.Name)
	}
	for i, spec := range specs {
		if spec.ID == "" || slices.ContainsFunc(specs[:i], func(other subagentSpec) bool { return other.ID == spec.ID }) {
			return nil, fmt.Errorf("%s: subagent %d needs an id of its own", source, i+1)
		}
		for _, name := range spec.Tools {
			if !slices.Contains(known, name) {
				return nil, fmt.Errorf("%s: %s has the unknown tool %q", source, spec.ID, name)
			}
		}
	}
	return specs, nil
}

// teamTools are the tools that subagents bring. At any depth, they report to the session's user.
func (s *Session) teamTools() []agent.Tool {
	var team []agent.Subagent
	for _, spec := range s.host.subagents {
		open := func(task string) (agent.Config, func(), error) { return s.openSubagent(spec, task) }
		team = append(team, agent.Subagent{Name: spec.ID, Description: spec.Description, Open: open})
	}
	if team == nil {
		return nil
	}
	return []agent.Tool{agent.DelegateTool(s.user, team), s.memory.Tool()}
}

func (s *Session) openSubagent(spec subagentSpec, task string) (agent.Config, func(), error) {
	config, err := s.configure(cmp.Or(spec.Instructions, role))
	if err != nil {
		return config, nil, err
	}
	if spec.Tools == nil {
		spec.Tools = readingTools
	}
	config.Tools = slices.DeleteFunc(config.Tools, func(tool agent.Tool) bool {
		return tool.Name != "memory" && !slices.Contains(spec.Tools, tool.Name)
	})
	if config.Model, err = s.host.model(cmp.Or(spec.Model, s.Model().Choice)); err != nil {
		return config, nil, err
	}
	child, err := s.Journal.Child(plain.Line(s.host.keys.redact(spec.ID+": "+task), 80))
	if err != nil {
		return config, nil, err
	}
	config.Store = child
	return config, func() { child.Close() }, nil
}
