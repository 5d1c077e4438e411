package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentik/internal/control"
	"agentik/internal/launch"
	"agentik/internal/paths"
	"agentik/shell/state"
)

func panelToggleCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "panel-toggle",
		Short: "Open or close the panel, starting Agentik if need be",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := control.PanelToggle.Call(command.Context(), paths.Runtime(), control.None{})
			if errors.Is(err, control.ErrNotRunning) {
				return openPanel(command.Context(), control.PanelArgs{})
			}
			return err
		},
	}
}

func panelOpenCommand() *cobra.Command {
	tabs := words(state.Tabs)
	return &cobra.Command{
		Use:       "panel-open [" + strings.Join(tabs, "|") + "]",
		Short:     "Open the panel on a tab, starting Agentik if need be",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: tabs,
		RunE: func(command *cobra.Command, args []string) error {
			tab, err := state.ParseTab(strings.Join(args, ""))
			if err != nil {
				return err
			}
			return openPanel(command.Context(), control.PanelArgs{Tab: string(tab)})
		},
	}
}

func panelCloseCommand() *cobra.Command {
	return stopCommand("panel-close", "Close the panel", func(ctx context.Context) error {
		_, err := control.PanelClose.Call(ctx, paths.Runtime(), control.None{})
		return err
	})
}

// stopCommand has done its job if nothing is running.
func stopCommand(name, summary string, stop func(context.Context) error) *cobra.Command {
	return &cobra.Command{
		Use:   name,
		Short: summary,
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			err := stop(command.Context())
			if errors.Is(err, control.ErrNotRunning) {
				fmt.Fprintln(command.ErrOrStderr(), "Agentik is not running.")
				return nil
			}
			return err
		},
	}
}

func openPanel(ctx context.Context, args control.PanelArgs) error {
	_, err := control.PanelOpen.Call(ctx, paths.Runtime(), args)
	if !errors.Is(err, control.ErrNotRunning) {
		return err
	}
	exited, err := startInBackground(ctx)
	if err != nil {
		return err
	}
	const retryEvery, giveUpAfter = 5 * time.Millisecond, 10 * time.Second
	for deadline := time.Now().Add(giveUpAfter); ; {
		select {
		case failure := <-exited: // a clean exit means that another start won the race
			if failure != nil {
				return fmt.Errorf("could not start; run `agentik` to see why: %w", failure)
			}
		case <-time.After(retryEvery):
		}
		_, err := control.PanelOpen.Call(ctx, paths.Runtime(), args)
		if !errors.Is(err, control.ErrNotRunning) || time.Now().After(deadline) {
			return err
		}
	}
}

func startInBackground(ctx context.Context) (<-chan error, error) {
	if err := checkDisplay(ctx); err != nil {
		return nil, err
	}
	start, err := launch.Shell.Command(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	start.Dir = "/"
	return launch.Detached(start)
}
