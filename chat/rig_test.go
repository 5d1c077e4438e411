package chat_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"agentik/chat"
	"agentik/chat/inbox"
	"agentik/internal/loginenv"
	"agentik/internal/proc"
	"agentik/internal/settings"
	"agentik/monitor"
)

const scripted monitor.Harness = "scripted"

var scriptedAgent string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "agentik-chat-")
	if err != nil {
		panic(err)
	}
	scriptedAgent = filepath.Join(dir, "scriptedagent")
	if output, err := exec.Command("go", "build", "-o", scriptedAgent, "agentik/internal/scriptedagent").CombinedOutput(); err != nil {
		panic(fmt.Sprint(err, string(output)))
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		os.RemoveAll(dir)
		os.Exit(code)
	}))
}

// rig is an engine in a scratch home, where every harness is the scripted agent.
type rig struct {
	*testing.T
	*chat.Engine
	inbox    *inbox.Inbox
	options  chat.Options
	config   settings.Settings
	watching monitor.Options
	home     string
	project  string
	stop     func()
}

func newRig(t *testing.T, flags ...string) *rig {
	t.Parallel()
	r := &rig{T: t, inbox: inbox.New(), config: settings.Default(), home: t.TempDir()}
	r.project = filepath.Join(r.home, "shop")
	sessions := filepath.Join(r.home, "sessions")
	r.check(os.Mkdir(r.project, 0o700))
	r.check(os.Mkdir(sessions, 0o700))
	r.config.Harness = map[string]settings.Harness{}
	for _, name := range []string{"scripted", "claude", "codex", "omp", "opencode", "hermes"} {
		r.config.Harness[name] = settings.Harness{Command: append([]string{scriptedAgent, "-dir", sessions}, flags...)}
	}
	r.watching = monitor.Options{Home: r.home, Processes: proc.System{Root: os.Getpid()}}
	r.options = chat.Options{
		Dir: filepath.Join(r.home, "state"), Ask: r.inbox.Ask,
		Env: func() loginenv.Env { return loginenv.Env{"HOME=" + r.home, "PATH=/usr/bin:/bin"} },
	}
	r.boot()
	return r
}

func (r *rig) boot() {
	engine := chat.New(r.options)
	engine.Configure(r.config, r.watching)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = engine.Run(ctx) })
	r.Engine, r.stop = engine, func() { cancel(); running.Wait() }
	r.Cleanup(r.stop)
}

func (r *rig) restart() {
	r.stop()
	r.boot()
}

// neighbour is another Agentik process of the same user.
func (r *rig) neighbour() *rig {
	other := *r
	other.options.NoDrafts = true
	other.boot()
	return &other
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) begin(start chat.Start) chat.ChatID {
	r.Helper()
	if start.Harness == "" {
		start.Harness = scripted
	}
	start.Cwd = r.project
	id, err := r.Start(start)
	r.check(err)
	return id
}

func text(prompt string) chat.Message { return chat.Message{Text: prompt} }

func (r *rig) prompt(prompt string) chat.ChatID { return r.begin(chat.Start{Message: text(prompt)}) }

func (r *rig) until(what string, holds func() bool) {
	r.Helper()
	for timeout := time.After(30 * time.Second); !holds(); {
		select {
		case <-r.Changed():
		case <-r.inbox.Changed():
		case <-timeout:
			r.Fatalf("never happened: %s\n%+v", what, r.State().Chats)
		}
	}
}

func (r *rig) chat(id chat.ChatID) chat.Chat {
	found, _ := r.State().Chat(id)
	return found
}

// ends waits for the end of the turn and the queue, and checks how it ended.
func (r *rig) ends(id chat.ChatID, want chat.Status) chat.Chat {
	r.Helper()
	r.until("the turn ends", func() bool { return !r.chat(id).Status.Busy() })
	ended := r.chat(id)
	if ended.Status != want {
		r.Fatalf("the turn ended as %s (%s), want %s", ended.Status, ended.Failure, want)
	}
	return ended
}

func (r *rig) fails(id chat.ChatID, cause string) chat.Chat {
	r.Helper()
	failed := r.ends(id, chat.Failed)
	r.contains(failed.Failure, cause)
	return failed
}

func (r *rig) contains(got, want string) {
	r.Helper()
	if !strings.Contains(got, want) {
		r.Errorf("%q lacks %q", got[:min(len(got), 2000)], want)
	}
}

func (r *rig) request() inbox.Request {
	r.Helper()
	r.until("a request", func() bool { return len(r.inbox.Pending()) > 0 })
	return r.inbox.Pending()[0]
}

// messages reads a whole transcript from its end, as a reader who scrolls up does.
func (r *rig) messages(id chat.ChatID) []monitor.Message {
	r.Helper()
	var all []monitor.Message
	for request := (monitor.PageRequest{}); ; {
		page, err := r.Transcript(r.Context(), id, request)
		r.check(err)
		if all = append(page.Messages, all...); !page.HasOlder {
			return all
		}
		request = monitor.PageRequest{Direction: monitor.Before, Cursor: page.Start}
	}
}

// said is the transcript with a line for each message.
func (r *rig) said(id chat.ChatID) string {
	var lines []string
	for _, message := range r.messages(id) {
		lines = append(lines, string(message.Role)+": "+message.Text+message.Tool.Input)
	}
	return strings.Join(lines, "\n")
}

func (r *rig) awaitText(id chat.ChatID, want string) {
	r.Helper()
	r.until(want, func() bool { return strings.Contains(r.said(id), want) })
}

// number finds "name=N" in the latest reply.
func (r *rig) number(id chat.ChatID, name string) int {
	r.Helper()
	match := regexp.MustCompile(name + `=(\d+)`).FindStringSubmatch(r.chat(id).Row.Reply)
	if match == nil {
		r.Fatalf("no %s in %q", name, r.said(id))
	}
	number, _ := strconv.Atoi(match[1])
	return number
}

func (r *rig) awaitExit(pid int) {
	r.Helper()
	process, alive := proc.System{}.Process(pid)
	if !alive {
		return
	}
	exited := make(chan struct{})
	stop, err := proc.System{}.OnExit(process, func() { close(exited) })
	if err != nil {
		return // it went meanwhile
	}
	defer stop()
	select {
	case <-exited:
	case <-time.After(15 * time.Second):
		r.Errorf("process %d (%s) lives on", pid, process.Comm)
	}
}

func equal[T comparable](t interface {
	Helper()
	Errorf(string, ...any)
}, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
