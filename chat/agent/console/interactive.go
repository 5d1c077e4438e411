package console

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	udiff "github.com/aymanbagabas/go-udiff"
	"golang.org/x/term"

	"agentik/chat/agent"
	"agentik/chat/agent/host"
	"agentik/internal/plain"
)

const help = "During a turn Enter steers, Alt+Enter queues a follow-up and Up takes it back.\n" +
	"Ctrl+C cancels. Also /model [NAME], /compact, and /quit or Ctrl+D."

// prompt is the state of an interactive session. Its loop owns it.
type prompt struct {
	session *host.Session
	choices []string
	editor  *editor

	questions chan question
	asked     *question
	ended     chan error
	cancel    context.CancelFunc // nil between turns
}

type question struct {
	text   string
	answer chan bool
}

// Interact runs a session on the terminal, beginning with first if that is not empty.
func Interact(ctx context.Context, h *host.Host, how host.Opening, first string) error {
	terminal := int(os.Stdin.Fd())
	if !term.IsTerminal(terminal) {
		return errors.New("the input is not a terminal: use --print --prompt TEXT")
	}
	p := &prompt{choices: h.Choices(), editor: newEditor(os.Stdin, os.Stdout), questions: make(chan question), ended: make(chan error)}
	var earlier []agent.Message
	how.OnEvent, how.Approve = p.show, p.approve
	how.Replay = func(message agent.Message) {
		const shown = 10
		if message.Role != agent.ToolResult && message.Text() != "" {
			earlier = append(earlier[max(0, len(earlier)-shown+1):], message)
		}
	}
	var err error
	if p.session, err = h.Open(how); err != nil {
		return err
	}
	defer p.session.Close()
	cooked, err := term.MakeRaw(terminal)
	if err != nil {
		return err
	}
	defer func() { _ = term.Restore(terminal, cooked) }() // it fails only if the terminal has gone
	p.editor.SetBracketedPasteMode(true)
	defer p.editor.SetBracketedPasteMode(false)
	p.fit()
	p.editor.say(fmt.Sprintf("%s in %s, session %s\n%s\n", p.session.Model().Choice, p.session.Journal.Cwd, p.session.Journal.ID, help))
	for _, message := range earlier {
		if message.Role == agent.User {
			p.editor.say("> " + message.Text())
		} else {
			p.editor.say(message.Text())
		}
	}
	p.editor.say(p.session.Damage())
	p.enter(ctx, entry{text: first})
	p.loop(ctx)
	return nil
}

func (p *prompt) fit() {
	if width, height, err := term.GetSize(int(os.Stdin.Fd())); err == nil && width > 0 {
		p.editor.resize(width, height)
	}
}

func (p *prompt) loop(ctx context.Context) {
	ctx, quit := context.WithCancel(ctx)
	entries, signals := make(chan entry), make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGWINCH)
	defer signal.Stop(signals)
	p.editor.interrupt = func() { signals <- os.Interrupt }
	p.editor.takeBack = func() string {
		message, _ := p.session.TakeBack()
		return message.Text()
	}
	go func() {
		defer quit()
		for next, err := p.editor.next(); err == nil && next.text != "/quit"; next, err = p.editor.next() {
			entries <- next
		}
	}()
	for {
		select {
		case next := <-entries:
			p.enter(ctx, next)
		case asked := <-p.questions:
			p.asked = &asked
			p.editor.say(asked.text + "\nAllow it? Enter y or n.")
		case received := <-signals:
			if p.fit(); received == os.Interrupt && p.cancel != nil {
				p.cancel()
			}
		case err := <-p.ended:
			p.finish(ctx, err)
		case <-ctx.Done():
			if p.cancel == nil {
				return
			}
			if err := <-p.ended; err != nil {
				p.finish(ctx, err)
			}
			return
		}
	}
}

func (p *prompt) enter(ctx context.Context, next entry) {
	command, argument, _ := strings.Cut(next.text, " ")
	switch word := strings.ToLower(next.text); {
	case word == "":
	case p.asked != nil && (word == "y" || word == "yes" || word == "n" || word == "no"):
		p.asked.answer <- word[0] == 'y'
		p.asked = nil
	case p.cancel != nil && (command == "/model" || command == "/compact"):
		p.editor.say(command + " works only between turns.")
	case p.cancel != nil && next.alt:
		p.session.FollowUp(agent.Say(next.text))
		p.editor.say("Queued for after this turn.")
	case p.cancel != nil:
		p.session.Steer(agent.Say(next.text))
		p.editor.say("Queued for the next step.")
	case command == "/model":
		if argument == "" {
			p.editor.say("Models: " + strings.Join(p.choices, ", "))
		} else if err := p.session.Choose(strings.TrimSpace(argument)); err != nil {
			p.editor.say(err.Error())
		}
		p.editor.say("Using " + p.session.Model().Choice)
	case command == "/compact" && argument != "":
		p.editor.say("/compact takes no argument.")
	case word == "/compact":
		p.begin(ctx, p.session.Compact)
	default:
		p.begin(ctx, func(ctx context.Context) error { return outcome(p.session.Prompt(ctx, agent.Say(next.text))) })
	}
}

func (p *prompt) begin(ctx context.Context, turn func(context.Context) error) {
	ctx, p.cancel = context.WithCancel(ctx)
	go func() { p.ended <- turn(ctx) }()
}

// finish sends what was queued too late for the turn. After a failure it stays for Up to take back.
func (p *prompt) finish(ctx context.Context, err error) {
	p.cancel()
	p.cancel, p.asked = nil, nil
	if err != nil {
		p.editor.say("Stopped: " + err.Error())
		return
	}
	late := ""
	for message, queued := p.session.TakeBack(); queued; message, queued = p.session.TakeBack() {
		late = message.Text() + "\n\n" + late
	}
	p.enter(ctx, entry{text: strings.TrimSpace(late)})
}

func (p *prompt) show(event agent.Event) {
	switch event := event.(type) {
	case agent.TextDelta:
		p.editor.stream(event.Text)
	case agent.Taken:
		p.editor.say("Sent: " + plain.Line(event.Message.Text(), 70))
	default:
		p.editor.say(noteOf(event))
	}
}

func (p *prompt) approve(ctx context.Context, request agent.Request) (bool, error) {
	asked := question{strings.TrimSpace(request.Title + "\n" + request.Command), make(chan bool, 1)}
	if request.Subagent != "" {
		asked.text = "Subagent " + request.Subagent + ": " + asked.text
	}
	if change := request.Change; change != nil {
		asked.text += "\n" + strings.TrimSuffix(udiff.Unified(change.Path, change.Path, change.Old, change.New), "\n")
	}
	select {
	case p.questions <- asked:
	case <-ctx.Done():
	}
	select {
	case allowed := <-asked.answer:
		return allowed, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}
