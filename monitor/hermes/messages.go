package hermes

import (
	"strings"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/database"
)

// messagesOf returns a session's conversation.
func messagesOf(db *database.DB, session string) database.Messages {
	filter := "session_id = ?"
	if db.Has("messages", "active") { // compaction keeps the rows that it replaced
		filter += " AND active = 1"
	}
	columns := db.Existing("messages", "role content tool_calls tool_call_id tool_name timestamp reasoning display_kind")
	return database.Messages{DB: db, Table: "messages", Columns: columns, Filter: filter, Session: session, Emit: emitMessage}
}

func emitMessage(row database.Row, out *monitor.Emitter) (final bool) {
	out.Time = row.Time("timestamp")
	content := row["content"]
	switch role := row["role"]; {
	case row["display_kind"] == "failed_turn":
		out.Fail(content, monitor.Limit{})
	case role == "user" && row["display_kind"] != "model_switch":
		out.Say(monitor.KindPrompt, content)
	case role == "assistant":
		emitReply(row, out)
	case role == "tool":
		out.Result(row["tool_call_id"], resultStatus(content), content)
		if name := row["tool_name"]; name == "todo" || name == "todo_list" {
			out.Todos(gjson.Get(content, "todos"), "content")
		}
	}
	return true
}

func emitReply(row database.Row, out *monitor.Emitter) {
	calls := monitor.Items(gjson.Parse(row["tool_calls"]))
	if len(calls) == 0 && strings.HasPrefix(row["content"], "Operation interrupted") {
		out.Turn(monitor.TurnCancelled)
		return
	}
	out.Turn(monitor.TurnOpen)
	out.Say(monitor.KindThinking, row["reasoning"])
	out.Say(monitor.KindReply, row["content"])
	for _, call := range calls {
		id, name, arguments := call.Get("id").Str, call.Get("function.name").Str, gjson.Parse(call.Get("function.arguments").Str)
		out.Call(monitor.KindToolCall, id, name, arguments)
		if name == "clarify" {
			out.Ask(id, arguments)
		}
	}
	if len(calls) == 0 {
		out.Turn(monitor.TurnCompleted)
	}
}

// resultStatus goes by an exit code in the result: no column says that a tool failed.
func resultStatus(content string) monitor.ToolStatus {
	if result := gjson.Parse(content); result.IsObject() && result.Get("exit_code").Type == gjson.Number {
		return monitor.StatusOf(result.Get("exit_code").Int() != 0)
	}
	return monitor.ToolUnknown
}
