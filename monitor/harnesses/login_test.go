package harnesses_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"agentik/internal/loginenv"
	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/monitor/history"
)

// withProfile gives the monitor a real login shell, and returns the file in which its answer is kept.
func (w *world) withProfile(profile string, own ...string) string {
	w.write(w.path(".profile"), profile)
	env := append(loginenv.Env{"HOME=" + w.home, "SHELL=/bin/sh", "PATH=/usr/bin:/bin"}, own...)
	shell := harnesses.LoginShell{
		File: w.path("cache/login.json"), Getenv: env.Value, Env: func() loginenv.Env { return loginenv.Ask(env, time.Minute) },
	}
	w.options.Getenv, w.options.Login = env.Value, shell
	return shell.File
}

func TestAFolderThatOnlyTheLoginShellNamesIsWatchedBesideTheDefault(t *testing.T) {
	w := newTableWorld(t)
	kept := w.withProfile("export CLAUDE_CONFIG_DIR=$HOME/elsewhere ANTHROPIC_API_KEY=hush\n")
	open := func() string {
		p, id := w.spawn("claude", "/shop")
		w.claudeRows(id, claudePrompt, claudeReply(id, 7))
		w.claudeStatus(p, id, `"status":"idle"`)
		return id
	}
	moved := open()
	must(t, os.Rename(w.path(".claude"), w.path("elsewhere")))
	usual := open()
	r := w.record()
	r.Await(moved, monitor.Waiting)
	if states := r.States(usual); !slices.Equal(states, []monitor.State{monitor.Waiting}) {
		t.Errorf("the session in the default folder went through %v", states)
	}
	if text, err := os.ReadFile(kept); err != nil || strings.Contains(string(text), "hush") {
		t.Errorf("kept %q, %v", text, err)
	}

	// A short command knows it too, and runs no shell.
	w.withProfile("touch $HOME/ran\n")
	later := w.later(0)
	page, err := later.Transcript(t.Context(), new(w.find(later.Scan(t.Context(), monitor.LiveAndRecent), moved)).Key(), monitor.PageRequest{})
	must(t, err)
	report, err := history.History{Monitor: later, UsageStore: w.path("usage.db")}.Usage(t.Context(), history.Query{By: history.BySession})
	must(t, err)
	if _, err := os.Stat(w.path("ran")); err == nil || len(page.Messages) == 0 || len(report.Rows) != 2 {
		t.Errorf("the shell's mark: %v; %+v; %+v", err, page, report)
	}
}

func TestOnlyWhatTheLoginShellItselfSetsIsKept(t *testing.T) {
	w := newTableWorld(t)
	w.withProfile("export CODEX_HOME=/codex DSH_HOME=/dsh PI_CONFIG_DIR=.pie\n")
	w.options.Login.Ask()
	w.withProfile("export CODEX_HOME=/codex PI_CONFIG_DIR=.pie\n", "CODEX_HOME=/codex", "CLAUDE_CONFIG_DIR=/just/this/once")
	w.options.Login.Ask()
	if got := w.options.Login.Recall(); len(got) != 2 || got["CODEX_HOME"] != "/codex" || got["PI_CONFIG_DIR"] != ".pie" {
		t.Errorf("got %v", got)
	}
}

func TestOverlappingFoldersGiveEachSessionOnce(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		w.options.Login = fixedLogin{"XDG_DATA_HOME": w.path("data"), "OPENCODE_DB": "other.db", "PI_CODING_AGENT_DIR": w.path("agent")}
		a := w.start(harness, "shop")
		a.prompt("Hello")
		a.finish("Hi")
		r := w.record()
		r.Await(a.id, monitor.Waiting)
		report, err := history.History{Monitor: r.Monitor, UsageStore: w.path("usage.db")}.Usage(w.Context(), history.Query{By: history.BySession})
		if all := r.Scan(w.Context(), monitor.All); err != nil || len(all.Sessions) != 1 || len(report.Rows) != 1 || report.Rows[0].Requests != 1 {
			w.Errorf("%+v and %+v, %v", all, report, err)
		}
	})
}

type fixedLogin monitor.Variables

func (l fixedLogin) Recall() monitor.Variables { return monitor.Variables(l) }
func (l fixedLogin) Ask() monitor.Variables    { return monitor.Variables(l) }
