package harnesses_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/monitortest"
)

const (
	codexIdle     = `{"type":"idle"}`
	codexActive   = `{"type":"active","activeFlags":[]}`
	codexApproval = `{"type":"active","activeFlags":["waitingOnApproval"]}`
	codexOrigin   = "http://127.0.0.1:4000"
)

// codexWorld has a daemon that holds one thread, and a terminal that shows it.
type codexWorld struct {
	*world
	daemon         *monitortest.CodexDaemon
	host, terminal monitortest.Process
	id             string
}

func newCodexWorld(t *testing.T) *codexWorld {
	c := &codexWorld{world: newTableWorld(t)}
	c.daemon = monitortest.ServeCodexDaemon(t, c.path(".codex"))
	c.terminal, _ = c.spawn("codex", "/shop")
	c.terminal.Ports = []int{4000}
	c.table.Start(c.terminal)
	c.host, c.id = c.spawn("codex", "/shop")
	c.write(c.path(".codex/app-server-daemon/daemon.pid"), fill(`{"pid":%j}`, c.host.PID))
	c.load(c.id)
	return c
}

func (c *codexWorld) load(id string) {
	c.daemon.Set(id, codexActive, codexOrigin)
	c.host.Open = append(slices.Clone(c.host.Open), c.path(".codex/thread-writer-locks", id+".lock"))
	c.table.Start(c.host)
	c.write(c.host.Open[len(c.host.Open)-1], "")
	c.rollout(id, "session_meta", fill(`{"id":%j,"cwd":"/shop"}`, id))
	c.rollout(id, "event_msg", `{"type":"task_started"}`)
}

func (c *codexWorld) rollout(id, kind, payload string) {
	c.appendTo(c.path(".codex/sessions/2027/01/01/rollout-x-"+id+".jsonl"), fill(`{"timestamp":%j,"type":%j,"payload":`, time.Now(), kind)+payload+"}\n")
}

func (c *codexWorld) finish(id string) {
	c.rollout(id, "event_msg", `{"type":"task_complete"}`)
	c.daemon.Set(id, codexIdle, codexOrigin)
}

func TestCodexDaemonGivesApprovalsAndTheTerminal(t *testing.T) {
	c := newCodexWorld(t)
	c.rollout(c.id, "response_item", fill(`{"type":"custom_tool_call","name":"exec","call_id":"c","input":%j}`, `text(await tools.exec_command({"cmd": "./deploy.sh"}));`))
	r := c.record()
	r.Await(c.id, monitor.Running, func(s monitor.Session) bool { return s.PID == c.terminal.PID && s.Ownership == monitor.Proven })
	c.daemon.Set(c.id, codexApproval, codexOrigin)
	r.Await(c.id, monitor.Blocked, func(s monitor.Session) bool { return s.Question.Detail == "./deploy.sh" })
	c.table.Kill(c.terminal.PID)
	r.Await(c.id, monitor.Blocked, func(s monitor.Session) bool { return s.Ownership == monitor.Hosted })
	c.finish(c.id)
	ended := r.Await(c.id, monitor.Completed)
	if err := r.CheckUnowned(t.Context(), ended.Key()); !errors.Is(err, monitor.ErrOwned) {
		t.Errorf("while the daemon holds the lock, resuming gives %v", err)
	}
	for _, message := range c.daemon.Received() {
		method := gjson.Get(message, "method").Str
		if !slices.Contains([]string{"initialize", "initialized", "thread/read", "mcpServerStatus/list"}, method) ||
			method == "initialize" && !strings.Contains(message, `"params":{"clientInfo":{"name":"agentik","version":""}}`) {
			t.Errorf("sent %s", message)
		}
	}
}

func TestCodexNewThreadEndsTheOneBefore(t *testing.T) {
	c := newCodexWorld(t)
	c.finish(c.id)
	r := c.record()
	r.Await(c.id, monitor.Waiting)
	c.load("next")
	r.Await("next", monitor.Running)
	r.Await(c.id, monitor.Completed)
}

func TestAnArchivedCodexThreadIsNotLive(t *testing.T) {
	c := newCodexWorld(t)
	c.finish(c.id)
	r := c.record()
	rollout := r.Await(c.id, monitor.Waiting).Journal
	must(t, os.Mkdir(c.path(".codex/archived_sessions"), 0o700))
	must(t, os.Rename(rollout, c.path(".codex/archived_sessions", filepath.Base(rollout))))
	r.Await(c.id, monitor.Completed)
}

func TestCodexFallsBackToFilesWhenTheDaemonHangsUp(t *testing.T) {
	c := newCodexWorld(t)
	r := c.record()
	r.Await(c.id, monitor.Running)
	c.daemon.HangUp()
	r.Await(c.id, monitor.Running, func(s monitor.Session) bool { return s.Ownership == monitor.Sole })
	r.SetWindowTitle(c.terminal.PID, "[ ! ] Action Required | Shop | shop")
	r.Await(c.id, monitor.Blocked)
}

func TestCodexSocketCanBeLeftAlone(t *testing.T) {
	c := newCodexWorld(t)
	c.options.Harnesses = map[monitor.Harness]monitor.HarnessOptions{monitor.Codex: {NoSocket: true}}
	c.rollout(c.id, "response_item", fill(`{"type":"function_call","name":"exec_command","call_id":"c","arguments":%j}`, `{"sandbox_permissions":"require_escalated"}`))
	s := c.find(c.later(time.Second).Scan(t.Context(), monitor.All), c.id)
	if sent := c.daemon.Received(); s.State != monitor.Blocked || len(sent) > 0 {
		t.Errorf("%s after sending %v", s.State, sent)
	}
}

func TestOldCodexCountersCountOnceAndNotTheReplayedOnes(t *testing.T) {
	w := newTableWorld(t)
	counter := func(second, total, last int) string {
		return fill(`{"timestamp":%j,"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"total_tokens":%j},`+
			`"last_token_usage":{"input_tokens":%j,"cached_input_tokens":1}}}}`+"\n", time.Unix(int64(second), 0), total, last)
	}
	w.write(w.path(".codex/archived_sessions/rollout-x-fork.jsonl"),
		`{"type":"session_meta","payload":{"id":"fork","forked_from_id":"original"}}`+"\n"+
			`{"timestamp":"1970-01-01T00:00:10Z","type":"session_meta","payload":{"id":"original"}}`+"\n"+counter(10, 100, 100)+
			`{"timestamp":"1970-01-01T00:00:20Z","type":"event_msg","payload":{"type":"task_started"}}`+"\n"+
			counter(20, 100, 100)+counter(21, 111, 11)+counter(22, 111, 11))
	if s := w.find(w.later(0).Scan(t.Context(), monitor.All), "fork"); s.Tokens != (monitor.Tokens{Input: 10, CacheRead: 1}) {
		t.Errorf("tokens are %v", s.Tokens)
	}
}
