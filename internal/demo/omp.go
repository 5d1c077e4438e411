package demo

import (
	"path/filepath"
	"strconv"
	"strings"

	"agentik/monitor"
)

type ompWriter struct {
	*Agent
	entries int
	tool    string // the name of the latest call
}

func (w *ompWriter) open() {
	header := object{"type": "session", "version": 3, "id": w.ID, "timestamp": stamp(), "cwd": w.Cwd}
	if w.parent != nil {
		w.Journal = filepath.Join(strings.TrimSuffix(w.parent.Journal, ".jsonl"), w.ID+".jsonl")
		header["parentSession"] = w.parent.Journal
	} else {
		name := strings.NewReplacer(":", "-", ".", "-").Replace(stamp()) + "_" + w.ID + ".jsonl"
		w.Journal = filepath.Join(w.stage.Home, ".omp/agent/sessions", "-src-"+w.Project, name)
		w.spawn("omp", w.Journal)
	}
	w.append(w.Journal, object{"type": "title", "v": 1, "title": w.Title}, header)
}

func (w *ompWriter) message(message object) {
	w.entries++
	w.append(w.Journal, object{"type": "message", "id": strconv.Itoa(w.entries), "timestamp": stamp(), "message": message})
}

func (w *ompWriter) assistant(stop string, block object) {
	w.message(object{
		"role": "assistant", "content": []object{block}, "model": "claude-sonnet-5-6", "stopReason": stop,
		"usage": object{"input": 25, "output": 240, "cacheRead": 12000, "cacheWrite": 600},
	})
}

func (w *ompWriter) toolCall(id, name string, arguments object) {
	w.tool = name
	w.assistant("toolUse", object{"type": "toolCall", "id": id, "name": name, "arguments": arguments})
}

func (w *ompWriter) toolResult(id, output string, failed bool, details object) {
	w.message(object{
		"role": "toolResult", "toolCallId": id, "toolName": w.tool, "isError": failed, "details": details,
		"content": []object{{"type": "text", "text": output}},
	})
}

func (w *ompWriter) prompt(text string) {
	w.message(object{"role": "user", "content": []object{{"type": "text", "text": text}}})
}

func (w *ompWriter) think(text string) {
	w.assistant("toolUse", object{"type": "thinking", "thinking": text})
}

func (w *ompWriter) say(text string) { w.assistant("toolUse", object{"type": "text", "text": text}) }

func (w *ompWriter) call(id, intent, command string) {
	w.toolCall(id, "bash", object{"i": intent, "command": command})
}

func (w *ompWriter) result(id, output string, failed bool) {
	w.toolResult(id, output, failed, object{})
}

func (w *ompWriter) plan(id string, todos []monitor.Todo) {
	w.toolCall(id, "todo", object{"i": "Updating the plan"})
	w.toolResult(id, "Plan updated", false, object{"phases": []object{{"tasks": todoList(todos, "content")}}})
}

func (w *ompWriter) ask(id, question string, choices []monitor.Choice) {
	w.toolCall(id, "ask", questions(question, choices))
}

func (w *ompWriter) finish(reply string) { w.assistant("stop", object{"type": "text", "text": reply}) }

func (w *ompWriter) interrupt() { w.assistant("aborted", object{"type": "text", "text": ""}) }

func (w *ompWriter) fail(reason string, limited bool) {
	status := 400
	if limited {
		status = 429
	}
	w.message(object{"role": "assistant", "stopReason": "error", "errorMessage": reason, "errorStatus": status})
}

func (w *ompWriter) delegate(id string, child *Agent) writer {
	w.toolCall(id, "task", object{"i": "Delegating: " + child.Title})
	return &ompWriter{Agent: child}
}
