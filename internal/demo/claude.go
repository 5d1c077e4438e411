package demo

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentik/internal/proc"
	"agentik/monitor"
)

type claudeWriter struct {
	*Agent
	ticks    uint64
	messages int
}

func (w *claudeWriter) open() {
	if w.parent != nil {
		w.Journal = filepath.Join(strings.TrimSuffix(w.parent.Journal, ".jsonl"), "subagents", "agent-"+w.ID+".jsonl")
		w.write(strings.TrimSuffix(w.Journal, "jsonl")+"meta.json", object{"description": w.Title})
		return
	}
	w.Journal = filepath.Join(w.stage.Home, ".claude/projects", strings.ReplaceAll(w.Cwd, "/", "-"), w.ID+".jsonl")
	w.spawn("claude")
	process, _ := proc.System{}.Process(w.PID)
	w.ticks = process.Ticks
	w.status("idle", "")
	w.append(w.Journal, object{"type": "ai-title", "aiTitle": w.Title, "sessionId": w.ID})
}

func (w *claudeWriter) status(status, waitingFor string) {
	if w.parent != nil {
		return
	}
	w.write(filepath.Join(w.stage.Home, ".claude/sessions", strconv.Itoa(w.PID)+".json"), object{
		"pid": w.PID, "procStart": strconv.FormatUint(w.ticks, 10), "sessionId": w.ID, "cwd": w.Cwd,
		"status": status, "waitingFor": waitingFor, "statusUpdatedAt": time.Now().UnixMilli(),
	})
}

func (w *claudeWriter) row(kind string, row object) {
	row["type"], row["timestamp"], row["cwd"], row["gitBranch"], row["sessionId"] = kind, stamp(), w.Cwd, "main", w.ID
	if w.parent != nil {
		row["sessionId"], row["agentId"] = w.parent.ID, w.ID
	}
	w.append(w.Journal, row)
}

func (w *claudeWriter) user(block object) {
	w.row("user", object{"message": object{"role": "user", "content": []object{block}}})
}

func (w *claudeWriter) assistant(stop string, block object) {
	w.messages++
	w.row("assistant", object{"message": object{
		"id": "msg_" + strconv.Itoa(w.messages), "model": "claude-opus-5-6", "content": []object{block}, "stop_reason": stop,
		"usage": object{"input_tokens": 40, "output_tokens": 310, "cache_read_input_tokens": 18000, "cache_creation_input_tokens": 900},
	}})
}

func (w *claudeWriter) tool(id, name string, input object) {
	w.assistant("tool_use", object{"type": "tool_use", "id": id, "name": name, "input": input})
}

func (w *claudeWriter) prompt(text string) {
	w.status("busy", "")
	w.user(object{"type": "text", "text": text})
}

func (w *claudeWriter) think(text string) {
	w.assistant("tool_use", object{"type": "thinking", "thinking": text})
}

func (w *claudeWriter) say(text string) {
	w.assistant("tool_use", object{"type": "text", "text": text})
}

func (w *claudeWriter) call(id, intent, command string) {
	w.tool(id, "Bash", object{"command": command, "description": intent})
}

func (w *claudeWriter) result(id, output string, failed bool) {
	w.user(object{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed})
	w.status("busy", "")
}

func (w *claudeWriter) plan(id string, todos []monitor.Todo) {
	w.tool(id, "TodoWrite", object{"todos": todoList(todos, "content")})
	w.result(id, "Todos updated", false)
}

func (w *claudeWriter) ask(id, question string, choices []monitor.Choice) {
	w.tool(id, "AskUserQuestion", questions(question, choices))
	w.status("waiting", "input needed")
}

func (w *claudeWriter) askPermission(id, intent, command string) {
	w.call(id, intent, command)
	w.status("waiting", "permission prompt")
}

func (w *claudeWriter) finish(reply string) {
	w.assistant("end_turn", object{"type": "text", "text": reply})
	w.status("idle", "")
}

func (w *claudeWriter) interrupt() {
	w.user(object{"type": "text", "text": "[Request interrupted by user]"})
	w.status("idle", "")
}

func (w *claudeWriter) fail(reason string, limited bool) {
	row := object{"isApiErrorMessage": true, "message": object{"model": "<synthetic>", "content": reason}}
	if limited {
		row["error"], row["quotaLimits"] = "rate_limit", object{"resetsAt": time.Now().Add(2 * time.Hour).Unix()}
	}
	w.row("assistant", row)
	w.status("idle", "")
}

func (w *claudeWriter) delegate(id string, child *Agent) writer {
	w.tool(id, "Agent", object{"description": child.Title})
	return &claudeWriter{Agent: child}
}
