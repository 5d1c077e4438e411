package main

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"agentik/internal/loginenv"
	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/listing"
	"agentik/monitor/quota"
)

func quotasCommand() *cobra.Command {
	var asJSON, refresh bool
	command := &cobra.Command{
		Use:   "quotas",
		Short: "Show what remains of each subscription's limits",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			config, err := settings.Load(paths.Config())
			if err != nil {
				return err
			}
			disabled := func(harness monitor.Harness) bool { return config.Harness[string(harness)].Disabled() }
			reader := quota.Reader{Monitor: newMonitor(config), Dir: paths.State(), Now: time.Now(), NoClaude: disabled(monitor.Claude)}
			if !disabled(monitor.OMP) {
				reader.OMP = quota.OMP{
					File: os.Getenv("AGENTIK_USAGE_JSON"), Program: cmp.Or(os.Getenv("OMP_BIN"), "omp"), Env: loginenv.Get, Refresh: refresh,
				}
			}
			report := reader.Read(command.Context())
			printWarnings(command, report.Warnings)
			switch {
			case asJSON:
				return printDocument(command.OutOrStdout(), report)
			case len(report.Quotas) == 0:
				fmt.Fprintln(command.ErrOrStderr(),
					"No quotas. They come from Codex, Oh My Pi, and Claude Code after `agentik setup --claude-statusline`.")
				return nil
			default:
				return listing.Quotas(command.OutOrStdout(), report.Quotas, time.Now())
			}
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.Flags().BoolVar(&refresh, "refresh", false, "ask Oh My Pi again, even if it answered in the last five minutes")
	return command
}
