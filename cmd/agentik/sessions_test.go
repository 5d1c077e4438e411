package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/adrg/xdg"

	"agentik/internal/control"
	"agentik/internal/demo"
	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/harnesses"
)

// onStage gives this process the stage's environment, and no other, for the length of a test.
func onStage(t *testing.T) *demo.Stage {
	stage := demo.NewStage(t.TempDir())
	t.Cleanup(func() { stage.Close() })
	t.Cleanup(xdg.Reload)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name != "PATH" {
			t.Setenv(name, "")
		}
	}
	for _, variable := range append(stage.Environ(), "XDG_RUNTIME_DIR="+stage.Home) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	xdg.Reload()
	return stage
}

func execute(ctx context.Context, out io.Writer, args ...string) error {
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(io.Discard)
	return root.ExecuteContext(ctx)
}

func outputOf(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if err := execute(t.Context(), &out, args...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func writeSettings(t *testing.T, text string) {
	if err := os.MkdirAll(filepath.Dir(paths.Config()), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(paths.Config(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestSessionsAndDoctorWorkWithoutThePill(t *testing.T) {
	if _, err := onStage(t).Show(); err != nil {
		t.Fatal(err)
	}
	writeSettings(t, "excluded_projects = ['billing']\n[harness.codex]\nenabled = false\n")
	table := outputOf(t, "sessions", "--all")
	subagentUnderParent := regexp.MustCompile(`running +agentik .*Run the monitor tests \(2/4\)\n.*└ Survey the callers`)
	if !subagentUnderParent.MatchString(table) || !strings.Contains(table, "./migrate.sh --production") || regexp.MustCompile("billing|website").MatchString(table) {
		t.Errorf("sessions:\n%s", table)
	}
	report := outputOf(t, "doctor")
	for _, want := range []string{"watching ~/.claude", "switched off in [harness.codex]", "pid file, start time matches"} {
		if !strings.Contains(report, want) {
			t.Errorf("doctor does not say %q:\n%s", want, report)
		}
	}
	if said := regexp.MustCompile(`migrate|cart|Survey|billing`).FindString(report); said != "" {
		t.Errorf("doctor repeats %q:\n%s", said, report)
	}
}

func TestSessionsRefusesToGuessWhatBrokenSettingsExclude(t *testing.T) {
	onStage(t)
	writeSettings(t, "excluded_projects = ['secret'\n")
	if err := execute(t.Context(), io.Discard, "sessions"); err == nil || !strings.Contains(err.Error(), "config.toml") {
		t.Errorf("error is %v", err)
	}
}

func TestSessionsWatchFollowsThePillAndThenCarriesOn(t *testing.T) {
	agents, err := onStage(t).Crowd(1)
	if err != nil {
		t.Fatal(err)
	}
	pill, err := control.Listen(paths.Runtime())
	if err != nil {
		t.Fatal(err)
	}
	defer pill.Close()
	control.Sessions.Handle(pill, func(ctx context.Context, _ control.Peer, _ control.SessionsArgs, send func(json.RawMessage) error) error {
		return send(json.RawMessage(`{"version":1,"sessions":[{"id":"a chat","state":"blocked"}]}`))
	})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go pill.Serve(ctx)

	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(execute(ctx, writer, "sessions", "--watch", "--json")) }()
	lines := bufio.NewReader(reader)
	await := func(id string, state monitor.State) {
		for {
			line, err := lines.ReadBytes('\n')
			var snapshot monitor.Snapshot
			if err != nil || json.Unmarshal(line, &snapshot) != nil {
				t.Fatalf("%q, %v", line, err)
			}
			if s, _ := snapshot.Find(id); s.State == state {
				return
			}
		}
	}
	await("a chat", monitor.Blocked)
	await(agents[0].ID, monitor.Running)
	agents[0].Kill()
	await(agents[0].ID, monitor.Failed)
	stop()
	if _, err := io.ReadAll(lines); err != nil {
		t.Errorf("an interrupt gives %v", err)
	}
}

func TestAWatchOfAllSessionsDropsAProjectOnceItIsExcluded(t *testing.T) {
	stage := onStage(t)
	for _, project := range []string{"secret", "secret", "shop"} {
		agent, err := stage.Start(demo.Role{Harness: monitor.Claude, Project: project})
		if err != nil {
			t.Fatal(err)
		}
		agent.Prompt("Hello")
		if project == "secret" {
			agent.Kill()
		}
	}
	ctx, stop := context.WithTimeout(t.Context(), 20*time.Second)
	defer stop()
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(execute(ctx, writer, "sessions", "--all", "--watch", "--json")) }()
	lines := bufio.NewReader(reader)
	if first, _ := lines.ReadString('\n'); !strings.Contains(first, "secret") {
		t.Fatalf("the first list is %s", first)
	}
	writeSettings(t, "excluded_projects = 'secret'")
	for hidden := false; !hidden; {
		line, err := lines.ReadString('\n')
		if err != nil {
			t.Fatal("the project is still listed:", err)
		}
		hidden = !strings.Contains(line, "secret") && strings.Contains(line, "shop")
	}
	stop()
	_, _ = io.Copy(io.Discard, lines)
}

func TestSettingsKnowEveryHarness(t *testing.T) {
	for _, driver := range harnesses.Drivers {
		if _, err := settings.Parse([]byte("[harness." + driver.Harness + "]")); err != nil {
			t.Error(err)
		}
	}
}

func TestAWatchFollowsHarnessSettingsAndJoinsAPillThatStartsLater(t *testing.T) {
	agent, err := onStage(t).Start(demo.Role{Harness: monitor.Claude, Project: "shop"})
	if err != nil {
		t.Fatal(err)
	}
	agent.Prompt("Hello")
	ctx, stop := context.WithTimeout(t.Context(), 20*time.Second)
	defer stop()
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(execute(ctx, writer, "sessions", "--watch", "--json")) }()
	lines := bufio.NewReader(reader)
	await := func(text string) {
		for line := ""; !strings.Contains(line, text); {
			if line, err = lines.ReadString('\n'); err != nil {
				t.Fatalf("no list has %s: %v", text, err)
			}
		}
	}
	await(agent.ID)
	writeSettings(t, "[harness.claude]\nenabled = false\n")
	await(`"sessions":[]`)

	pill, err := control.Listen(paths.Runtime())
	if err != nil {
		t.Fatal(err)
	}
	defer pill.Close()
	control.Sessions.Handle(pill, func(_ context.Context, _ control.Peer, _ control.SessionsArgs, send func(json.RawMessage) error) error {
		return send(json.RawMessage(`{"version":1,"sessions":[{"id":"a request","state":"blocked"}]}`))
	})
	go pill.Serve(ctx)
	await("a request")
	stop()
	_, _ = io.Copy(io.Discard, lines)
}
