package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"agentik/internal/control"
	"agentik/internal/paths"
	"agentik/internal/plain"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/jump"
	"agentik/shell/machine"
	"agentik/shell/state"
)

func focusCommand() *cobra.Command {
	var args control.FocusArgs
	command := &cobra.Command{
		Use:   "focus ID | --next",
		Short: "Jump to the terminal that owns a session",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, ids []string) error {
			if args.Next == (len(ids) == 1) {
				return errors.New("give either a session's id or --next")
			}
			if !args.Next {
				args.ID = ids[0]
			}
			reply, err := control.Focus.Call(command.Context(), paths.Runtime(), args)
			if errors.Is(err, control.ErrNotRunning) {
				reply, err = focusAlone(command.Context(), args)
			}
			for _, note := range reply.Notes {
				fmt.Fprintln(command.ErrOrStderr(), "agentik:", plain.Text(note))
			}
			switch {
			case reply.CanSwitch:
				return fmt.Errorf("%s; --switch takes it there", plain.Text(reply.Failure))
			case reply.Failure != "":
				return errors.New(plain.Text(reply.Failure))
			default:
				return err
			}
		},
	}
	command.Flags().BoolVar(&args.Next, "next", false, "go to the next session that is blocked, or that waits unseen")
	command.Flags().BoolVar(&args.Switch, "switch", false, "take a tmux client from the session that it shows, if none shows the agent's")
	return command
}

// focusAlone works without the running Agentik, and so without knowing what has been seen.
func focusAlone(ctx context.Context, args control.FocusArgs) (control.FocusReply, error) {
	snapshot, err := scanSessions(ctx, monitor.LiveAndRecent)
	if err != nil {
		return control.FocusReply{}, err
	}
	model := state.New(settings.Default())
	model.Observe(snapshot, time.Now())
	request, err := jump.RequestFor(args, model, &state.Round{})
	if err != nil {
		return control.FocusReply{}, err
	}
	request.AfterFocused = args.Next
	return jump.Reply(jump.Focus(ctx, machine.Desktop(), request)), nil
}
