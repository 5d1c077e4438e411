package harnesses_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"agentik/internal/demo"
	"agentik/internal/proc"
	"agentik/monitor"
	"agentik/monitor/monitortest"
)

// actor writes what one harness would. A step that leaves no trace in that harness is nil.
type actor struct {
	id, journal string
	prompt      func(text string)
	call        func(command string)
	result      func(output string)
	finish      func(reply string)
	ask         func(question, choice string)
	interrupt   func()
	fail        func(reason string)
	kill        func()
}

// world is a scratch home and the processes that a monitor of it may see.
type world struct {
	*testing.T
	home    string
	options monitor.Options
	stage   *demo.Stage
	table   *monitortest.Table
	serial  int
	skew    atomic.Int64 // how far the clock of fake actors is from the real one
}

var fakeActors = map[monitor.Harness]func(w *world, cwd string) actor{
	monitor.Pi:        piActor,
	monitor.Agentik:   builtinActor,
	monitor.Gemini:    geminiActor,
	monitor.OpenCode:  openCodeActor,
	monitor.Hermes:    hermesActor,
	monitor.DSH:       dshActor,
	monitor.WorkBuddy: workBuddyActor,
}

// newWorld uses real processes for the harnesses that the demo plays, and a table of them for the others.
func newWorld(t *testing.T, harness monitor.Harness) *world {
	if fakeActors[harness] != nil {
		return newTableWorld(t)
	}
	w := &world{T: t, home: t.TempDir()}
	w.stage = demo.NewStage(w.home)
	w.options = w.stage.Options()
	t.Cleanup(func() { must(t, w.stage.Close()) })
	return w
}

func newTableWorld(t *testing.T) *world {
	w := &world{T: t, home: t.TempDir(), table: new(monitortest.Table)}
	w.options = monitor.Options{Home: w.home, Processes: w.table}
	return w
}

func (w *world) start(harness monitor.Harness, project string) actor {
	if w.stage == nil {
		return fakeActors[harness](w, filepath.Join(w.home, "src", project))
	}
	a := w.agent(harness, project)
	return actor{
		id: a.ID, journal: a.Journal, prompt: a.Prompt, result: a.Result, finish: a.Finish, interrupt: a.Interrupt, fail: a.Fail, kill: a.Kill,
		call: func(command string) { a.Call("", command) },
		ask:  func(question, choice string) { a.Ask(question, monitor.Choice{Label: choice}) },
	}
}

func (w *world) agent(harness monitor.Harness, project string) *demo.Agent {
	agent, err := w.stage.Start(demo.Role{Harness: harness, Project: project, Title: "A title"})
	must(w, err)
	return agent
}

// spawn adds a process, and returns it with an id for its session.
func (w *world) spawn(comm, cwd string) (monitortest.Process, string) {
	w.serial++
	p := monitortest.Process{Cwd: cwd, Args: []string{comm},
		Process: proc.Process{PID: 100 + w.serial, Comm: comm, Ticks: uint64(w.serial), Started: w.now()}}
	w.table.Start(p)
	return p, fmt.Sprintf("%08d-0000-4000-8000-000000000000", w.serial)
}

func (w *world) now() time.Time { return time.Now().Round(0).Add(time.Duration(w.skew.Load())) }

func (w *world) path(parts ...string) string {
	return filepath.Join(append([]string{w.home}, parts...)...)
}

// fill is Sprintf in which each %j takes a value as JSON.
func fill(format string, values ...any) string {
	for i, value := range values {
		encoded, _ := json.Marshal(value)
		values[i] = string(encoded)
	}
	return fmt.Sprintf(strings.ReplaceAll(format, "%j", "%s"), values...)
}

func (w *world) appendTo(path, content string) {
	must(w, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(w, err)
	defer file.Close()
	_, err = file.WriteString(content)
	must(w, err)
}

func (w *world) write(path, content string) {
	must(w, os.MkdirAll(filepath.Dir(path), 0o700))
	must(w, os.WriteFile(path, []byte(content), 0o600))
}

// counter hands out ids.
type counter int

func (c *counter) next() string { *c++; return c.last() }
func (c *counter) last() string { return "id" + strconv.Itoa(int(*c)) }

func piActor(w *world, cwd string) actor {
	p, id := w.spawn("pi", cwd)
	return piJournal(w, p, id)
}

func piJournal(w *world, p monitortest.Process, id string) actor {
	path := w.path(".pi/agent/sessions", "-"+strings.ReplaceAll(p.Cwd, "/", "-")+"--", "2027-01-01T00-00-00-000Z_"+id+".jsonl")
	return piJournalAt(w, p, id, path)
}

func builtinActor(w *world, cwd string) actor {
	p, id := w.spawn("agentik-agent", cwd)
	path := w.path(".local/share/agentik/sessions/--project--", "2027-01-01T00-00-00Z_"+id+".jsonl")
	p.Open = []string{w.path(".local/share/agentik/live", id+".json")}
	w.table.Kill(p.PID)
	w.table.Start(p)
	defer w.write(p.Open[0], fill(`{"version":1,"pid":%j,"journal":%j}`, p.PID, path))
	return piJournalAt(w, p, id, path)
}

func piJournalAt(w *world, p monitortest.Process, id, path string) actor {
	w.appendTo(path, fill(`{"type":"session","id":%j,"timestamp":%j,"cwd":%j}`+"\n", id, w.now(), p.Cwd))
	var entries, calls counter
	message := func(body string) {
		w.appendTo(path, fill(`{"type":"message","id":%j,"timestamp":%j,"message":`, entries.next(), w.now())+body+"}\n")
	}
	assistant := func(stop, rest string) {
		message(`{"role":"assistant","model":"m","usage":{"input":3,"output":2},"stopReason":"` + stop + `",` + rest + `}`)
	}
	return actor{
		id: id, journal: path,
		prompt: func(text string) { message(fill(`{"role":"user","content":%j}`, text)) },
		call: func(command string) {
			assistant("toolUse", fill(`"content":[{"type":"toolCall","id":%j,"name":"bash","arguments":{"command":%j}}]`, calls.next(), command))
		},
		result: func(output string) {
			message(fill(`{"role":"toolResult","toolCallId":%j,"content":[{"text":%j}],"isError":false}`, calls.last(), output))
		},
		finish:    func(reply string) { assistant("stop", fill(`"content":[{"type":"text","text":%j}]`, reply)) },
		interrupt: func() { assistant("aborted", `"content":[]`) },
		fail:      func(reason string) { assistant("error", fill(`"errorMessage":%j`, reason)) },
		kill:      func() { w.table.Kill(p.PID) },
	}
}

func geminiActor(w *world, cwd string) actor {
	p, id := w.spawn("gemini", cwd)
	slug := filepath.Base(cwd)
	projects := map[string]string{cwd: slug}
	for _, other := range w.table.All() {
		projects[w.table.Cwd(other.PID)] = filepath.Base(w.table.Cwd(other.PID))
	}
	w.write(w.path(".gemini/projects.json"), fill(`{"projects":%j}`, projects))
	w.write(w.path(".gemini/tmp", slug, ".project_root"), cwd)
	path := w.path(".gemini/tmp", slug, "chats", "session-2027-01-01T00-00-"+id[:8]+".jsonl")
	w.appendTo(path, fill(`{"sessionId":%j,"startTime":%j,"kind":"main"}`+"\n", id, w.now()))
	var messages counter
	message := func(id, kind, rest string) {
		w.appendTo(path, fill(`{"id":%j,"timestamp":%j,"type":%j,`, id, w.now(), kind)+rest+"}\n")
	}
	const cost = `"model":"m","tokens":{"input":3,"output":2},`
	var tool string
	schedule := func(name, arguments string) {
		tool = fill(`"content":"","toolCalls":[{"id":%j,"name":%j,"args":`, messages.next(), name) + arguments
		message(messages.last(), "gemini", cost+tool+`,"status":"scheduled"}]`)
	}
	shell := monitortest.Process{PID: p.PID + 1000, Parent: p.PID, Comm: "bash"}
	return actor{
		id: id, journal: path,
		prompt: func(text string) { message(messages.next(), "user", fill(`"content":[{"text":%j}]`, text)) },
		call: func(command string) {
			shell.Started = w.now()
			w.table.Start(shell)
			schedule("run_shell_command", fill(`{"command":%j}`, command))
		},
		result: func(output string) {
			message(messages.last(), "gemini", cost+tool+fill(`,"status":"success","result":[{"functionResponse":{"response":{"output":%j}}}]}]`, output))
			w.table.Kill(shell.PID)
		},
		finish: func(reply string) { message(messages.next(), "gemini", cost+fill(`"content":%j`, reply)) },
		ask: func(question, choice string) {
			schedule("ask_user", fill(`{"questions":[{"question":%j,"options":[{"label":%j}]}]}`, question, choice))
		},
		interrupt: func() { message(messages.next(), "info", `"content":"Request cancelled."`) },
		fail: func(reason string) {
			message(messages.next(), "error", fill(`"content":%j`, "[API Error: "+reason+"]"))
		},
		kill: func() { w.table.Kill(p.PID) },
	}
}

func dshActor(w *world, cwd string) actor {
	p, id := w.spawn("dsh", cwd)
	dir := w.path(".dsh/sessions/--project--", id)
	p.Open = []string{filepath.Join(dir, "session.lock")}
	w.table.Start(p)
	w.write(p.Open[0], "")
	w.write(filepath.Join(dir, "session.jsonl"), `{"type":"session","id":"an older generation"}`+"\n")
	path := filepath.Join(dir, "session.v2.jsonl.zstd")
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16))
	must(w, err)
	frame := func(lines string) { w.appendTo(path, string(encoder.EncodeAll([]byte(lines), nil))) }
	event := func(kind, data string) string {
		return fill(`{"type":%j,"time":%j,"data":`, kind, w.now().UnixMilli()) + data + "}\n"
	}
	frame(fill(`{"type":"session","version":2,"id":%j,"cwd":%j,"createdAt":%j}`+"\n", id, cwd, w.now().UnixMilli()))
	var calls counter
	return actor{
		id: id, journal: path,
		prompt: func(text string) {
			frame(event("turn/start", "{}") + event("user/message", fill(`{"source":{"kind":"user"},"content":[{"text":%j}]}`, text)))
		},
		call: func(command string) {
			frame(event("tool/call", fill(`{"callId":%j,"name":"bash","arguments":%j}`, calls.next(), fill(`{"command":%j}`, command))))
		},
		result: func(output string) {
			frame(event("tool/result", fill(`{"message":{"content":[{"toolCallId":%j,"content":[{"text":%j}]}]}}`, calls.last(), output)))
		},
		finish: func(reply string) {
			message := fill(`{"message":{"id":%j,"source":{"model":"m"},"content":[{"type":"text","text":%j}]},"usage":{"outputTokens":2}}`, calls.next(), reply)
			frame(event("assistant/message", message) + event("turn/end", `{"reason":{"kind":"completed"}}`))
		},
		interrupt: func() { frame(event("turn/end", `{"reason":{"kind":"aborted"}}`)) },
		fail: func(reason string) {
			frame(event("turn/end", fill(`{"reason":{"kind":"error","error":{"message":%j}}}`, reason)))
		},
		kill: func() { w.table.Kill(p.PID) },
	}
}

func workBuddyActor(w *world, cwd string) actor {
	p, id := w.spawn("workbuddy", cwd)
	w.write(w.path(".workbuddy/sessions", strconv.Itoa(p.PID)+".json"), fill(`{"pid":%j,"sessionId":%j}`, p.PID, id))
	path := w.path(".workbuddy/projects/project", id+".jsonl")
	row := func(rest string) {
		w.appendTo(path, fill(`{"sessionId":%j,"cwd":%j,"timestamp":%j,`, id, cwd, w.now().UnixMilli())+rest+"}\n")
	}
	var calls counter
	return actor{
		id: id, journal: path,
		prompt: func(text string) {
			row(fill(`"type":"message","role":"user","content":[{"text":%j}]`, "<system-reminder>x</system-reminder><user_query>"+text+"</user_query>"))
		},
		call: func(command string) {
			row(fill(`"type":"function_call","callId":%j,"name":"Bash","arguments":%j`, calls.next(), fill(`{"command":%j}`, command)))
		},
		result: func(output string) {
			row(fill(`"type":"function_call_result","callId":%j,"status":"completed","output":{"text":%j}`, calls.last(), output))
		},
		finish: func(reply string) {
			row(fill(`"type":"message","role":"assistant","content":[{"text":%j}],"providerData":{"model":"m","usage":{"outputTokens":2}}`, reply))
		},
		kill: func() { w.table.Kill(p.PID) },
	}
}

// database opens a harness's database for writing, and returns a way to run a statement.
func (w *world) database(path, journalMode, schema string) func(statement string, arguments ...any) {
	must(w, os.MkdirAll(filepath.Dir(path), 0o700))
	db, err := sql.Open("sqlite", "file:"+path+"?_pragma=busy_timeout(5000)&_pragma=synchronous(0)&_pragma=journal_mode("+journalMode+")")
	must(w, err)
	w.Cleanup(func() { db.Close() })
	run := func(statement string, arguments ...any) {
		_, err := db.Exec(statement, arguments...)
		must(w, err)
	}
	run("BEGIN IMMEDIATE;" + schema + "; COMMIT")
	return run
}

func openCodeActor(w *world, cwd string) actor {
	p, id := w.spawn("opencode", cwd)
	id = "ses_" + id
	path := w.path(".local/share/opencode/opencode.db")
	run := w.database(path, "wal", `
		CREATE TABLE IF NOT EXISTS session(id TEXT PRIMARY KEY, parent_id, directory, title, time_created, time_updated, time_archived);
		CREATE TABLE IF NOT EXISTS message(id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
		CREATE TABLE IF NOT EXISTS part(id TEXT PRIMARY KEY, message_id, time_updated, data)`)
	now := func() int64 { return w.now().UnixMilli() }
	run("INSERT INTO session VALUES (?1, NULL, ?2, 'A title', ?3, ?3, NULL)", id, cwd, now())
	messages := counter(1000)
	put := func(key, data, part string) {
		key = id + key
		run("INSERT INTO part VALUES (?1, ?1, ?2, ?3) ON CONFLICT DO UPDATE SET time_updated = ?2, data = ?3", key, now(), part)
		run("INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4) ON CONFLICT DO UPDATE SET time_updated = ?3, data = ?4", key, id, now(), data)
	}
	ended := func(rest string) string {
		return fill(`{"role":"assistant","modelID":"m","tokens":{"output":2},"time":{"completed":%j},`, now()) + rest + "}"
	}
	var tool string
	begin := func(name, input string) {
		tool = fill(`{"type":"tool","tool":%j,"callID":%j,"state":{"metadata":{},"input":`, name, messages.next()) + input
		put(messages.last(), `{"role":"assistant"}`, tool+`,"status":"running"}}`)
	}
	return actor{
		id: id, journal: path,
		prompt: func(text string) { put(messages.next(), `{"role":"user"}`, fill(`{"type":"text","text":%j}`, text)) },
		call:   func(command string) { begin("bash", fill(`{"command":%j}`, command)) },
		result: func(output string) {
			put(messages.last(), ended(`"finish":"tool-calls"`), tool+fill(`,"status":"completed","output":%j}}`, output))
		},
		finish: func(reply string) {
			put(messages.next(), ended(`"finish":"stop"`), fill(`{"type":"text","text":%j}`, reply))
		},
		ask: func(question, choice string) {
			begin("question", fill(`{"questions":[{"question":%j,"options":[{"label":%j}]}]}`, question, choice))
		},
		interrupt: func() { put(messages.next(), ended(`"error":{"name":"MessageAbortedError"}`), "{}") },
		fail: func(reason string) {
			put(messages.next(), ended(fill(`"error":{"data":{"message":%j}}`, reason)), "{}")
		},
		kill: func() { w.table.Kill(p.PID) },
	}
}

func hermesActor(w *world, cwd string) actor {
	p, id := w.spawn("hermes", cwd)
	home := w.path(".hermes/profiles", id)
	w.write(filepath.Join(home, "runtime/active_sessions.json"),
		fill(`{"entries":[{"session_id":%j,"pid":%j,"process_start_time":%j}]}`, id, p.PID, p.Started.Unix()))
	path := filepath.Join(home, "state.db")
	run := w.database(path, "delete", `
		CREATE TABLE sessions(id TEXT PRIMARY KEY, source, model, parent_session_id, started_at, ended_at, output_tokens, cwd);
		CREATE TABLE messages(id INTEGER PRIMARY KEY, session_id, role, content, tool_calls, tool_call_id, tool_name, timestamp, display_kind)`)
	now := func() float64 { return float64(w.now().UnixMilli()) / 1000 }
	run("INSERT INTO sessions VALUES (?, 'cli', 'm', NULL, ?, NULL, 2, ?)", id, now(), cwd)
	var calls counter
	message := func(role, content, toolCalls, kind string) {
		run("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, NULL, ?, ?)", id, role, content, toolCalls, calls.last(), now(), kind)
	}
	call := func(name, arguments string) {
		message("assistant", "", fill(`[{"id":%j,"function":{"name":%j,"arguments":%j}}]`, calls.next(), name, arguments), "")
	}
	return actor{
		id: id, journal: path,
		prompt: func(text string) { message("user", text, "", "") },
		call:   func(command string) { call("terminal", fill(`{"command":%j}`, command)) },
		result: func(output string) { message("tool", fill(`{"output":%j,"exit_code":0}`, output), "", "") },
		finish: func(reply string) {
			run("UPDATE sessions SET output_tokens = output_tokens + 2")
			message("assistant", reply, "", "")
		},
		ask: func(question, choice string) {
			call("clarify", fill(`{"question":%j,"choices":[%j]}`, question, choice))
		},
		interrupt: func() { message("assistant", "Operation interrupted.", "", "") },
		fail:      func(reason string) { message("assistant", reason, "", "failed_turn") },
		kill:      func() { w.table.Kill(p.PID) },
	}
}

func (w *world) link(target, path string) {
	must(w, os.MkdirAll(filepath.Dir(path), 0o700))
	must(w, os.Symlink(target, path))
}
