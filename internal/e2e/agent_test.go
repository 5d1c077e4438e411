package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	mock "agentik/internal/mockmodel"
	"agentik/monitor"
)

func withModel(t *testing.T, d *Desk, provider string, replies ...mock.Reply) *mock.Server {
	model := mock.Start(replies...)
	t.Cleanup(func() {
		model.CloseClientConnections()
		model.Close()
	})
	d.Env = append(d.Env, model.Env(provider)...)
	return model
}

// await is Wait for a desk that may have no compositor.
func (d *Desk) await(what string, done func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (d *Desk) waitBuiltin(state monitor.State) (found monitor.Session) {
	d.t.Helper()
	d.await("the built-in agent to be "+string(state), func() bool {
		sessions := d.Sessions().Sessions
		i := slices.IndexFunc(sessions, func(s monitor.Session) bool { return s.Harness == monitor.Agentik && s.State == state })
		if i >= 0 {
			found = sessions[i]
		}
		return i >= 0
	})
	return found
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	var found bool
	for _, part := range parts {
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("no %q in its place in %.2000s", part, text)
		}
	}
}

func TestTheBuiltInAgentChatsResumesForksAndIsCounted(t *testing.T) {
	d := NewTerminal(t, bin)
	d.Env = append(d.Env, "PATH=/usr/bin:/bin") // it is found beside agentik
	said, _ := d.Agentik("chat", "--harness", "agentik", "hello").CombinedOutput()
	inOrder(t, string(said), "set AGENTIK_MODEL")

	model := withModel(t, d, "anthropic")
	picture := d.Write("big.png", "\x89PNG\r\n\x1a\n"+strings.Repeat("x", 9<<20))
	inOrder(t, d.Do("chat", "--harness", "agentik", "marmalade"), "done")
	session := d.waitBuiltin(monitor.Completed)
	d.Do("chat", "--harness", "agentik", "--resume", session.ID, "second")
	d.Do("chat", "--harness", "agentik", "--fork", session.ID, "--attach", picture, "third")
	inOrder(t, model.Requests()[2].Body, "marmalade", "second", "third", "image/png")
	inOrder(t, strings.Join(strings.Fields(d.Do("usage", "--by", "harness", "--json")), ""), "agentik", fmt.Sprint(`"input":`, 3*mock.InputTokens))
	inOrder(t, d.Do("search", "marmalade", "--json"), session.ID)
}

func TestASubagentOfTheBuiltInAgentIsListedAndCounted(t *testing.T) {
	d := NewTerminal(t, bin)
	withModel(t, d, "openai", mock.Use("subagent", `{"agent":"scout","task":"look"}`))
	d.Env = append(d.Env, "AGENTIK_SUBAGENTS_FILE="+d.Write("team.json", "\uFEFF[\r\n{\"ID\": \"scout\"}\r\n]\r\n"))
	d.Check(d.Program(filepath.Join(bin, "agentik-agent"), "--print", "--prompt", "go").Run())
	inOrder(t, d.Do("sessions", "--json"), "scout: look", `"parent"`)
	inOrder(t, strings.Join(strings.Fields(d.Do("usage", "--by", "session", "--json")), ""), fmt.Sprint(`"input":`, 3*mock.InputTokens))
}

// onTerminal starts the interactive prompt, and returns its keyboard and screen.
func onTerminal(t *testing.T, d *Desk, args ...string) (io.Writer, *Process, int) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	d.Check(err)
	t.Cleanup(func() { keyboard.Close() })
	d.Check(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	d.Check(err)
	input, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	d.Check(err)
	defer input.Close()
	command := d.Program(filepath.Join(bin, "agentik-agent"), args...)
	command.Stdin = input
	screen := d.Background(command)
	d.await("the prompt", func() bool { return strings.Contains(screen.Said(), "/quit") })
	return keyboard, screen, command.Process.Pid
}

func TestTheBuiltInAgentInATerminal(t *testing.T) {
	d := NewTerminal(t, bin)
	write := mock.Use("write", `{"path":"made.txt","content":"fresh\u001b[2J"}`)
	model := withModel(t, d, "openai", write, mock.Reply{Text: "steered"}, mock.Reply{Text: "followed"}, write, write)
	keyboard, screen, pid := onTerminal(t, d)
	press := func(keys, then string) {
		t.Helper()
		before := len(screen.Said())
		fmt.Fprint(keyboard, keys)
		d.await(then, func() bool { return strings.Contains(screen.Said()[before:], then) })
	}
	press("\x1b[200~two\rlines\x1b[201~\r", "+fresh")
	session := d.waitBuiltin(monitor.Blocked)
	if session.PID != pid || session.Question.Detail != "made.txt" || strings.Contains(screen.Said(), "\x1b[2J") {
		t.Fatalf("got %+v and %q", session, screen.Said())
	}
	press("/compact\r", "only between turns")
	press("afterwards\x1b\r", "after this turn")
	press("left\r", "next step")
	press("\x1b[A", "left")
	press("wards\r", "next step")
	press("y\r", "followed")
	inOrder(t, model.Requests()[1].Body, `two\nlines`, "Wrote", "leftwards")
	inOrder(t, model.Requests()[2].Body, "steered", "afterwards")
	press("again\r", "Allow it?")
	press("\x03", "cancelled")
	if last := d.waitBuiltin(monitor.Waiting).LastTurn; last != monitor.TurnCancelled {
		t.Errorf("the turn is %s", last)
	}

	press("once more\r", "Allow it?")
	resume := []string{"--resume", session.ID, "--print", "--prompt", "go on"}
	said, _ := d.Program(filepath.Join(bin, "agentik-agent"), resume...).CombinedOutput()
	inOrder(t, string(said), "open in another process")
	screen.Kill()
	d.waitBuiltin(monitor.Failed)
	said, err := d.Program(filepath.Join(bin, "agentik-agent"), resume...).Output()
	if err != nil || string(said) != "done\n" {
		t.Errorf("got %q, %v", said, err)
	}
}

func TestThePanelSteersTheBuiltInAgent(t *testing.T) {
	d := NewDesk(t, bin)
	hold := make(chan struct{})
	first := mock.Use("write", `{"path":"made.txt","content":"fresh\n"}`)
	first.Hold = hold
	model := withModel(t, d, "anthropic", first, mock.Reply{Text: "steered"}, mock.Reply{Text: "followed"})
	app := d.chatInPanel(model)
	d.Type("afterwards")
	d.Key("alt+Return")
	d.waitDraft("afterwards")
	d.Type("left")
	d.Key("Return")
	d.waitDraft("left")
	d.Check(app.Process.Signal(syscall.SIGSTOP)) // so that these keys arrive at once, as on a busy machine
	d.Key("Up")
	d.Type("wards")
	d.Key("Return")
	d.Check(app.Process.Signal(syscall.SIGCONT))
	d.waitDraft("leftwards")
	close(hold)
	d.waitBuiltin(monitor.Blocked)
	d.allow()
	d.Wait("the follow-up", func() bool { return len(model.Requests()) == 3 })
	inOrder(t, model.Requests()[1].Body, "begin", "Wrote", "leftwards")
	inOrder(t, model.Requests()[2].Body, "leftwards", "steered", "afterwards")
}

func TestASearchHitIsContinuedAndCompactedInThePanel(t *testing.T) {
	d := NewDesk(t, bin)
	model := withModel(t, d, "openai", mock.Reply{Text: "a long first answer"}, mock.Reply{Text: "second"}, mock.Reply{Text: "the gist"})
	d.Check(d.Program(filepath.Join(bin, "agentik-agent"), "--print", "--prompt", "marmalade").Run())
	d.Start()
	d.Do("panel-open", "usage")
	d.WaitPanel()
	d.Key("s")
	d.Type("marmalade")
	d.Key("Return")
	footer := BelowPill
	footer.Min.Y = 600
	d.ClickIn(d.WaitFor("Continue", footer, Dark.Accent))
	d.waitBuiltin(monitor.Waiting)
	for i, text := range []string{"more", "/compact", "last"} {
		d.Type(text)
		d.waitDraft(text)
		d.Key("Return")
		d.Wait("the call", func() bool { return len(model.Requests()) == i+2 })
		d.waitBuiltin(monitor.Waiting)
	}
	inOrder(t, model.Requests()[1].Body, "marmalade", "first answer", "more")
	inOrder(t, model.Requests()[3].Body, "the gist", "last")
}
