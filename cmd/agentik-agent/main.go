// Command agentik-agent is Agentik's built-in coding agent.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"agentik/chat/agent/console"
	"agentik/chat/agent/host"
	"agentik/chat/agent/server"
	"agentik/internal/plain"
	"agentik/internal/version"
)

func main() {
	// Dying of a closed pipe would leave a command running. Unlike signal.Ignore, this is not inherited.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := root().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "agentik-agent:", plain.Text(err.Error()))
		os.Exit(1)
	}
}

func root() *cobra.Command {
	var how host.Opening
	var prompt string
	var once bool
	command := &cobra.Command{
		Use:   "agentik-agent",
		Short: "Agentik's built-in coding agent",
		Long: "Agentik's built-in coding agent, at work in the current folder.\n\n" +
			"Set AGENTIK_MODEL to anthropic/NAME with ANTHROPIC_API_KEY, or to openai/NAME with OPENAI_API_KEY or OPENAI_BASE_URL.",
		Version: version.String(),
		Args:    cobra.NoArgs, SilenceUsage: true, SilenceErrors: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE: func(command *cobra.Command, _ []string) error {
			if once && strings.TrimSpace(prompt) == "" {
				return errors.New("--print needs --prompt TEXT")
			}
			loaded, err := host.Load()
			if err == nil && how.Fork == "" {
				how.Cwd, err = os.Getwd()
			}
			switch {
			case err != nil:
				return err
			case once:
				return console.Print(command.Context(), loaded, how, prompt, os.Stdout, os.Stderr)
			default:
				return console.Interact(command.Context(), loaded, how, prompt)
			}
		},
	}
	flags := command.Flags()
	flags.BoolVar(&once, "print", false, "run one turn and print the reply; whatever needs approval is refused")
	flags.StringVar(&prompt, "prompt", "", "the first message")
	flags.StringVar(&how.Model, "model", "", "anthropic/NAME, openai/NAME, or a name under [agent.models]")
	flags.StringVar(&how.Resume, "resume", "", "continue the session with this `ID`")
	flags.StringVar(&how.Fork, "fork", "", "continue a copy of the session with this `ID`")
	command.MarkFlagsMutuallyExclusive("resume", "fork")
	command.AddCommand(&cobra.Command{
		Use: "acp", Short: "Speak the Agent Client Protocol on standard input and output", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return server.Serve(command.Context(), os.Stdin, os.Stdout)
		},
	})
	return command
}
