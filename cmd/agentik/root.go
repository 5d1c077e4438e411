package main

import (
	"github.com/spf13/cobra"

	"agentik/internal/version"
)

// buildCommands exist only under a build tag.
var buildCommands []*cobra.Command

func rootCommand() *cobra.Command {
	var shown surfaces
	root := &cobra.Command{
		Use:           "agentik",
		Short:         "See which coding agent works and which needs you",
		Version:       version.String(),
		RunE:          shown.run,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	shown.addFlags(root)
	root.AddCommand(
		demoCommand(),
		panelToggleCommand(), panelOpenCommand(), panelCloseCommand(), quitCommand(),
		sessionsCommand(),
		chatCommand(),
		focusCommand(), waybarCommand(),
		delegateCommand(), openCommand(),
		usageCommand(), quotasCommand(), searchCommand(), statusLineCommand(),
		sendCommand(), abandonCommand(), mcpCommand(), hookCommand(), setupCommand(),
		doctorCommand(), readDatabasesCommand(),
	)
	root.AddCommand(buildCommands...)
	return root
}
