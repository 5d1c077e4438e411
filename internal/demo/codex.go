package demo

import (
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"agentik/monitor"
)

// codexWriter plays Codex without its daemon.
type codexWriter struct {
	*Agent
	responses int
}

func (w *codexWriter) open() {
	root := filepath.Join(w.stage.Home, ".codex")
	w.Journal = filepath.Join(root, "sessions", time.Now().Format("2006/01/02/rollout-2006-01-02T15-04-05-")+w.ID+".jsonl")
	meta := object{"id": w.ID, "cwd": w.Cwd, "history_mode": "paginated", "git": object{"branch": "main"}}
	if w.parent != nil {
		meta["parent_thread_id"], meta["agent_nickname"] = w.parent.ID, w.Title
	} else {
		w.spawn("codex", filepath.Join(root, "thread-writer-locks", w.ID+".lock"))
		w.append(filepath.Join(root, "session_index.jsonl"), object{"id": w.ID, "thread_name": w.Title})
	}
	w.append(w.Journal, line("session_meta", meta))
}

func line(kind string, payload object) object {
	return object{"timestamp": stamp(), "type": kind, "payload": payload}
}

// response returns a model's output and the record of what it cost.
func (w *codexWriter) response(item object) []object {
	w.responses++
	return []object{line("response_item", item), line("token_usage_record", object{
		"response_id": "resp_" + strconv.Itoa(w.responses), "model": "gpt-6.2-sol",
		"usage": object{"input_tokens": 61000, "cached_input_tokens": 59500, "output_tokens": 280},
	})}
}

func (w *codexWriter) function(id, name string, arguments object) {
	w.append(w.Journal, w.response(object{"type": "function_call", "call_id": id, "name": name, "arguments": w.encode(arguments)})...)
}

func assistantMessage(text string) object {
	return object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": text}}}
}

func (w *codexWriter) prompt(text string) {
	w.append(w.Journal,
		line("event_msg", object{"type": "task_started", "model_context_window": 475000}),
		line("event_msg", object{"type": "item_completed", "item": object{"type": "UserMessage", "content": []object{{"text": text}}}}))
}

func (w *codexWriter) think(text string) {
	w.append(w.Journal, line("response_item", object{"type": "reasoning", "summary": []object{{"text": text}}}))
}

func (w *codexWriter) say(text string) { w.append(w.Journal, w.response(assistantMessage(text))...) }

func (w *codexWriter) call(id, intent, command string) {
	w.function(id, "exec_command", object{"cmd": command, "justification": intent})
}

func (w *codexWriter) askPermission(id, intent, command string) {
	w.function(id, "exec_command", object{"cmd": command, "justification": intent, "sandbox_permissions": "require_escalated"})
}

func (w *codexWriter) result(id, output string, failed bool) {
	code := 0
	if failed {
		code = 1
	}
	output = fmt.Sprintf("Process exited with code %d\nOutput:\n%s", code, output)
	w.append(w.Journal, line("response_item", object{"type": "function_call_output", "call_id": id, "output": output}))
}

func (w *codexWriter) plan(id string, todos []monitor.Todo) {
	w.function(id, "update_plan", object{"plan": todoList(todos, "step")})
	w.result(id, "Plan updated", false)
}

func (w *codexWriter) ask(id, question string, choices []monitor.Choice) {
	w.function(id, "request_user_input", questions(question, choices))
}

func (w *codexWriter) finish(reply string) {
	w.append(w.Journal, append(w.response(assistantMessage(reply)), line("event_msg", object{"type": "task_complete"}))...)
}

func (w *codexWriter) interrupt() {
	w.append(w.Journal, line("event_msg", object{"type": "turn_aborted", "reason": "interrupted"}))
}

func (w *codexWriter) fail(reason string, limited bool) {
	fault := object{"message": reason, "codex_error_info": "other"}
	window := object{"used_percent": 40, "resets_at": time.Now().Add(2 * time.Hour).Unix()}
	if limited {
		fault["codex_error_info"], window["used_percent"] = "usage_limit_exceeded", 100
	}
	w.append(w.Journal,
		line("event_msg", object{"type": "token_count", "rate_limits": object{"primary": window}}),
		line("event_msg", object{"type": "task_complete", "error": fault}))
}

func (w *codexWriter) delegate(id string, child *Agent) writer {
	w.function(id, "spawn_agent", object{"message": child.Title})
	return &codexWriter{Agent: child}
}
