package foreground_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"agentik/chat"
	"agentik/chat/inbox"
	"agentik/internal/control"
	"agentik/internal/proc"
	"agentik/monitor"
)

var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "agentik-chat-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	if output, err := exec.Command("go", "build", "-o", bin, "agentik/cmd/agentik", "agentik/internal/scriptedagent").CombinedOutput(); err != nil {
		panic(fmt.Sprint(err, string(output)))
	}
	m.Run()
}

type user struct {
	*testing.T
	home string
}

func newUser(t *testing.T) user {
	t.Parallel()
	home, err := os.MkdirTemp("", "home") // short enough for a socket
	u := user{t, home}
	u.check(err)
	t.Cleanup(func() { os.RemoveAll(home) })
	u.check(os.MkdirAll(filepath.Join(home, ".config/agentik"), 0o700))
	config := fmt.Sprintf("[harness.scripted]\ncommand = [%q, '-dir', %q]\n", filepath.Join(bin, "scriptedagent"), home)
	u.check(os.WriteFile(filepath.Join(home, ".config/agentik/config.toml"), []byte(config), 0o600))
	return u
}

func (u user) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u user) chat(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	u.Cleanup(cancel)
	command := exec.CommandContext(ctx, filepath.Join(bin, "agentik"), append([]string{"chat", "--harness", "scripted"}, args...)...)
	command.Dir = u.home
	command.Env = []string{
		"HOME=" + u.home, "XDG_RUNTIME_DIR=" + u.home, "PATH=/usr/bin:/bin", fmt.Sprint(monitor.ProcessRootVariable, "=", os.Getpid()),
	}
	return command
}

func (u user) run(input string, args ...string) (reply, messages string, code int) {
	var stdout, stderr bytes.Buffer
	command := u.chat(args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	_ = command.Run()
	return stdout.String(), stderr.String(), command.ProcessState.ExitCode()
}

// see reads up to and including some text.
func (u user) see(output *bufio.Reader, want string) string {
	u.Helper()
	var seen []byte
	for !bytes.HasSuffix(seen, []byte(want)) {
		next, err := output.ReadByte()
		if err != nil {
			u.Fatalf("no %q in %q: %v", want, seen, err)
		}
		seen = append(seen, next)
	}
	return string(seen)
}

func (u user) start(command *exec.Cmd) *bufio.Reader {
	output, err := command.StdoutPipe()
	u.check(err)
	u.check(command.Start())
	return bufio.NewReader(output)
}

func TestReplyAndExitCode(t *testing.T) {
	u := newUser(t)
	for _, c := range []struct {
		args           []string
		input          string
		reply, message string
		code           int
	}{
		{[]string{"think hm; say one; tool ls; say two"}, "", "one\n\ntwo\n", "session ", 0},
		{[]string{"-"}, "\ufeffsay piped\r\n", "piped\n", "", 0},
		{[]string{"run make"}, "1\n", "Not run: make\n", "refused", 0},
		{[]string{"say half; crash"}, "", "half\n", "out of cheese", 1},
		{[]string{"--model", "typo", "hello"}, "", "", `no model "typo"`, 1},
		{[]string{"--attach", "missing", "hello"}, "", "", "no such file", 1},
		{[]string{"--cwd", "missing", "hello"}, "", "", "no folder", 1},
		{[]string{"--resume", "", "hello"}, "", "", "needs a session's id", 1},
		{[]string{"--harness", "typo", "hello"}, "", "", "choose one of claude", 1},
		{[]string{" "}, "", "", "empty", 1},
	} {
		reply, messages, code := u.run(c.input, c.args...)
		if reply != c.reply || !strings.Contains(messages, c.message) || code != c.code {
			t.Errorf("%q: exit %d, reply %q, messages %q", c.args, code, reply, messages)
		}
	}
}

func TestResumeByPrefixPrintsOnlyTheNewReply(t *testing.T) {
	u := newUser(t)
	_, first, _ := u.run("", "say one")
	reply, second, _ := u.run("", "--resume", strings.TrimPrefix(first, "session ")[:8], "say two")
	if reply != "two\n" || second != first {
		t.Errorf("reply %q in %q, after %q", reply, second, first)
	}
}

func TestInterruptCancelsTheTurn(t *testing.T) {
	u := newUser(t)
	var messages bytes.Buffer
	command := u.chat("say working; wait")
	command.Stderr = &messages
	u.see(u.start(command), "working")
	u.check(command.Process.Signal(os.Interrupt))
	if command.Wait() == nil || !strings.Contains(messages.String(), "cancelled") {
		t.Errorf("%v: %s", command.ProcessState, &messages)
	}
}

func TestAKilledAgentikLeavesNoOrphan(t *testing.T) {
	u := newUser(t)
	command := u.chat("child near; deaf")
	u.see(u.start(command), "Not listening")
	started := proc.Descendants(proc.System{}, command.Process.Pid)
	exits := make(chan struct{}, len(started))
	for _, process := range started {
		stop, err := proc.System{}.OnExit(process, func() { exits <- struct{}{} })
		u.check(err)
		defer stop()
	}
	u.check(command.Process.Kill())
	_ = command.Wait()
	for range max(3, len(started)) { // the agent, its child and its guard
		select {
		case <-exits:
		case <-time.After(15 * time.Second):
			t.Fatalf("some of %v live on", started)
		}
	}
}

func (u user) terminal() (keyboard, line *os.File) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	u.check(err)
	u.Cleanup(func() { keyboard.Close() })
	u.check(unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	u.check(err)
	line, err = os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|syscall.O_NOCTTY, 0)
	u.check(err)
	return keyboard, line
}

func TestTheTerminalAsksAndIgnoresWhatWasTypedBefore(t *testing.T) {
	u := newUser(t)
	keyboard, line := u.terminal()
	screen := bufio.NewReader(keyboard)
	fmt.Fprint(keyboard, "1\n")
	u.see(screen, "1\r\n")
	command := u.chat("run rm \x1b[8mx; form")
	command.Stdin = line
	reply := u.start(command)
	line.Close()
	if shown := u.see(screen, "Number: "); strings.Contains(shown, "\x1b") || !strings.Contains(shown, "3. Reject") {
		t.Errorf("the terminal shows %q", shown)
	}
	for _, step := range [][2]string{
		{"yes", "from 1 to 3\r\nNumber: "}, {"3", "Number: "}, {"2", "Answer: "}, {"carts", "Answer [2]: "},
		{"", "Numbers: "}, {"1, 2", "y/N: "}, {"Y", "Number: "}, {"1", "\n"},
	} {
		fmt.Fprintln(keyboard, step[0])
		u.see(screen, step[1])
	}
	text, _ := io.ReadAll(reply)
	u.check(command.Wait())
	const want = `{"copies":2,"extras":["backups","metrics"],"migrate":true,"name":"carts","store":"postgres"}`
	if !strings.HasPrefix(string(text), "Not run") || !strings.Contains(string(text), want) {
		t.Errorf("reply: %s", text)
	}
}

func TestTheRunningAgentikShowsTheRowAndAnswers(t *testing.T) {
	u := newUser(t)
	server, err := control.Listen(filepath.Join(u.home, "agentik"))
	u.check(err)
	defer server.Close()
	requests, engine := inbox.New(), chat.New(chat.Options{})
	requests.Register(server)
	engine.Register(server)
	go server.Serve(t.Context())
	await := func(state monitor.State, pending int) monitor.Session {
		for timeout := time.After(20 * time.Second); ; {
			rows := engine.State().Merge(monitor.Snapshot{}).Sessions
			if len(rows) > 0 && rows[0].State == state && len(requests.Pending()) == pending {
				return rows[0]
			}
			select {
			case <-engine.Changed():
			case <-requests.Changed():
			case <-timeout:
				t.Fatalf("no %s row in %+v", state, rows)
			}
		}
	}

	command := u.chat("run make")
	reply := u.start(command)
	row, request := await(monitor.Blocked, 1), requests.Pending()[0]
	if request.Session != row.Key() || row.PID != command.Process.Pid {
		t.Errorf("request %+v for row %+v", request, row)
	}
	wantOwner := func(owner string) {
		t.Helper()
		held := engine.State()
		held.Enabled, held.Harnesses = true, []chat.Harness{{Name: row.Harness, Installed: true}}
		if why := held.Access(row).Why; !strings.HasPrefix(why, owner) {
			t.Errorf("it is read-only because %q, want %s", why, owner)
		}
	}
	wantOwner("`agentik chat`")
	u.check(requests.Answer(request.ID, inbox.Answer{Action: inbox.Choose, Option: "once"}))
	u.see(reply, "Ran: make\n")
	u.check(command.Wait())
	await(monitor.Completed, 0)
	wantOwner("A terminal") // if the session is live now, someone else has it
	if rows := engine.State().Merge(monitor.Snapshot{}).Sessions; len(rows) != 1 {
		t.Errorf("rows: %+v", rows)
	}

	killed := u.chat("run make")
	u.start(killed)
	await(monitor.Blocked, 1)
	u.check(killed.Process.Kill())
	_ = killed.Wait()
	await(monitor.Failed, 0)
}
