package main

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"agentik/internal/paths"
	"agentik/monitor/quota"
)

func statusLineCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "statusline [-- 'SHELL COMMAND']",
		Short: "Note Claude Code's quotas, and pass its status-line data on to your own command",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, own []string) error {
			const mostRead = 1 << 20
			input, err := io.ReadAll(io.LimitReader(command.InOrStdin(), mostRead))
			if err == nil {
				err = quota.NoteStatusLine(paths.State(), input, time.Now())
			}
			if err != nil { // the user's status line must not suffer for it
				fmt.Fprintln(command.ErrOrStderr(), "agentik: the quotas were not noted:", err)
			}
			if len(own) == 0 {
				return nil
			}
			shell := exec.CommandContext(command.Context(), "/bin/sh", "-c", own[0])
			shell.Stdin = io.MultiReader(bytes.NewReader(input), command.InOrStdin())
			shell.Stdout, shell.Stderr = command.OutOrStdout(), command.ErrOrStderr()
			return shell.Run()
		},
	}
}
