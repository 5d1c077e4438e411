package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"agentik/chat"
	"agentik/chat/foreground"
	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/machine"
)

func chatCommand() *cobra.Command {
	var start chat.Start
	var files []string
	command := &cobra.Command{
		Use:   "chat --harness NAME [flags] PROMPT",
		Short: "Run one turn with an agent and print its reply",
		Long: "Run one turn with an agent and print its reply. A PROMPT of - is read from standard input.\n" +
			"Requests go to the running Agentik, else to this terminal, else they are refused.",
		RunE: func(command *cobra.Command, words []string) (err error) {
			if start.Message, err = chatMessage(words, files, command.InOrStdin()); err != nil {
				return err
			}
			return runChat(command, start)
		},
	}
	flags := command.Flags()
	known := chat.KnownHarnesses()
	flags.StringVar((*string)(&start.Harness), "harness", "", strings.Join(words(known), ", ")+", or a `NAME` from the settings")
	completeFlag(command, "harness", known)
	flags.StringVar(&start.Cwd, "cwd", "", "the project `folder` (default: the session's own, or this one)")
	flags.StringVar(&start.Model, "model", "", "a model that the harness offers")
	flags.StringVar(&start.Effort, "effort", "", "a reasoning effort that the harness offers")
	flags.StringVar(&start.Resume, "resume", "", "continue the session with this `ID`")
	flags.StringVar(&start.Fork, "fork", "", "continue a copy of the session with this `ID`")
	flags.StringArrayVar(&files, "attach", nil, "send this `file` too; may be repeated")
	_ = command.MarkFlagRequired("harness")
	command.MarkFlagsMutuallyExclusive("resume", "fork")
	return command
}

func chatMessage(words, files []string, input io.Reader) (chat.Message, error) {
	message := chat.Message{Text: strings.Join(words, " ")}
	if message.Text == "-" {
		text, err := io.ReadAll(io.LimitReader(input, chat.MaxText+1))
		if err != nil {
			return message, fmt.Errorf("read the prompt: %w", err)
		}
		message.Text = strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\r\n", "\n")
	}
	for _, file := range files {
		var err error
		if message, err = message.Attach(file); err != nil {
			return message, err
		}
	}
	if message.Empty() {
		return message, errors.New("the prompt is empty")
	}
	return message, nil
}

func runChat(command *cobra.Command, start chat.Start) error {
	config, err := settings.Load(paths.Config())
	if err != nil {
		return err
	}
	for _, flag := range []string{"resume", "fork"} {
		if given := command.Flag(flag); given.Changed && given.Value.String() == "" {
			return fmt.Errorf("--%s needs a session's id", flag)
		}
	}
	turn, engine := newForegroundTurn(command, config)
	if err := findChatSession(command.Context(), engine, &start); err != nil {
		return err
	}
	if start.Cwd, err = filepath.Abs(paths.Expand(start.Cwd)); err != nil {
		return err
	}
	return turn.Run(command.Context(), engine, start)
}

func newForegroundTurn(command *cobra.Command, config settings.Settings) (foreground.Turn, *chat.Engine) {
	turn := foreground.Turn{Runtime: paths.Runtime()}
	turn.Reply, turn.Messages = foreground.Outputs(command.OutOrStdout(), command.ErrOrStderr())
	engine := chat.New(chat.Options{
		Dir:      filepath.Join(paths.State(), "chat"),
		Ask:      foreground.Asker(turn.Runtime, os.Stdin, turn.Messages),
		NoDrafts: true,
	})
	engine.Configure(config, machine.MonitorOptions(config))
	return turn, engine
}

// findChatSession completes the id to resume or fork. One that Agentik does not know is left to the agent.
func findChatSession(ctx context.Context, engine *chat.Engine, start *chat.Start) error {
	given := &start.Resume
	if start.Fork != "" {
		given = &start.Fork
	}
	if *given == "" {
		return nil
	}
	id, cwd, err := engine.FindSession(ctx, start.Harness, *given)
	if errors.Is(err, monitor.ErrNoSession) {
		return nil
	}
	*given, start.Cwd = id, cmp.Or(start.Cwd, cwd)
	return err
}
