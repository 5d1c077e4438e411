package harnesses_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"agentik/monitor"
	"agentik/monitor/monitortest"
)

// ompTerminal is an Oh My Pi in a terminal, under a profile.
type ompTerminal struct {
	*world
	monitortest.Process
	id, journal string
}

func newOMPTerminal(t *testing.T) *ompTerminal {
	o := &ompTerminal{world: newTableWorld(t)}
	o.Process, o.id = o.spawn("omp", "/shop")
	o.Stdin = "/dev/pts/3"
	o.table.Start(o.Process)
	o.journal = o.path(".omp/profiles/work/agent/sessions/-shop/2027-01-01T00-00-00-000Z_" + o.id + ".jsonl")
	o.write(o.path(".omp/profiles/work/agent/terminal-sessions/pts-3"), "/shop\r\n"+o.journal+"\r\nfresh\r\n")
	return o
}

func (o *ompTerminal) messages(messages ...string) {
	lines := fill(`{"type":"session","id":%j,"cwd":"/shop"}`+"\n", o.id)
	for _, message := range messages {
		lines += fill(`{"type":"message","timestamp":%j,"message":`, time.Now()) + message + "}\n"
	}
	o.appendTo(o.journal, lines)
}

const (
	ompPrompt = `{"role":"user","content":"Hello"}`
	ompCall   = `{"role":"assistant","stopReason":"toolUse","content":[{"type":"toolCall","id":"c","name":"bash","arguments":{"command":"make"}}]}`
	ompStop   = `{"role":"assistant","stopReason":"stop"}`
)

func TestOMPFirstPromptShowsBeforeAnyJournal(t *testing.T) {
	o := newOMPTerminal(t)
	run := o.database(o.path(".omp/profiles/work/agent/history.db"), "wal", "CREATE TABLE history(prompt, created_at, session_id)")
	run("INSERT INTO history VALUES ('/model', unixepoch(), ?)", o.id)
	r := o.record()
	r.Await(o.id, monitor.Waiting)
	run("INSERT INTO history VALUES ('Explain the cart', unixepoch(), ?)", o.id)
	r.Await(o.id, monitor.Running, func(s monitor.Session) bool { return s.Prompt == "Explain the cart" })
	o.messages(ompPrompt, ompStop)
	r.Await(o.id, monitor.Waiting)
}

func TestOMPApprovalNeedsItsTitleAndEndsWithTheCommand(t *testing.T) {
	o := newOMPTerminal(t)
	o.messages(ompPrompt, ompCall)
	r := monitortest.Record(t, o.later(time.Minute))
	r.Await(o.id, monitor.Running)
	r.SetWindowTitle(o.PID, "π ! Shop")
	r.Await(o.id, monitor.Blocked, func(s monitor.Session) bool { return s.Question.Detail == "make" })
	o.table.Start(monitortest.Process{PID: 9, Parent: o.PID, Comm: "make", Started: time.Now()})
	r.Await(o.id, monitor.Running)
}

func TestOMPAfterItsReply(t *testing.T) {
	const job = `{"role":"toolResult","toolName":"bash","details":{"async":{"state":"running","jobId":"bg_1"}}}`
	for name, c := range map[string]struct {
		results []string
		want    monitor.State
	}{
		"a job will wake it":  {[]string{job}, monitor.Running},
		"it waited for a job": {[]string{job, `{"role":"toolResult","toolName":"wait","details":{"jobs":[{"id":"bg_1","status":"completed"}]}}`}, monitor.Waiting},
		"a blocked todo":      {[]string{`{"role":"toolResult","toolName":"todo","details":{"phases":[{"tasks":[{"content":"Get a key","status":"blocked"}]}]}}`}, monitor.Blocked},
	} {
		o := newOMPTerminal(t)
		o.messages(append(append([]string{ompPrompt}, c.results...), ompStop)...)
		if s := o.find(o.later(time.Second).Scan(t.Context(), monitor.All), o.id); s.State != c.want {
			t.Errorf("%s: %s", name, s.State)
		}
	}
}

func TestOMPIgnoresABreadcrumbOlderThanTheProcess(t *testing.T) {
	o := newOMPTerminal(t)
	o.messages(ompPrompt, ompStop)
	o.Started = time.Now().Add(time.Second)
	o.table.Start(o.Process)
	if s := o.find(o.later(time.Minute).Scan(t.Context(), monitor.All), o.id); s.State != monitor.Completed {
		t.Errorf("state is %s", s.State)
	}
}

func TestTwoPisInOneFolderAreNeverClaimedOrConfused(t *testing.T) {
	w := newTableWorld(t)
	first, second := w.start(monitor.Pi, "shop"), w.start(monitor.Pi, "shop")
	first.prompt("Hello")
	first.finish("Hi")
	second.prompt("Work")
	r := w.record()
	unclaimed := func(s monitor.Session) bool { return s.PID == 0 && s.Ownership == monitor.Ambiguous }
	r.Await(first.id, monitor.Waiting, unclaimed)
	r.Await(second.id, monitor.Running, unclaimed)

	second.kill()
	dead := r.Await(second.id, monitor.Failed)
	r.Await(first.id, monitor.Waiting, func(s monitor.Session) bool { return s.Ownership == monitor.Sole })
	if err := r.CheckUnowned(t.Context(), dead.Key()); !errors.Is(err, monitor.ErrOwned) {
		t.Errorf("with a Pi left in the folder, resuming gives %v", err)
	}
}

func TestFolderOverridesAreHonoured(t *testing.T) {
	for harness, c := range map[monitor.Harness]struct{ variable, from, to string }{
		monitor.Claude:   {"CLAUDE_CONFIG_DIR", ".claude", "moved"},
		monitor.Codex:    {"CODEX_HOME", ".codex", "moved"},
		monitor.OMP:      {"AGENTIK_SESSIONS_DIR", ".omp/agent/sessions", "moved"},
		monitor.Pi:       {"PI_CODING_AGENT_DIR", ".pi/agent", "moved"},
		monitor.Gemini:   {"GEMINI_CLI_HOME", ".gemini", "moved/.gemini"},
		monitor.OpenCode: {"XDG_DATA_HOME", ".local/share/opencode", "moved/opencode"},
		monitor.Hermes:   {"HERMES_HOME", ".hermes", "moved"},
		monitor.DSH:      {"DSH_HOME", ".dsh", "moved"},
	} {
		w := newWorld(t, harness)
		a := w.start(harness, "shop")
		a.prompt("Hello")
		a.kill()
		elsewhere := t.TempDir()
		w.link(w.path(c.from), filepath.Join(elsewhere, c.to))
		w.options = monitor.Options{Home: elsewhere, Processes: new(monitortest.Table), Getenv: func(name string) string {
			return map[string]string{c.variable: "~/moved"}[name]
		}}
		if all := w.later(0).Scan(t.Context(), monitor.All); len(all.Sessions) != 1 || all.Sessions[0].Harness != harness {
			t.Errorf("with %s: %+v", c.variable, all)
		}
	}
}
