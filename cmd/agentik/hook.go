package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"agentik/chat/hook"
	"agentik/chat/tick"
	"agentik/internal/control"
	"agentik/internal/plain"
)

func hookCommand() *cobra.Command {
	var timeout string
	permission := &cobra.Command{
		Use: hook.ClaudeName,
		// Agent Tick's hook for questions. It stays silent, and the question comes as a permission request.
		Aliases: []string{"claude-pre-tool-use"},
		Short:   "Let the panel answer Claude Code's prompts too",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			limit, err := tick.ParseTimeout(timeout)
			if err == nil {
				err = hook.Claude(cmd.Context(), localDesk(), limit, cmd.InOrStdin(), cmd.OutOrStdout())
			}
			if err != nil && !errors.Is(err, control.ErrNotRunning) {
				fmt.Fprintln(cmd.ErrOrStderr(), "agentik:", plain.Text(err.Error()))
			}
			return nil // with no output, the agent's own prompt decides
		},
	}
	permission.Flags().StringVar(&timeout, "timeout", tick.DefaultTimeout, "how long the panel offers the prompt, in ms, s, m or h")
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Hooks that `agentik setup` can register with an agent",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(permission)
	return cmd
}
