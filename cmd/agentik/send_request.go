package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"agentik/chat/tick"
)

// waiter is the process that waits for an answer. Ending it withdraws the request.
type waiter struct {
	PID int `json:"pid"`
}

// asking is what steering and sanction share.
type asking struct {
	sending
	request     tick.Request
	flags, tags []string
	timeout     string
}

func (a *asking) addFlags(cmd *cobra.Command) {
	a.addSenderFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&a.request.Title, "title", "", "the question")
	flags.StringVar(&a.request.Body, "body", "", "what the user needs to know to answer")
	flags.StringArrayVar(&a.flags, "choice-flag", nil, "`ID=FLAG`, such as favorite, production or destructive; repeatable")
	flags.StringArrayVar(&a.tags, "choice-tag", nil, "`ID=TAG`; repeatable")
	flags.StringVar(&a.timeout, "timeout", tick.DefaultTimeout, "how long to wait, in ms, s, m or h; then it exits 1")
}

// ask returns nil only if the user made a choice that does not deny.
func (a *asking) ask(cmd *cobra.Command) error {
	request := &a.request
	sender, senderErr := a.identify()
	timeout, timeoutErr := tick.ParseTimeout(a.timeout)
	if err := cmp.Or(senderErr, timeoutErr, request.Choices.Mark(a.flags, a.tags)); err != nil {
		return err
	}
	if timeout == 0 && len(request.Argv) > 0 {
		return errors.New("--timeout 0 does not wait for approval, so it cannot be used with a command")
	}
	err := request.Ask(cmd.Context(), localDesk(), sender, timeout, func() {
		created := event{Event: "created", Request: request, Waiter: &waiter{os.Getpid()}}
		a.print(cmd, created, fmt.Sprintf("created request %s: %s", request.ID, request.Title))
	})
	switch {
	case err != nil:
		return err
	case request.Standing == tick.Expired:
		if a.json {
			a.print(cmd, event{Event: "timeout", Request: request, Terminal: new(false)}, "")
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "timed out waiting for request", request.ID)
	default:
		ended := event{Event: "terminal", Request: request, Terminal: new(true)}
		a.print(cmd, ended, fmt.Sprintf("request %s completed: %s", request.ID, request.Result()))
	}
	if !request.Approved() {
		return exitStatus(1)
	}
	return nil
}

func steeringCommand() *cobra.Command {
	var (
		a       asking
		written []string
	)
	cmd := a.command("steering --title TITLE --choice CHOICE...", "Ask the user to choose", func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("steering takes no arguments, and was given %q", args[0])
		}
		if strings.TrimSpace(a.request.Title) == "" {
			return errors.New("steering needs a --title")
		}
		given := make([]tick.Choice, len(written))
		for i, text := range written {
			var err error
			if given[i], err = tick.ParseChoice(text); err != nil {
				return err
			}
		}
		choices, err := tick.Complete(given)
		if err != nil {
			return err
		}
		a.request.Type, a.request.Choices = tick.Steering, choices.WithCancel()
		return a.ask(cmd)
	})
	a.addFlags(cmd)
	cmd.Flags().StringArrayVar(&written, "choice", nil, "Label, id=Label or id:deny=Label; repeatable")
	return cmd
}

func sanctionCommand() *cobra.Command {
	var a asking
	const use = "sanction [flags] [-- COMMAND...]"
	cmd := a.command(use, "Ask for approval, then run a command", func(cmd *cobra.Command, args []string) error {
		own, argv := splitCommand(cmd, args)
		if err := cmd.Flags().Parse(own); err != nil {
			return err
		}
		if cmd.Flags().Changed("help") {
			return cmd.Help()
		}
		request := &a.request
		if strings.TrimSpace(request.Title+request.Command) == "" && len(argv) == 0 {
			return errors.New("sanction needs a --title or a command")
		}
		request.Type, request.Choices, request.Argv = tick.Sanction, tick.SanctionChoices(), argv
		request.Title = cmp.Or(strings.TrimSpace(request.Title), "Approve command?")
		if err := a.ask(cmd); err != nil || len(argv) == 0 {
			return err
		}
		return runApproved(cmd.Context(), argv)
	})
	cmd.DisableFlagParsing = true
	a.addFlags(cmd)
	cmd.Flags().StringVar(&a.request.Command, "command", "", "a command to show; it is never run")
	return cmd
}

// splitCommand takes our own flags out of args. The rest, unknown flags too, is the command.
func splitCommand(cmd *cobra.Command, args []string) (own, argv []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return own, append(argv, args[i+1:]...)
		}
		name, _, hasValue := strings.Cut(args[i], "=")
		name, long := strings.CutPrefix(name, "--")
		switch flag := cmd.Flags().Lookup(name); {
		case len(argv) == 0 && (args[i] == "-h" || args[i] == "--help"):
			own = append(own, args[i])
		case !long || flag == nil || name == "help":
			argv = append(argv, args[i])
		case hasValue || flag.NoOptDefVal != "" || i+1 == len(args):
			own = append(own, args[i])
		default:
			own = append(own, args[i], args[i+1])
			i++
		}
	}
	return own, argv
}

// runApproved runs argv without a shell, and ends as it did.
func runApproved(ctx context.Context, argv []string) error {
	signals := make(chan os.Signal, 1)
	// Ctrl+C reaches the command from the terminal. A signal meant for us alone is passed on.
	signal.Notify(signals, syscall.SIGTERM)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	command := exec.Command(argv[0], argv[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Start(); err != nil {
		return err
	}
	go func() {
		for received := range signals {
			_ = command.Process.Signal(received) // it may have ended
		}
	}()
	err := command.Wait()
	failure, exited := errors.AsType[*exec.ExitError](err)
	if !exited {
		return err
	}
	if status := failure.Sys().(syscall.WaitStatus); status.Signaled() {
		return exitStatus(128 + int(status.Signal()))
	}
	return exitStatus(failure.ExitCode())
}
