package main

import (
	"github.com/spf13/cobra"

	"agentik/internal/launch"
)

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Offer statuses and requests to an agent, as an MCP server on stdio",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return launch.MCP.Become() },
	}
}
