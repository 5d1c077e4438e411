package chat

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"agentik/internal/loginenv"
	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
)

// Harness is one agent that a chat can be started with.
type Harness struct {
	Name      monitor.Harness
	Installed bool
	Hint      string // how to install it, if it is not
	// CanResume and CanFork are what it said when it last ran, or else what it is known for.
	CanResume, CanFork bool
	// Models and Efforts are what it offered when it last ran: empty before its first chat.
	Models, Efforts []Choice
	Preferences
}

// Preferences is what the user has chosen for one harness.
type Preferences struct {
	DefaultModel  string   `json:"default_model,omitempty"` // empty leaves it to the harness
	DefaultEffort string   `json:"default_effort,omitempty"`
	Favourites    []string `json:"favourites,omitempty"` // ids of models
}

// harnessNames lists the known harnesses, then the user's own, without those switched off.
// The built-in agent comes last, since it is always installed and the first such is the default.
func harnessNames(tables map[string]settings.Harness) []monitor.Harness {
	var names []monitor.Harness
	for _, known := range profiles {
		names = append(names, known.harness)
	}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		if len(tables[name].Command) > 0 && !slices.Contains(names, monitor.Harness(name)) {
			names = append(names, monitor.Harness(name))
		}
	}
	builtin := slices.Index(names, monitor.Agentik)
	names = append(slices.Delete(names, builtin, builtin+1), monitor.Agentik)
	return slices.DeleteFunc(names, func(name monitor.Harness) bool { return tables[string(name)].Disabled() })
}

// findCommand returns the command line that starts a harness, or how to get it.
func findCommand(name monitor.Harness, table settings.Harness, env loginenv.Env) ([]string, error) {
	known := profileOf(name)
	argv, source := slices.Clone(table.Command), fmt.Sprintf("[harness.%s] command", name)
	if len(argv) == 0 {
		argv, source = slices.Clone(known.command), ""
		if program := env.Value(known.programVariable); known.programVariable != "" && program != "" {
			argv[0], source = program, known.programVariable
		}
	}
	program, err := env.LookPath(paths.Expand(argv[0]))
	if err != nil && source != "" {
		return nil, fmt.Errorf("%s names %s, which is not a program that can be run", source, argv[0])
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not installed: %s", cmp.Or(known.adapter, name.Name()), known.install)
	}
	argv[0] = program
	return argv, nil
}

// Prepare looks for harnesses and recent folders in the background. Call it when the panel opens.
func (e *Engine) Prepare() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.prepared = true
	e.prepare()
}

func (e *Engine) prepare() {
	if e.life.Err() != nil {
		return
	}
	e.workers.Go(func() {
		env := e.options.Env()
		defer e.change()()
		e.load()
		e.missing = map[monitor.Harness]error{}
		for _, name := range harnessNames(e.config.tables) {
			_, e.missing[name] = findCommand(name, e.config.tables[string(name)], env)
		}
	})
}

func (e *Engine) describe(name monitor.Harness) Harness {
	record, known := e.store.known.Harnesses[name], profileOf(name)
	missing, looked := e.missing[name]
	harness := Harness{
		Name: name, Installed: looked && missing == nil,
		CanResume: known.command != nil, CanFork: known.forks,
		Models: record.Models, Efforts: record.Efforts, Preferences: record.Preferences,
	}
	if missing != nil {
		harness.Hint = missing.Error()
	}
	if record.HasRun {
		harness.CanResume, harness.CanFork = record.Resumes, record.Forks
	}
	return harness
}
