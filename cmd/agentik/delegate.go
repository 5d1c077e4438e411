package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentik/chat"
	"agentik/chat/notes"
	"agentik/internal/control"
	"agentik/internal/paths"
	"agentik/internal/plain"
	"agentik/internal/settings"
	"agentik/monitor"
)

func delegateCommand() *cobra.Command {
	var asked notes.Delegation
	command := &cobra.Command{
		Use:   "delegate NOTE:LINE",
		Short: "Hand a Markdown task to an agent, and keep the record in the note",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := locateTask(&asked, args[0]); err != nil {
				return err
			}
			err := notes.Delegate.Stream(command.Context(), paths.Runtime(), asked, func(progress notes.Progress) (err error) {
				if progress.Session != "" {
					fmt.Fprintln(command.ErrOrStderr(), "session", plain.Visible(progress.Session))
				}
				if progress.Reply != "" {
					_, err = fmt.Fprintln(command.OutOrStdout(), plain.Text(progress.Reply))
				}
				return err
			})
			if errors.Is(err, control.ErrNotRunning) {
				return delegateInForeground(command, asked)
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar((*string)(&asked.Harness), "harness", "", "the agent's `name` (default: harness under [notes])")
	completeFlag(command, "harness", chat.KnownHarnesses())
	flags.StringVar(&asked.Model, "model", "", "a model that the harness offers")
	flags.StringVar(&asked.Effort, "effort", "", "a reasoning effort that the harness offers")
	flags.StringVar(&asked.Mode, "mode", "", "a mode of the harness that asks or plans")
	flags.StringVar(&asked.Cwd, "cwd", "", "the project `folder` (default: cwd under [notes], or this one)")
	flags.BoolVar(&asked.Wait, "wait", false, "stay until the turn ends, and print the reply")
	return command
}

func locateTask(asked *notes.Delegation, place string) (err error) {
	note, line, _ := strings.CutLast(place, ":")
	if asked.Line, err = strconv.Atoi(line); err != nil || note == "" {
		return fmt.Errorf("%q is not NOTE:LINE, such as today.md:12", place)
	}
	if asked.CallerCwd, err = os.Getwd(); err != nil {
		return err
	}
	// Where a symlink led here, ".." is the real folder's parent.
	here, err := filepath.EvalSymlinks(asked.CallerCwd)
	if err != nil {
		return err
	}
	absolute := func(path string) string {
		if path = paths.Expand(path); path == "" || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(here, path)
	}
	asked.Note, asked.Cwd = absolute(note), absolute(asked.Cwd)
	return nil
}

func delegateInForeground(command *cobra.Command, asked notes.Delegation) error {
	config, err := settings.Load(paths.Config())
	if err != nil {
		return err
	}
	keeper := notes.NewKeeper(filepath.Join(paths.State(), "notes"))
	start, err := keeper.Prepare(asked, config.Notes)
	if err != nil {
		return err
	}
	turn, engine := newForegroundTurn(command, config)
	var last chat.State
	turn.Observe = func(state chat.State) {
		last = state
		_ = keeper.Sync(notes.Named(state, state.Merge(monitor.Snapshot{})), time.Now()) // the last one, below, reports
	}
	err = turn.Run(command.Context(), engine, start)
	// Only the harness's journal knows the tokens.
	recent := newMonitor(config).Scan(context.WithoutCancel(command.Context()), monitor.LiveAndRecent)
	return errors.Join(err, keeper.Sync(notes.Named(last, last.Merge(recent)), time.Now()))
}

func openCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "open agentik://session/HARNESS/ID",
		Short: "Show a session's transcript in the panel; the handler of links in notes",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if _, err := notes.ParseAddress(args[0]); err != nil {
				return err
			}
			return openPanel(command.Context(), control.PanelArgs{Link: args[0]})
		},
	}
}
