// Package harnesses wires every known harness into a monitor.
package harnesses

import (
	"agentik/monitor"
	"agentik/monitor/claude"
	"agentik/monitor/codex"
	"agentik/monitor/dsh"
	"agentik/monitor/gemini"
	"agentik/monitor/hermes"
	"agentik/monitor/omp"
	"agentik/monitor/opencode"
	"agentik/monitor/workbuddy"
)

// Drivers lists every harness that can be observed.
var Drivers = []monitor.Driver{
	claude.Driver,
	codex.Driver,
	omp.Driver,
	omp.PiDriver,
	gemini.Driver,
	opencode.Driver,
	hermes.Driver,
	dsh.Driver,
	workbuddy.Driver,
	omp.BuiltinDriver,
}

// Monitor returns a monitor of every harness that options leaves enabled.
func Monitor(options monitor.Options) *monitor.Monitor { return monitor.New(options, Drivers...) }
