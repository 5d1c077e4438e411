// Package machine says where this user's agents, windows and other machines are, for the pill and the command line alike.
package machine

import (
	"os"
	"strconv"

	"github.com/adrg/xdg"

	"agentik/compositor/focus"
	"agentik/internal/loginenv"
	"agentik/internal/proc"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/monitor/remote"
)

// MonitorOptions says where to look for agents, as the settings have it.
func MonitorOptions(config settings.Settings) monitor.Options {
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

// Desktop is the compositor that the environment names.
func Desktop() focus.Desktop {
	root, _ := strconv.Atoi(os.Getenv(monitor.ProcessRootVariable))
	return focus.Desktop{Compositor: focus.Detect(os.Getenv), Processes: proc.System{Root: root}}
}

// Hosts reaches other machines through the user's own ssh. It has none until it is configured.
func Hosts() *remote.Hosts { return remote.New(loginenv.Get, xdg.Home) }
