package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentik/chat/desk"
	"agentik/chat/inbox"
	"agentik/chat/tick"
	"agentik/internal/paths"
	"agentik/internal/plain"
)

// exitStatus ends the program with a code, when all that needs saying has been said.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// event is one line of --json.
type event struct {
	Event    string        `json:"event"`
	Update   *tick.Update  `json:"statusUpdate,omitempty"`
	Request  *tick.Request `json:"request,omitempty"`
	Waiter   *waiter       `json:"waiter,omitempty"`
	Terminal *bool         `json:"terminal,omitempty"`
}

// sending is what the commands that take Agent Tick's flags share.
type sending struct {
	sender         desk.Sender
	json           bool
	private, plain bool
}

func localDesk() desk.Client { return desk.Client{Dir: paths.Runtime()} }

func (s *sending) command(use, short string, run func(*cobra.Command, []string) error) *cobra.Command {
	fail := func(cmd *cobra.Command, err error) error {
		if _, said := errors.AsType[exitStatus](err); err == nil || said {
			return err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "Error:", plain.Text(err.Error()))
		return exitStatus(1)
	}
	cmd := &cobra.Command{Use: use, Short: short, RunE: func(cmd *cobra.Command, args []string) error { return fail(cmd, run(cmd, args)) }}
	cmd.SetFlagErrorFunc(fail)
	flags := cmd.Flags()
	flags.BoolVar(&s.json, "json", false, "print each event as a line of JSON")
	flags.BoolVar(&s.private, "private", false, "")
	flags.BoolVar(&s.plain, "plain", false, "")
	flags.String("config", "", "")
	flags.String("server", "", "")
	flags.String("token", "", "")
	for _, ignored := range []string{"private", "plain", "config", "server", "token"} {
		flags.Lookup(ignored).Hidden = true
	}
	return cmd
}

func (s *sending) addSenderFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.sender.Session, "session", "", "the session's `ID` (default $AGENT_TICK_SESSION_ID)")
	cmd.Flags().StringVar(&s.sender.Title, "session-title", "", "a title for the row (default $AGENT_TICK_SESSION_TITLE)")
	cmd.Flags().StringVar(&s.sender.Client, "client-name", "", "who sends it (default: the folder's name)")
}

func (s *sending) identify() (desk.Sender, error) {
	if s.private && s.plain {
		return desk.Sender{}, errors.New("--private and --plain cannot be used together")
	}
	return tick.Identify(s.sender)
}

// print writes an event, or else one line of words.
func (s *sending) print(cmd *cobra.Command, happened event, words string) {
	if s.json {
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(happened) // the exit code carries the result
	} else {
		fmt.Fprintln(cmd.OutOrStdout(), strings.ReplaceAll(plain.Text(words), "\n", " "))
	}
}

func sendCommand() *cobra.Command {
	send := &cobra.Command{
		Use:   "send",
		Short: "Show a status, or ask the user, from any script or agent",
		Args:  cobra.NoArgs,
		// Help would exit 0, which a script takes for approval.
		RunE: func(*cobra.Command, []string) error {
			return errors.New("send needs one of status, steering and sanction")
		},
	}
	send.AddCommand(statusCommand(), steeringCommand(), sanctionCommand())
	return send
}

func statusCommand() *cobra.Command {
	var (
		s        sending
		update   tick.Update
		metadata []string
	)
	cmd := s.command("status MESSAGE...", "Say what you are doing", func(cmd *cobra.Command, words []string) error {
		sender, err := s.identify()
		if err != nil {
			return err
		}
		update.Message, update.Metadata = strings.Join(words, " "), map[string]string{}
		for _, pair := range metadata {
			key, value, found := strings.Cut(pair, "=")
			if !found || key == "" {
				return fmt.Errorf("--metadata takes key=value, and was given %q", pair)
			}
			update.Metadata[key] = value
		}
		if err := update.Send(cmd.Context(), localDesk(), sender); errors.Is(err, desk.ErrExcluded) {
			fmt.Fprintln(cmd.ErrOrStderr(), "agentik:", err) // hiding a project must not break its scripts
		} else if err != nil {
			return err
		}
		s.print(cmd, event{Event: "status_update", Update: &update}, "sent status update for "+update.Thread+": "+update.Message)
		return nil
	})
	s.addSenderFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar((*string)(&update.State), "state", "working", "working, waiting, blocked, done or failed; any other word is a label")
	flags.StringVar(&update.Next, "next", "", "the next step")
	flags.StringVar(&s.sender.Thread, "thread", "", "what groups statuses that name no session (default: host and folder)")
	flags.StringVar((*string)(&update.Importance), "importance", "normal", "low, normal, high or urgent; the last two imply --notify")
	flags.BoolVar(&update.Notify, "notify", false, "call for the user's attention")
	flags.StringArrayVar(&metadata, "metadata", nil, "`KEY=VALUE` to echo in --json; repeatable")
	return cmd
}

func abandonCommand() *cobra.Command {
	var s sending
	return s.command("abandon REQUEST", "Withdraw a request without an answer", func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("abandon takes one request id")
		}
		request, err := tick.Abandon(cmd.Context(), localDesk(), inbox.ID(args[0]))
		if err == nil {
			s.print(cmd, event{Event: "abandoned", Request: &request}, "resolved request "+args[0])
		}
		return err
	})
}
