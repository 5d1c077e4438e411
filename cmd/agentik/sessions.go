package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentik/internal/control"
	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/listing"
)

func sessionsCommand() *cobra.Command {
	var all, asJSON, watch bool
	command := &cobra.Command{
		Use:   "sessions",
		Short: "List live sessions and recent outcomes",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			show := sessionPrinter(command.OutOrStdout(), command.ErrOrStderr(), asJSON, watch)
			source := sessionSource{messages: command.ErrOrStderr()}
			if all {
				var err error
				if source.history, err = scanSessions(ctx, monitor.All); err != nil {
					return err
				}
			}
			if watch {
				return source.watch(ctx, show)
			}
			snapshot, err := source.once(ctx, all)
			if err != nil {
				return err
			}
			return show(snapshot)
		},
	}
	command.Flags().BoolVar(&all, "all", false, "add every session on disk")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON: one object, or with --watch one on each line")
	command.Flags().BoolVar(&watch, "watch", false, "print again at every change")
	return command
}

// scanSessions looks without the running Agentik. Settings with a mistake are an error,
// because the defaults would show projects that the user has excluded.
func scanSessions(ctx context.Context, scope monitor.Scope) (monitor.Snapshot, error) {
	config, err := settings.Load(paths.Config())
	if err != nil {
		return monitor.Snapshot{}, err
	}
	return newMonitor(config).Scan(ctx, scope), ctx.Err()
}

// sessionSource gives what the running Agentik shows, or else what a monitor of its own finds.
type sessionSource struct {
	history  monitor.Snapshot // sessions to add to each snapshot that lacks them
	messages io.Writer
}

func (s *sessionSource) once(ctx context.Context, scanned bool) (monitor.Snapshot, error) {
	document, err := control.Sessions.Call(ctx, paths.Runtime(), control.SessionsArgs{})
	switch {
	case errors.Is(err, control.ErrNotRunning) && scanned:
		return withHosts(ctx, s.history)
	case errors.Is(err, control.ErrNotRunning):
		local, err := scanSessions(ctx, monitor.LiveAndRecent)
		if err != nil {
			return local, err
		}
		return withHosts(ctx, local)
	case err != nil:
		return monitor.Snapshot{}, err
	}
	var snapshot monitor.Snapshot
	err = json.Unmarshal(document, &snapshot)
	return snapshot.WithHistory(s.history), err
}

func sessionPrinter(out, messages io.Writer, asJSON, watch bool) func(monitor.Snapshot) error {
	if asJSON {
		return func(snapshot monitor.Snapshot) error { return snapshot.WriteJSON(out) }
	}
	const homeAndClear = "\x1b[H\x1b[2J"
	return func(snapshot monitor.Snapshot) error {
		width := terminalWidth(out)
		if watch && width > 0 {
			fmt.Fprint(out, homeAndClear)
		}
		for _, warning := range snapshot.Warnings {
			fmt.Fprintln(messages, "agentik:", listing.Warning(warning))
		}
		if len(snapshot.Sessions) == 0 {
			fmt.Fprintln(messages, "No sessions. `agentik doctor` says where Agentik looks.")
			return nil
		}
		return listing.Table(out, snapshot.Sessions, width)
	}
}

// terminalWidth is zero when out is no terminal.
func terminalWidth(out io.Writer) int {
	file, isFile := out.(*os.File)
	if !isFile {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return max(width, 0)
}
