// Package harnesses wires every known harness into a monitor.
package harnesses

import (
	"agentik/monitor"
	"agentik/monitor/claude"
	"agentik/monitor/codex"
	"agentik/monitor/omp"
)

// Drivers lists every harness that can be observed.
var Drivers = []monitor.Driver{
	claude.Driver,
	codex.Driver,
	omp.Driver,
	omp.PiDriver,
}

// Monitor returns a monitor of every harness that options leaves enabled.
func Monitor(options monitor.Options) *monitor.Monitor { return monitor.New(options, Drivers...) }
