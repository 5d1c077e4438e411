package e2e

import (
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"agentik/monitor"
)

func startDesk(t *testing.T) (*Desk, *Process) {
	d := NewDesk(t, bin)
	d.Configure("reduce_motion = true\n")
	return d, d.Start()
}

// send starts a request, and returns once it is pending.
func (d *Desk) send(args ...string) (sender *Process, id string) {
	d.t.Helper()
	sender = d.Background(d.Agentik(append([]string{"send"}, args...)...))
	created := regexp.MustCompile(`(?:created request |"id":")(\w+)`)
	d.Wait("the request", func() bool { return created.MatchString(sender.Said()) })
	return sender, created.FindStringSubmatch(sender.Said())[1]
}

// waitRows waits until the session list reads as given: "harness state line" for each row.
func (d *Desk) waitRows(want ...string) {
	d.t.Helper()
	d.Wait("the rows "+strings.Join(want, ", "), func() bool {
		var rows []string
		for _, session := range d.Sessions().Sessions {
			rows = append(rows, string(session.Harness)+" "+string(session.State)+" "+session.Summary())
		}
		return strings.Join(rows, "\n") == strings.Join(want, "\n")
	})
}

// review opens the first row's request, and returns its primary button once that is armed.
func (d *Desk) review() (button image.Rectangle) {
	d.t.Helper()
	d.Do("panel-open", "attention")
	panel := d.WaitPanel()
	list := image.Rect(panel.Min.X+60, panel.Min.Y+170, panel.Min.X+200, panel.Max.Y-50)
	d.ClickIn(d.WaitFor("Review request", list, Dark.Accent))
	d.Wait("the armed button", func() bool {
		button = d.Find(image.Rect(panel.Min.X, panel.Min.Y+90, panel.Min.X+200, panel.Max.Y), Dark.Accent)
		return button.Dy() > 25
	})
	return button
}

func (d *Desk) approve() { d.ClickIn(d.review()) }

func (d *Desk) refuse() {
	button := d.review()
	d.Click(button.Max.X+30, button.Min.Y+button.Dy()/2)
}

func (d *Desk) wantExit(process *Process, code int, said string) {
	d.t.Helper()
	d.Wait("the end of "+process.String(), func() bool {
		select {
		case <-process.Exited:
			return true
		default:
			return false
		}
	})
	if got := process.ProcessState.ExitCode(); got != code || !strings.Contains(process.Said(), said) {
		d.t.Fatalf("%s exited %d and said %q; want %d and %q", process, got, process.Said(), code, said)
	}
}

func TestAClickRunsExactlyTheCommandAndPassesOnItsCode(t *testing.T) {
	d, _ := startDesk(t)
	sender, id := d.send("sanction", "--title", "Migrate?", "--", "sh", "-c", `echo "ran <$1>"; exit 7`, "sh", "$HOME; --title")
	d.waitRows("script blocked Migrate?")
	d.approve()
	d.wantExit(sender, 7, "request "+id+" completed: approve\nran <$HOME; --title>")
	d.waitRows()

	sender, _ = d.send("sanction", "sh", "-c", "kill -9 $$", "--json")
	d.approve()
	d.wantExit(sender, 137, `"response":{"choiceId":"approve"}},"terminal":true}`)
	d.wantExit(d.Background(d.Agentik("abandon", id)), 1, "already answered")
}

func TestNothingButApprovalRunsTheCommand(t *testing.T) {
	d, app := startDesk(t)
	ran := filepath.Join(d.Stage.Home, "ran")
	sanction := func(flags ...string) []string {
		return append(append([]string{"sanction"}, flags...), "--", "touch", ran)
	}
	refused := func(said string, args ...string) {
		t.Helper()
		d.wantExit(d.Background(d.Agentik(append([]string{"send"}, args...)...)), 1, said)
	}

	sender, _ := d.send(sanction()...)
	d.refuse()
	d.wantExit(sender, 1, "completed: reject")

	sender, id := d.send(sanction()...)
	if said := d.Do("abandon", id); said != "resolved request "+id+"\n" {
		t.Fatal(said)
	}
	d.wantExit(sender, 1, "completed: abandoned")

	refused("timed out waiting for request", sanction("--timeout", "50")...)
	refused("--timeout 0", sanction("--timeout", "0")...)
	refused("timed out waiting for request", "sanction", "--title", "Go?", "--timeout", "0")
	refused("limit of 4096 bytes", sanction("--title", strings.Repeat("x", 5000))...)
	refused("not UTF-8", append(sanction(), "\xff")...)
	refused("unknown command", "sanctoin")
	refused("needs one of")

	sender, _ = d.send(sanction()...)
	d.waitRows("script blocked Approve command?")
	sender.Kill()
	d.waitRows()

	sender, _ = d.send(sanction()...)
	d.Check(app.Process.Signal(syscall.SIGSTOP))
	refused("does not answer", sanction("--timeout", "1m")...)
	app.Kill()
	d.wantExit(sender, 1, "Error: lost the connection")
	refused("Error: no Agentik is running", sanction()...)

	d.Start()
	sender, _ = d.send(sanction()...)
	d.Do("quit")
	d.wantExit(sender, 1, "quit before")
	if _, err := os.Stat(ran); err == nil {
		t.Fatal("the command ran")
	}
}

func TestStatusesAndRequestsFindTheirRow(t *testing.T) {
	d, _ := startDesk(t)
	codex := d.Agent(monitor.Codex, "shop")
	codex.Plan(0, "Build")
	d.waitRows("codex running Build")
	d.Env = append(d.Env, "CODEX_THREAD_ID="+codex.ID)
	d.Do("send", "status", "--next", "Lint", "Running", "tests")
	d.waitRows("codex running Running tests · Next: Lint")
	d.Do("send", "status", "--session", "nightly", "--state", "blocked", "No disk")
	d.send("steering", "--title", "Which rollout?", "--choice", "Canary")
	d.waitRows("codex blocked Which rollout?", "script blocked No disk")
	d.Do("send", "status", "--session", "nightly", "--state", "done", "Built")
	d.waitRows("codex blocked Which rollout?", "script completed Built")
}

func TestTheHookDecidesOnlyWhatTheUserDid(t *testing.T) {
	d, app := startDesk(t)
	claude := d.Agent(monitor.Claude, "shop")
	prompt := func() *Process {
		claude.AskPermission("Deploy", "./deploy.sh")
		hook := d.Agentik("hook", "claude-permission-request")
		hook.Stdin = strings.NewReader(`{"hook_event_name":"PermissionRequest","session_id":"` + claude.ID + `","cwd":"` + claude.Cwd +
			`","tool_name":"Bash","tool_input":{"command":"./deploy.sh","description":"Ship it"}}`)
		d.Wait("the terminal's prompt", func() bool { return d.Sessions().Sessions[0].State == monitor.Blocked })
		return d.Background(hook)
	}
	silent := func(hook *Process) {
		t.Helper()
		if d.wantExit(hook, 0, ""); strings.Contains(hook.Said(), "decision") {
			t.Fatal(hook.Said())
		}
	}
	d.Wait("the session", func() bool { return len(d.Sessions().Sessions) == 1 })

	hook := prompt()
	d.waitRows("claude blocked Bash: Ship it")
	d.approve()
	d.wantExit(hook, 0, `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}`)
	claude.Result("deployed")

	hook = prompt()
	d.waitRows("claude blocked Bash: Ship it")
	claude.Result("deployed") // the user said Yes in the terminal
	silent(hook)

	hook = prompt()
	d.waitRows("claude blocked Bash: Ship it")
	d.Check(app.Process.Signal(syscall.SIGSTOP))
	silent(hook)
	app.Kill()
	silent(prompt())
}

func TestAnMCPClientAsksThroughThePanel(t *testing.T) {
	d, _ := startDesk(t)
	client := mcp.NewClient(&mcp.Implementation{Name: "editor"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: d.Agentik("mcp")}, nil)
	d.Check(err)
	defer session.Close()
	results := make(chan *mcp.CallToolResult, 1)
	go func() {
		result, _ := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "agent_tick_sanction", Arguments: map[string]string{"title": "Go?"}})
		results <- result
	}()
	d.waitRows("script blocked Go?")
	d.approve()
	if result := <-results; result.IsError || !strings.HasSuffix(result.Content[0].(*mcp.TextContent).Text, "is responded: approve") {
		t.Fatalf("%+v", result.Content[0])
	}
}

func TestMCPNamesItsMissingProgram(t *testing.T) {
	alone := filepath.Join(t.TempDir(), "agentik")
	if err := os.Link(filepath.Join(bin, "agentik"), alone); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(alone, "mcp")
	command.Env = []string{"HOME=" + t.TempDir()}
	if said, err := command.CombinedOutput(); err == nil || !strings.Contains(string(said), "agentik-mcp is neither beside") {
		t.Fatalf("%v: %s", err, said)
	}
}
