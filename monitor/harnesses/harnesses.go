// Package harnesses wires every known harness into a monitor.
package harnesses

import (
	"path/filepath"

	"agentik/internal/loginenv"
	"agentik/internal/paths"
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

// Monitor returns a monitor of every harness that options leaves enabled. If its environment
// names a shell, it also looks where that shell's profile sends the harnesses.
func Monitor(options monitor.Options) *monitor.Monitor {
	if options.Login == nil && options.Getenv != nil && options.Getenv("SHELL") != "" {
		options.Login = LoginShell{filepath.Join(paths.Cache(), "login-folders.json"), options.Getenv, loginenv.Get}
	}
	return monitor.New(options, Drivers...)
}
