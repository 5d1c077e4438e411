package main

import (
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/shell/machine"
)

// newMonitor returns a monitor of this user's agents, as the settings have it.
func newMonitor(config settings.Settings) *monitor.Monitor {
	return harnesses.Monitor(machine.MonitorOptions(config))
}
