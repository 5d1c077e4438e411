package main

import (
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"agentik/monitor/database/relay"
	"agentik/monitor/database/sqlite"
)

// readDatabasesCommand is run by agentik-shell, which links no SQLite.
func readDatabasesCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "read-databases",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			signal.Reset(syscall.SIGINT, syscall.SIGTERM) // there is nothing to put away
			return relay.Serve(command.Context(), sqlite.Engine{}, command.InOrStdin(), command.OutOrStdout())
		},
	}
}
