package demo

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"agentik/monitor"
)

// Agent is one scripted session. Its methods write what the harness would, at once.
// They keep their first fault for Err, so that a script reads as a script. Use it from one goroutine.
type Agent struct {
	Role
	ID      string
	Cwd     string
	Journal string
	PID     int

	stage   *Stage
	parent  *Agent
	writer  writer
	command *exec.Cmd
	calls   int
	fault   error
}

// object is a JSON object of a harness's.
type object = map[string]any

// writer is one harness's way of recording what an agent does.
type writer interface {
	open()
	prompt(text string)
	think(text string)
	say(text string)
	call(id, intent, command string)
	result(id, output string, failed bool)
	plan(id string, todos []monitor.Todo)
	ask(id, question string, choices []monitor.Choice)
	finish(reply string)
	interrupt()
	fail(reason string, limited bool)
	delegate(id string, child *Agent) writer
}

// Prompt opens a turn: the session runs.
func (a *Agent) Prompt(text string) { a.writer.prompt(text) }

// Think records reasoning.
func (a *Agent) Think(text string) { a.writer.think(text) }

// Say records text in the middle of a turn.
func (a *Agent) Say(text string) { a.writer.say(text) }

// Call starts a shell command.
func (a *Agent) Call(intent, command string) { a.writer.call(a.nextCall(), intent, command) }

// Result ends the latest call, or answers the question.
func (a *Agent) Result(output string) { a.writer.result(a.lastCall(), output, false) }

// FailedResult ends the latest call with an error.
func (a *Agent) FailedResult(output string) { a.writer.result(a.lastCall(), output, true) }

// Run is a Call and its Result.
func (a *Agent) Run(intent, command, output string) {
	a.Call(intent, command)
	a.Result(output)
}

// Plan writes a todo list whose first done items are complete and whose next is in progress.
func (a *Agent) Plan(done int, items ...string) {
	todos := make([]monitor.Todo, len(items))
	for i, text := range items {
		todos[i] = monitor.Todo{Text: text, Status: "pending"}
		if i < done {
			todos[i].Status = monitor.TodoDone
		} else if i == done {
			todos[i].Status = monitor.TodoActive
		}
	}
	a.writer.plan(a.nextCall(), todos)
}

// Ask stops the turn on a question: the session is blocked until Result.
func (a *Agent) Ask(question string, choices ...monitor.Choice) {
	a.writer.ask(a.nextCall(), question, choices)
}

// AskPermission stops the turn on the approval of a command: the session is blocked until Result.
// Only Claude Code and Codex leave a trace of that; for Codex it shows after a moment.
func (a *Agent) AskPermission(intent, command string) {
	if asker, ok := a.writer.(interface {
		askPermission(id, intent, command string)
	}); ok {
		asker.askPermission(a.nextCall(), intent, command)
	} else {
		a.Call(intent, command)
	}
}

// Finish ends the turn well: the session waits, and a subagent is complete.
func (a *Agent) Finish(reply string) { a.writer.finish(reply) }

// Interrupt ends the turn as the user's Esc does.
func (a *Agent) Interrupt() { a.writer.interrupt() }

// Fail ends the turn with a provider's error.
func (a *Agent) Fail(reason string) { a.writer.fail(reason, false) }

// HitLimit ends the turn on a usage limit.
func (a *Agent) HitLimit() { a.writer.fail("You have reached your usage limit", true) }

// Delegate starts a subagent, which works until its Finish.
func (a *Agent) Delegate(title, prompt string) *Agent {
	child := a.stage.newAgent(Role{a.Harness, a.Project, title})
	child.parent, child.PID = a, a.PID
	child.writer = a.writer.delegate(a.nextCall(), child)
	child.writer.open()
	child.Prompt(prompt)
	a.Result("Started " + title)
	return child
}

// Kill ends the process as kill -9 does. Between turns that is also how a session completes.
func (a *Agent) Kill() {
	if a.command != nil {
		a.check(a.command.Process.Kill())
		_ = a.command.Wait() // it reports the kill
		a.command = nil
	}
}

// Err returns the first thing that went wrong.
func (a *Agent) Err() error { return a.fault }

func (a *Agent) check(err error) {
	if a.parent != nil {
		a.parent.check(err)
	} else if a.fault == nil {
		a.fault = err
	}
}

func (a *Agent) nextCall() string {
	a.calls++
	return a.lastCall()
}

func (a *Agent) lastCall() string { return "call_" + strconv.Itoa(a.calls) }

// append adds records to a file in one write.
func (a *Agent) append(path string, records ...object) {
	var lines []byte
	for _, record := range records {
		lines = append(append(lines, a.encode(record)...), '\n')
	}
	a.check(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if a.check(err); err == nil {
		_, err = file.Write(lines)
		a.check(err)
		a.check(file.Close())
	}
}

func (a *Agent) write(path string, content object) {
	a.check(os.MkdirAll(filepath.Dir(path), 0o700))
	a.check(os.WriteFile(path, []byte(a.encode(content)), 0o600))
}

func (a *Agent) encode(value object) string {
	text, err := json.Marshal(value)
	a.check(err)
	return string(text)
}

func todoList(todos []monitor.Todo, textField string) []object {
	list := make([]object, len(todos))
	for i, todo := range todos {
		list[i] = object{textField: todo.Text, "status": todo.Status}
	}
	return list
}

func questions(question string, choices []monitor.Choice) object {
	return object{"questions": []object{{"question": question, "options": choices}}}
}
