package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"agentik/internal/control"
	"agentik/internal/paths"
	"agentik/shell"
	"agentik/shell/surface"
)

// surfaces are the flags that choose what the running app shows.
type surfaces struct{ desktop, noPill bool }

func (s *surfaces) addFlags(command *cobra.Command) {
	command.Flags().BoolVar(&s.desktop, "desktop", false, "add the desktop widget")
	command.Flags().BoolVar(&s.noPill, "no-pill", false, "hide the pill")
}

func (s *surfaces) run(command *cobra.Command, _ []string) error {
	err := shell.Run(command.Context(), shell.Options{
		Pill: !s.noPill, Desktop: s.desktop,
		SettingsPath: paths.Config(), StateDir: paths.State(), RuntimeDir: paths.Runtime(),
		MonitorOptions: monitorOptions, Hosts: newHosts(), Windows: thisDesktop(), Messages: command.ErrOrStderr(),
	})
	if errors.Is(err, control.ErrAlreadyRunning) {
		fmt.Fprintln(command.ErrOrStderr(), "Agentik is already running.")
		return nil
	}
	return withoutDisplayHint(err)
}

func withoutDisplayHint(err error) error {
	if errors.Is(err, surface.ErrNoDisplay) || errors.Is(err, surface.ErrNoLayerShell) {
		return fmt.Errorf("%w\n`agentik sessions` and `agentik demo --screenshot FILE` work without one", err)
	}
	return err
}
