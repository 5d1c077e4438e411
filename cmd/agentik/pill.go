package main

import (
	"context"

	"github.com/spf13/cobra"

	"agentik/internal/launch"
)

// surfaces are the flags that choose what the running app shows.
type surfaces struct{ desktop, noPill bool }

func (s *surfaces) addFlags(command *cobra.Command) {
	command.Flags().BoolVar(&s.desktop, "desktop", false, "add the desktop widget")
	command.Flags().BoolVar(&s.noPill, "no-pill", false, "hide the pill")
}

func (s *surfaces) arguments() []string {
	var arguments []string
	if s.desktop {
		arguments = append(arguments, "--desktop")
	}
	if s.noPill {
		arguments = append(arguments, "--no-pill")
	}
	return arguments
}

func (s *surfaces) run(*cobra.Command, []string) error { return launch.Shell.Become(s.arguments()...) }

// checkDisplay says why the pill could not be shown here, for callers that start it where it cannot say so itself.
func checkDisplay(ctx context.Context) error {
	_, err := launch.Shell.Output(ctx, launch.Child{Arguments: []string{"--check"}})
	return err
}
