package main

import (
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"agentik/chat/setup"
	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/machine"
)

func setupCommand() *cobra.Command {
	var (
		options setup.Options
		targets []string
	)
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Register Agentik's MCP server with the installed agents",
		Long: "Register Agentik's MCP server with the installed agents, so that they can report and ask through the panel.\n" +
			"Monitoring needs none of this. Nothing else in Agentik edits an agent's settings.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := settings.Load(paths.Config())
			if err != nil {
				return err // it may say where an agent's folder is
			}
			if options.Program, err = lastingPath(); err != nil {
				return err
			}
			for _, target := range targets {
				options.Targets = append(options.Targets, monitor.Harness(strings.ToLower(strings.TrimSpace(target))))
			}
			options.Where, options.StateDir = machine.MonitorOptions(config), paths.State()
			options.OnPath = func(program string) bool {
				_, err := exec.LookPath(program)
				return err == nil
			}
			return setup.Run(options, cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&targets, "target", nil, "one of "+strings.Join(words(setup.Targets), ", ")+"; repeatable (default: those installed)")
	completeFlag(cmd, "target", setup.Targets)
	flags.BoolVar(&options.PermissionHook, "claude-permission-hook", false, "also offer Claude Code's permission prompts in the panel")
	flags.BoolVar(&options.StatusLine, "claude-statusline", false, "also read Claude Code's quota through its status line, keeping yours")
	flags.BoolVar(&options.Remove, "remove", false, "take out everything that setup added")
	flags.BoolVar(&options.DryRun, "dry-run", false, "show the changes and make none")
	return cmd
}

// lastingPath names this program by its link on PATH if it has one, since that outlives an upgrade.
func lastingPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if linked, err := exec.LookPath("agentik"); err == nil {
		mine, _ := os.Stat(self)
		if found, _ := os.Stat(linked); os.SameFile(mine, found) {
			return linked, nil
		}
	}
	return self, nil
}
