package main

import (
	"os"

	"github.com/adrg/xdg"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/harnesses"
)

// newMonitor returns a monitor of this user's agents, as the settings have it.
func newMonitor(config settings.Settings) *monitor.Monitor {
	return harnesses.Monitor(monitorOptions(config))
}

func monitorOptions(config settings.Settings) monitor.Options {
	options := monitor.Options{
		Home:      xdg.Home,
		Getenv:    os.Getenv,
		Excluded:  config.ExcludedProjects,
		Harnesses: map[monitor.Harness]monitor.HarnessOptions{},
	}
	for _, driver := range harnesses.Drivers {
		table := config.Harness[string(driver.Harness)]
		options.Harnesses[driver.Harness] = monitor.HarnessOptions{
			Disabled: table.Disabled(),
			Home:     string(table.Home),
			NoSocket: table.Socket != nil && !*table.Socket,
		}
	}
	return options
}
