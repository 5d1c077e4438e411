package chat

import (
	"slices"
	"strconv"

	"agentik/internal/proc"
	"agentik/monitor"
	"agentik/monitor/harnesses"
)

// agentProcesses lists the agents of this engine. Their locks say what they own.
func (e *Engine) agentProcesses() []int {
	e.mu.Lock()
	defer e.mu.Unlock()
	var roots []int
	for _, c := range e.chats {
		if len(c.processes) > 0 && (c.warm || c.turn != nil) {
			roots = append(roots, c.processes[0])
		}
	}
	return roots
}

// monitor returns one that sees neither the hidden processes nor those below them.
func (e *Engine) monitor(hidden []int) *monitor.Monitor {
	e.mu.Lock()
	options := e.config.watching
	e.mu.Unlock()
	if options.Processes == nil {
		root := 0
		if options.Getenv != nil {
			root, _ = strconv.Atoi(options.Getenv(monitor.ProcessRootVariable))
		}
		options.Processes = proc.System{Root: root}
	}
	table := without{Table: options.Processes, hidden: slices.Clone(hidden)}
	for _, root := range hidden {
		for _, below := range proc.Descendants(options.Processes, root) {
			table.hidden = append(table.hidden, below.PID)
		}
	}
	options.Processes = table
	// What the user has switched off or excluded is still looked at, or its terminals would go unseen.
	options.Excluded = nil
	return harnesses.Monitor(enableAll(options))
}

func enableAll(options monitor.Options) monitor.Options {
	all := map[monitor.Harness]monitor.HarnessOptions{}
	for name, harness := range options.Harnesses {
		harness.Disabled = false
		all[name] = harness
	}
	options.Harnesses = all
	return options
}

type without struct {
	proc.Table
	hidden []int
}

func (w without) hides(p proc.Process) bool { return slices.Contains(w.hidden, p.PID) }

func (w without) All() []proc.Process { return slices.DeleteFunc(slices.Clone(w.Table.All()), w.hides) }

func (w without) Process(pid int) (proc.Process, bool) {
	if slices.Contains(w.hidden, pid) {
		return proc.Process{}, false
	}
	return w.Table.Process(pid)
}
