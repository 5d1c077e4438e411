package chat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentik/chat"
	"agentik/monitor"
)

func TestResumeAndForkShowTheReplayedHistory(t *testing.T) {
	r := newRig(t)
	session := r.ends(r.prompt("say one"), chat.Idle).Key.ID
	r.restart()
	id, cwd, err := r.FindSession(t.Context(), scripted, session[:6])
	r.check(err)
	equal(t, id+cwd, session+r.project)

	forked := r.begin(chat.Start{Fork: session, Message: text("say two")})
	if r.ends(forked, chat.Idle).Key.ID == session {
		t.Error("the fork writes to its source")
	}
	equal(t, r.said(forked), "user: say one\nassistant: one\nuser: say two\nassistant: two")
	resumed := r.begin(chat.Start{Resume: session, Message: text("say three")})
	r.ends(resumed, chat.Idle)
	equal(t, r.said(resumed), "user: say one\nassistant: one\nuser: say three\nassistant: three")
	equal(t, r.begin(chat.Start{Resume: session}), resumed)
	r.fails(r.begin(chat.Start{Resume: "nothing"}), "session not found")
}

func TestALongReplayArrivesWhole(t *testing.T) {
	r := newRig(t, "-legacy", "-history", "4000")
	session := r.ends(r.begin(chat.Start{}), chat.Idle).Key.ID
	r.restart()
	id := r.begin(chat.Start{Resume: session, Model: "scripted-small", Message: text("state")})
	r.contains(r.ends(id, chat.Idle).Row.Reply, "model=scripted-small")
	messages := r.messages(id)
	equal(t, len(messages), 4002)
	equal(t, messages[3999].Text, "Message 3999")
	r.fails(r.begin(chat.Start{Fork: session}), "cannot fork")
}

// journal gives the monitor, and the scripted agent, a session of Claude Code's.
func (r *rig) journal(id string, turns int, at time.Time) {
	var lines strings.Builder
	for i := range turns {
		head := fmt.Sprintf(`"sessionId":%q,"cwd":%q,"timestamp":%q`, id, r.project, at.Format(time.RFC3339Nano))
		fmt.Fprintf(&lines, `{"type":"user","uuid":"u%d",%s,"message":{"role":"user","content":"Question %d"}}`+"\n", i, head, i)
		fmt.Fprintf(&lines, `{"type":"assistant","uuid":"a%d",%s,"message":{"id":"m%d","role":"assistant","stop_reason":"end_turn",`+
			`"content":[{"type":"text","text":"Answer %d"}]}}`+"\n", i, head, i, i)
	}
	r.write(filepath.Join(".claude/projects/shop", id+".jsonl"), lines.String())
	r.write(filepath.Join("sessions", id), "")
}

func (r *rig) write(name, content string) string {
	path := filepath.Join(r.home, name)
	r.check(os.MkdirAll(filepath.Dir(path), 0o700))
	r.check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

const claudeSession = "57f0a1b2-0000-4000-8000-000000000001"

func TestHistoryIsPagedFromTheJournal(t *testing.T) {
	r := newRig(t)
	at := time.Now() // the same in both, so that the second journal only appends to the first
	r.journal(claudeSession, 150, at)
	id := r.begin(chat.Start{Harness: monitor.Claude, Resume: claudeSession, Message: text("say new")})
	r.ends(id, chat.Idle)
	r.journal(claudeSession, 151, at) // the agent's own record of that turn
	messages := r.messages(id)
	equal(t, len(messages), 302)
	for i := range 150 {
		equal(t, messages[2*i].Text+messages[2*i+1].Text, fmt.Sprintf("Question %dAnswer %d", i, i))
	}
}

func TestTwoProcessesNeverWriteOneSession(t *testing.T) {
	r := newRig(t)
	session := r.ends(r.prompt("hello"), chat.Idle).Key.ID
	other := r.neighbour()
	id := other.begin(chat.Start{Resume: session, Message: text("say mine")})
	other.fails(id, "another chat of Agentik's has this session open")
	r.stop()
	r.check(other.Send(id, text("say mine")))
	equal(t, other.ends(id, chat.Idle).Row.Reply, "mine")
}

func TestHermesResumesOnlyItsChats(t *testing.T) {
	r := newRig(t)
	r.write("sessions/terminal", "")
	r.fails(r.begin(chat.Start{Harness: monitor.Hermes, Resume: "terminal"}), "only in a terminal")
	session := r.ends(r.begin(chat.Start{Harness: monitor.Hermes}), chat.Idle).Key.ID
	r.restart()
	r.ends(r.begin(chat.Start{Harness: monitor.Hermes, Resume: session}), chat.Idle)
}

func TestChoicesAndPreferencesLast(t *testing.T) {
	r := newRig(t)
	r.SetPreferences(scripted, chat.Preferences{DefaultModel: "scripted-small", DefaultEffort: "gone", Favourites: []string{"scripted-small"}})
	id := r.prompt("state")
	r.contains(r.ends(id, chat.Idle).Row.Reply, "model=scripted-small effort=medium")
	r.contains(r.said(id), `has no effort "gone"`)
	r.check(r.SetEffort(id, "high"))
	r.contains(fmt.Sprint(r.SetModel(id, "typo")), "it offers scripted-large, scripted-small")
	r.check(r.Send(id, text("state")))
	r.contains(r.ends(id, chat.Idle).Row.Reply, "model=scripted-small effort=high")
	equal(t, r.fails(r.begin(chat.Start{Model: "typo", Message: text("say sent")}), `no model "typo"`).Row.Reply, "")

	other := r.neighbour()
	other.SetPreferences(monitor.Codex, chat.Preferences{DefaultEffort: "low"})
	other.stop()
	r.restart()
	r.Prepare()
	r.until("the harness list", func() bool { return r.State().Harnesses != nil })
	own, _ := r.State().Harness(scripted)
	equal(t, fmt.Sprint(own.Installed, own.CanFork, len(own.Models), own.Favourites), "true true 2 [scripted-small]")
	codex, _ := r.State().Harness(monitor.Codex)
	equal(t, codex.DefaultEffort, "low")
	missing, _ := r.State().Harness(monitor.DSH)
	r.contains(fmt.Sprint(missing.Installed, " ", missing.Hint), "false DeepSeek Harness is not installed: npm install")
	equal(t, fmt.Sprint(r.State().RecentDirs), fmt.Sprint([]string{r.project}))
}

func TestAWarmAgentIsReplacedAfterATerminalsTurn(t *testing.T) {
	r := newRig(t)
	r.journal(claudeSession, 1, time.Now())
	id := r.begin(chat.Start{Harness: monitor.Claude, Resume: claudeSession})
	agentOfNextTurn := func() int {
		r.check(r.Send(id, text("state")))
		r.ends(id, chat.Idle)
		return r.number(id, "pid")
	}
	first := agentOfNextTurn()
	equal(t, agentOfNextTurn(), first)
	r.journal(claudeSession, 2, time.Now())
	if agentOfNextTurn() == first {
		t.Error("the agent would branch off before the terminal's turn")
	}
}
