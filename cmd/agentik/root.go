package main

import "github.com/spf13/cobra"

func rootCommand() *cobra.Command {
	var shown surfaces
	root := &cobra.Command{
		Use:           "agentik",
		Short:         "See which coding agent works and which needs you",
		Args:          cobra.NoArgs,
		RunE:          shown.run,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(sessionsCommand(), doctorCommand())
	return root
}
