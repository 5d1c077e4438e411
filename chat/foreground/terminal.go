package foreground

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"agentik/chat/inbox"
	"agentik/internal/plain"
)

func askOnTerminal(ctx context.Context, input *os.File, request inbox.Request) (inbox.Answer, error) {
	// What was typed before the request appeared does not answer it.
	if err := unix.IoctlSetInt(int(input.Fd()), unix.TCFLSH, unix.TCIFLUSH); err != nil {
		return inbox.Answer{}, fmt.Errorf("the terminal cannot be read: %w", err)
	}
	// Opened anew, it can be written to, and a read of it can be given up.
	terminal, err := os.OpenFile(fmt.Sprintf("/proc/self/fd/%d", input.Fd()), os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		if terminal, err = os.OpenFile("/dev/tty", os.O_RDWR, 0); err != nil { // after su, its node is another user's
			return inbox.Answer{}, fmt.Errorf("the terminal cannot be read: %w", err)
		}
	}
	defer terminal.Close()
	defer context.AfterFunc(ctx, func() { _ = terminal.SetReadDeadline(time.Now()) })()
	answer, err := dialogue{bufio.NewReader(terminal), terminal}.ask(request)
	if err != nil {
		fmt.Fprintln(terminal)
	}
	if errors.Is(err, io.EOF) {
		return inbox.Answer{Action: inbox.Cancel}, nil
	}
	return answer, err
}

type dialogue struct {
	in  *bufio.Reader
	out io.Writer
}

func (d dialogue) ask(request inbox.Request) (inbox.Answer, error) {
	d.show(request)
	if !request.IsForm() {
		chosen, err := d.fill(inbox.Field{Kind: inbox.OneOf, Choices: request.Options, Required: true})
		if err != nil {
			return inbox.Answer{}, err
		}
		return inbox.Answer{Action: inbox.Choose, Option: chosen.Chosen[0]}, nil
	}
	values := inbox.Values{}
	for _, field := range request.Fields {
		fmt.Fprintf(d.out, "\n%s\n", oneLine(strings.TrimSpace(field.Label()+"  "+field.Description)))
		var err error
		if values[field.Name], err = d.fill(field); err != nil {
			return inbox.Answer{}, err
		}
	}
	fmt.Fprintln(d.out)
	action, err := d.fill(inbox.Field{Kind: inbox.OneOf, Required: true, Choices: []inbox.Option{
		{ID: string(inbox.Submit), Label: "Send answer"},
		{ID: string(inbox.Decline), Label: "Decline"},
		{ID: string(inbox.Cancel), Label: "Cancel request"},
	}})
	if err != nil {
		return inbox.Answer{}, err
	}
	return inbox.Answer{Action: inbox.Action(action.Chosen[0]), Values: values}, nil
}

// show puts the agent's text behind a bar, so that it cannot pass for the options.
func (d dialogue) show(request inbox.Request) {
	fmt.Fprintf(d.out, "\n%s asks: %s\n", request.From.Name, oneLine(request.Title))
	parts := []string{request.Body, request.Command}
	if request.Argv != nil {
		parts = append(parts, fmt.Sprintf("%q", request.Argv))
	}
	for _, diff := range request.Diffs {
		parts = append(parts, diff.Path, diff.Unified())
	}
	for _, part := range parts {
		for line := range strings.Lines(plain.Visible(part)) {
			fmt.Fprintln(d.out, "  │", strings.TrimSuffix(line, "\n"))
		}
	}
}

func oneLine(text string) string { return strings.ReplaceAll(plain.Visible(text), "\n", " ") }

// fill asks until the value fits. An empty line takes the default.
func (d dialogue) fill(field inbox.Field) (inbox.Value, error) {
	for i, choice := range field.Choices {
		fmt.Fprintf(d.out, "  %d. %s\n", i+1, oneLine(strings.TrimSpace(choice.Label+"  "+choice.Description)))
	}
	for {
		fmt.Fprint(d.out, promptFor(field))
		line, err := d.in.ReadString('\n')
		if err != nil {
			return inbox.Value{}, err
		}
		value, err := parseValue(field, strings.TrimRight(line, "\r\n"))
		if err == nil {
			err = field.Check(value)
		}
		if err == nil {
			return value, nil
		}
		fmt.Fprintf(d.out, "  %s\n", oneLine(err.Error()))
	}
}

func promptFor(field inbox.Field) string {
	preset := field.Default.Text + strings.Join(field.Default.Chosen, ", ")
	if preset != "" {
		preset = " [" + oneLine(preset) + "]"
	}
	switch {
	case field.Kind == inbox.OneOf:
		return "Number" + preset + ": "
	case field.Kind == inbox.AnyOf:
		return "Numbers" + preset + ": "
	case field.Kind == inbox.Toggle && field.Default.On:
		return "Y/n: "
	case field.Kind == inbox.Toggle:
		return "y/N: "
	default:
		return "Answer" + preset + ": "
	}
}

func parseValue(field inbox.Field, line string) (inbox.Value, error) {
	word := strings.ToLower(strings.TrimSpace(line))
	switch {
	case word == "":
		return field.Default, nil
	case field.Kind == inbox.Toggle && !slices.Contains([]string{"y", "yes", "n", "no"}, word):
		return inbox.Value{}, errors.New("enter y or n")
	case field.Kind == inbox.Toggle:
		return inbox.Value{On: word[0] == 'y'}, nil
	case len(field.Choices) == 0:
		return inbox.Value{Text: line}, nil
	}
	var value inbox.Value
	for typed := range strings.FieldsSeq(strings.ReplaceAll(word, ",", " ")) {
		number, err := strconv.Atoi(typed)
		if err != nil || number < 1 || number > len(field.Choices) {
			return value, fmt.Errorf("enter a number from 1 to %d", len(field.Choices))
		}
		value.Chosen = append(value.Chosen, field.Choices[number-1].ID)
	}
	return value, nil
}
