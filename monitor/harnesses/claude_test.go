package harnesses_test

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentik/monitor"
	"agentik/monitor/monitortest"
)

func (w *world) claudeStatus(p monitortest.Process, id, rest string) {
	w.write(w.path(".claude/sessions", strconv.Itoa(p.PID)+".json"),
		fill(`{"pid":%j,"procStart":%j,"sessionId":%j,"cwd":%j,`, p.PID, fmt.Sprint(p.Ticks), id, p.Cwd)+rest+"}")
}

func (w *world) claudeRows(id string, rows ...string) string {
	path := w.path(".claude/projects/-shop", id+".jsonl")
	for _, row := range rows {
		w.appendTo(path, fill(`{"sessionId":%j,"cwd":"/shop","timestamp":%j,`, id, time.Now())+row+"}\n")
	}
	return path
}

const claudePrompt = `"type":"user","message":{"content":"Hello"}`

func claudeReply(messageID string, output int) string {
	return fill(`"type":"assistant","message":{"id":%j,"model":"m","content":[],"stop_reason":"end_turn","usage":{"output_tokens":%j}}`, messageID, output)
}

func TestClaudePidFileDecidesTheState(t *testing.T) {
	for _, c := range []struct {
		name, status string
		rows         []string
		state        monitor.State
		turn         monitor.Turn
	}{
		{"approval", `"status":"waiting","waitingFor":"permission prompt"`, []string{claudePrompt}, monitor.Blocked, monitor.TurnOpen},
		{"menu", `"status":"waiting","waitingFor":"dialog open"`, []string{claudePrompt, claudeReply("a", 1)}, monitor.Waiting, monitor.TurnCompleted},
		{"background shell", `"status":"shell"`, []string{claudePrompt, claudeReply("a", 1)}, monitor.Waiting, monitor.TurnCompleted},
		{"Esc before the reply", `"status":"idle"`, []string{claudePrompt}, monitor.Waiting, monitor.TurnCancelled},
		{"busy before the transcript", `"status":"busy","statusUpdatedAt":1700000000000`, nil, monitor.Running, monitor.TurnOpen},
		{"no status in old versions", `"kind":"interactive"`, []string{claudePrompt}, monitor.Running, monitor.TurnOpen},
		{"nothing typed", `"status":"idle"`, nil, "", ""},
	} {
		w := newTableWorld(t)
		p, id := w.spawn("claude", "/shop")
		w.claudeRows(id, c.rows...)
		w.claudeStatus(p, id, c.status)
		if s, _ := w.later(0).Scan(t.Context(), monitor.All).Find(id); s.State != c.state || s.LastTurn != c.turn {
			t.Errorf("%s: %s with turn %s", c.name, s.State, s.LastTurn)
		}
	}
}

func TestClaudeIsNotRevivedByAReusedPid(t *testing.T) {
	w := newTableWorld(t)
	p, id := w.spawn("claude", "/shop")
	w.claudeRows(id, claudePrompt)
	p.Ticks += 7
	w.claudeStatus(p, id, `"status":"busy"`)
	if s := w.find(w.later(0).Scan(t.Context(), monitor.All), id); s.State != monitor.Failed {
		t.Errorf("state is %s", s.State)
	}
}

func TestClaudeWithoutAPidFileMayOwnItsFoldersSessions(t *testing.T) {
	w := newTableWorld(t)
	p, id := w.spawn("claude", "/shop")
	w.claudeRows(id, claudePrompt, claudeReply("a", 1))
	key := monitor.Key{Harness: monitor.Claude, ID: id}
	if err := w.later(0).CheckUnowned(t.Context(), key); !errors.Is(err, monitor.ErrOwned) {
		t.Errorf("resuming gives %v", err)
	}
	w.table.Kill(p.PID)
	must(t, w.later(0).CheckUnowned(t.Context(), key))
}

func TestClaudeInASandboxIsFoundByItsStartTime(t *testing.T) {
	w := newTableWorld(t)
	p, id := w.spawn("claude", "/shop")
	w.claudeRows(id, claudePrompt)
	inside := p
	inside.PID = 2
	w.claudeStatus(inside, id, `"status":"busy","pidDomain":"linux:machine:pid:[77]"`)
	if s := w.find(w.later(0).Scan(t.Context(), monitor.All), id); s.PID != p.PID {
		t.Errorf("session is %+v", s)
	}
}

func TestClaudeClearMovesOneOfTwoRowsInAFolder(t *testing.T) {
	w := newTableWorld(t)
	first, before := w.spawn("claude", "/shop")
	second, other := w.spawn("claude", "/shop")
	w.claudeRows(before, claudePrompt, claudeReply("a", 1))
	w.claudeRows(other, claudePrompt, claudeReply("b", 1))
	w.claudeStatus(first, before, `"status":"idle"`)
	w.claudeStatus(second, other, `"status":"idle"`)
	r := w.record()

	w.claudeStatus(first, "after", `"status":"busy"`)
	w.claudeRows("after", claudePrompt)
	r.Await("after", monitor.Running, func(s monitor.Session) bool { return s.PID == first.PID && s.Prompt == "Hello" })
	r.Await(before, monitor.Completed)
	if states := r.States(other); len(states) != 1 {
		t.Errorf("the other session went through %v", states)
	}
}

func TestClaudeCountsEachCallOnceAndForWhoPaid(t *testing.T) {
	w := newTableWorld(t)
	w.claudeRows("original", claudePrompt, claudeReply("a", 1), claudeReply("a", 10))
	w.claudeRows("marked", `"forkedFrom":{"sessionId":"original"},`+claudeReply("a", 10), claudeReply("b", 200))
	w.claudeRows("current", `"requestRef":"r","session_id":"original",`+claudeReply("a", 10),
		`"type":"api-request"`, `"requestRef":"s","session_id":"stale",`+claudeReply("c", 3000))
	w.claudeRows("unmarked", claudeReply("a", 10), claudeReply("d", 40000))
	all := w.later(0).Scan(t.Context(), monitor.All)
	for id, want := range map[string]int64{"original": 10, "marked": 200, "current": 3000, "unmarked": 40000} {
		if s := w.find(all, id); s.Tokens.Output != want || (s.ForkedFrom == "original") == (id == "original") {
			t.Errorf("%s has %d tokens and is forked from %q", id, s.Tokens.Output, s.ForkedFrom)
		}
	}
}

func TestAJournalThatChangesUnderItsReader(t *testing.T) {
	w := newTableWorld(t)
	p, id := w.spawn("claude", "/shop")
	path := w.claudeRows(id, claudePrompt, claudeReply("a", 5))
	w.claudeStatus(p, id, `"status":"idle"`)
	r := w.record()
	output := func(want int64) func(monitor.Session) bool {
		return func(s monitor.Session) bool { return s.Tokens.Output == want }
	}
	content, err := os.ReadFile(path)
	must(t, err)
	with := func(n string) string {
		return strings.Replace(string(content), `"output_tokens":5`, `"output_tokens":`+n, 1)
	}

	w.write(path, with("6"))
	r.Await(id, monitor.Waiting, output(6))
	w.write(path+".new", with("7777"))
	must(t, os.Rename(path+".new", path))
	r.Await(id, monitor.Waiting, output(7777))
	must(t, os.Remove(path))
	w.claudeStatus(p, id, `"status":"busy"`)
	r.Await(id, monitor.Running, output(7777))
	must(t, os.RemoveAll(w.path(".claude")))
	r.Await(id, monitor.Completed)
	w.claudeRows(id, claudePrompt, claudeReply("b", 8))
	w.claudeStatus(p, id, `"status":"idle"`)
	r.Await(id, monitor.Waiting, output(8))
}

func TestALargeJournalShowsItsStateBeforeItsTotals(t *testing.T) {
	w := newTableWorld(t)
	p, id := w.spawn("claude", "/shop")
	const turns = 200
	for i := range turns {
		w.claudeRows(id, fill(`"type":"user","message":{"content":%j}`, strings.Repeat("x", 40_000)), claudeReply(strconv.Itoa(i), 1))
	}
	w.claudeRows(id, claudePrompt)
	w.claudeStatus(p, id, `"status":"busy"`)
	w.record().Await(id, monitor.Running, func(s monitor.Session) bool {
		if s.Prompt != "Hello" || s.Tokens.Output != 0 && s.Tokens.Output != turns {
			t.Fatalf("published %q with a part of its tokens: %d", s.Prompt, s.Tokens.Output)
		}
		return s.Tokens.Output == turns
	})
}

func TestClaudeDesktopSideChatIsUnderItsParentWhileThatLives(t *testing.T) {
	w := newTableWorld(t)
	open := func() (monitortest.Process, string) {
		p, id := w.spawn("claude", "/shop")
		w.claudeRows(id, claudePrompt)
		w.claudeStatus(p, id, `"status":"busy"`)
		return p, id
	}
	process, parent := open()
	_, side := open()
	under := func(id string) func(monitor.Session) bool {
		return func(s monitor.Session) bool { return s.Parent == id }
	}
	r := w.record()
	r.Await(side, monitor.Running, under(""))
	index := w.path(".config/Claude/claude-code-sessions/account/team")
	w.write(index+"/local_1.json", fill(`{"sessionId":"local_1","cliSessionId":%j}`, parent))
	w.write(index+"/local_2.json", fill(`{"sessionId":"local_2","cliSessionId":%j,"spawnedFrom":{"sessionId":"local_1"}}`, side))
	r.Await(side, monitor.Running, under(parent))
	r.Await(parent, monitor.Running, under(""))
	w.table.Kill(process.PID)
	r.Await(side, monitor.Running, under(""))
}
