package harnesses_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"agentik/monitor"
)

func TestGeminiCommandWithoutAShellAwaitsApproval(t *testing.T) {
	w := newTableWorld(t)
	a := w.start(monitor.Gemini, "shop")
	a.prompt("Deploy")
	a.call("./deploy.sh")
	state := func() monitor.State { return w.find(w.later(time.Minute).Scan(t.Context(), monitor.All), a.id).State }
	running := state()
	w.table.Kill(w.table.Children(101)[0].PID)
	if blocked := state(); running != monitor.Running || blocked != monitor.Blocked {
		t.Errorf("%s with a shell, %s without", running, blocked)
	}
}

func TestGeminiOldChatFileIsRead(t *testing.T) {
	w := newTableWorld(t)
	w.write(w.path(".gemini/tmp/0a1b/chats/session-old.json"), `{
  "sessionId": "old",
  "messages": [
    {"id": "1", "type": "user", "content": "Hello"},
    {"id": "2", "type": "gemini", "content": "Hi", "tokens": {"input": 9, "cached": 4}}
  ]
}`)
	watcher := w.later(0)
	s := w.find(watcher.Scan(t.Context(), monitor.All), "old")
	page, err := watcher.Transcript(t.Context(), s.Key(), monitor.PageRequest{})
	if s.State != monitor.Completed || s.Tokens.Input != 5 || err != nil || len(page.Messages) != 2 {
		t.Errorf("session %+v has %+v, %v", s, page, err)
	}
}

func TestOpenCodeLogTiesTwoInOneFolderAndShowsApprovals(t *testing.T) {
	w := newTableWorld(t)
	log := func(run, rest string) {
		w.appendTo(w.path(".local/share/opencode/log/opencode.log"), "timestamp="+time.Now().UTC().Format(time.RFC3339Nano)+" run="+run+" "+rest+"\n")
	}
	var actors []actor
	for _, run := range []string{"aaaa", "bbbb"} {
		a := w.start(monitor.OpenCode, "shop")
		log(run, "message=created id="+a.id)
		a.prompt("Hello")
		actors = append(actors, a)
	}
	r := w.record()
	for i, a := range actors {
		r.Await(a.id, monitor.Running, func(s monitor.Session) bool { return s.PID == 101+i })
	}
	run := w.database(actors[1].journal, "wal", "SELECT 1")
	actors[1].call("edit")
	run(`UPDATE part SET data = replace(data, '"bash"', '"edit"')`)
	r.Await(actors[1].id, monitor.Running, lastTool(monitor.ToolRunning))
	log("bbbb", "message=asking id=per_1 permission=edit")
	r.Await(actors[1].id, monitor.Blocked)
	actors[1].kill()
	r.Await(actors[1].id, monitor.Failed)
	r.Await(actors[0].id, monitor.Running)
}

func TestABrokenDatabaseKeepsItsSessionsAndHidesNoOthers(t *testing.T) {
	w := newTableWorld(t)
	broken, other := w.start(monitor.Hermes, "shop"), w.start(monitor.Hermes, "blog")
	broken.prompt("Hello")
	other.prompt("Hello")
	r := w.record()
	r.Await(broken.id, monitor.Running)
	good, err := os.ReadFile(broken.journal)
	must(t, err)

	w.write(broken.journal+".new", strings.Repeat("not a database ", 500))
	must(t, os.Rename(broken.journal+".new", broken.journal))
	r.Until("a warning", func(s monitor.Snapshot) bool {
		return len(s.Warnings) == 1 && strings.Contains(s.Warnings[0].Message, "state.db")
	})
	other.finish("Done")
	r.Await(other.id, monitor.Waiting)
	r.Await(broken.id, monitor.Running)
	if r.CheckUnowned(t.Context(), monitor.Key{Harness: monitor.Hermes, ID: broken.id}) == nil {
		t.Error("a session that cannot be read may be resumed")
	}
	w.write(broken.journal, string(good))
	r.Until("no warning", func(s monitor.Snapshot) bool { return len(s.Warnings) == 0 })
}

func TestALockedDatabaseIsAWarning(t *testing.T) {
	t.Parallel()
	w := newTableWorld(t)
	a := w.start(monitor.Hermes, "shop")
	a.prompt("Hello")
	w.database(a.journal, "delete", "SELECT 1")("BEGIN EXCLUSIVE")
	if all := w.later(0).Scan(t.Context(), monitor.All); len(all.Warnings) != 1 || !strings.Contains(all.Warnings[0].Message, "locked") {
		t.Errorf("warnings are %v", all.Warnings)
	}
}

func TestDSHApprovalsAndInheritedUsage(t *testing.T) {
	w := newTableWorld(t)
	p, id := w.spawn("dsh", "/shop")
	p.Open = []string{w.path(".dsh/sessions/p", id, "session.lock")}
	w.table.Start(p)
	event := func(kind, data string) {
		w.appendTo(w.path(".dsh/sessions/p", id, "session.v3.jsonl"), fill(`{"type":%j,"id":%j,"data":`, kind, id)+data+"}\n")
	}
	event("session", "{}")
	event("assistant/message", `{"usage":{"outputTokens":100}}`)
	event("session/end-seed", `{"inherited":true}`)
	event("turn/start", "{}")
	event("assistant/message", `{"usage":{"outputTokens":1}}`)
	event("approval/asked", `{"id":"q","toolName":"bash"}`)
	r := w.record()
	r.Await(id, monitor.Blocked, func(s monitor.Session) bool { return s.Tokens.Output == 1 })
	event("approval/decided", `{"id":"q"}`)
	r.Await(id, monitor.Running)
}

func TestWorkBuddysDatabaseShowsAnInterrupt(t *testing.T) {
	w := newTableWorld(t)
	a := w.start(monitor.WorkBuddy, "shop")
	a.prompt("Deploy")
	a.call("./deploy.sh")
	path := w.path(".workbuddy/workbuddy.db")
	run := w.database(path, "delete", "CREATE TABLE sessions(id, status)")
	run("INSERT INTO sessions VALUES (?, 'working')", a.id)
	r := w.record()
	r.Await(a.id, monitor.Running)
	run("UPDATE sessions SET status = 'Terminated'")
	r.Await(a.id, monitor.Waiting, turn(monitor.TurnCancelled), lastTool(monitor.ToolUnknown))

	// The next prompt is in the transcript before the status has changed.
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)))
	a.prompt("Again")
	if s := w.find(w.later(0).Scan(t.Context(), monitor.All), a.id); s.State != monitor.Running {
		t.Errorf("after the next prompt it is %s", s.State)
	}
	run("UPDATE sessions SET status = 'terminated'")
	a.kill()
	r.Await(a.id, monitor.Cancelled)
}
