package opencode

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/database"
)

// messagesOf returns a session's conversation. created is when the session began: a fork's copied messages are older.
func messagesOf(db *database.DB, session string, created time.Time) database.Messages {
	firstOwn := firstOwnMessage(db, session, created)
	return database.Messages{
		DB: db, Table: "message", Columns: "id, time_created, data", Filter: "session_id = ?", Session: session,
		Emit: func(row database.Row, out *monitor.Emitter) bool {
			var parts []database.Row
			if out.WantsConversation() {
				parts = db.Query("SELECT time_updated, data FROM part WHERE message_id = ? ORDER BY id", row["id"])
			}
			out.Time = row.Time("time_created")
			message := gjson.Parse(row["data"])
			if message.Get("role").Str == "user" {
				emitPrompt(parts, out)
				return len(parts) > 0
			}
			out.Usage(monitor.Usage{
				CallID: row["id"], Model: message.Get("modelID").Str, Tokens: readTokens(message.Get("tokens")),
				CostUSD: message.Get("cost").Num, Inherited: row.Count("position") < firstOwn,
			})
			if message.Get("summary").Bool() { // this call was served the conversation that it replaces
				out.Fill(0)
			}
			return emitReply(message, parts, out)
		},
	}
}

// firstOwnMessage returns the position from which messages are no copies. Later ones can be older if the clock was set back.
func firstOwnMessage(db *database.DB, session string, created time.Time) int64 {
	for _, row := range db.Query("SELECT min(+rowid) AS position FROM message WHERE session_id = ? AND time_created >= ?", session, created.UnixMilli()) {
		if row["position"] != "" {
			return row.Count("position")
		}
	}
	return math.MaxInt64
}

func readTokens(tokens gjson.Result) monitor.Tokens {
	return monitor.Tokens{
		Input:      monitor.Count(tokens.Get("input")),
		Output:     monitor.Count(tokens.Get("output")) + monitor.Count(tokens.Get("reasoning")),
		CacheRead:  monitor.Count(tokens.Get("cache.read")),
		CacheWrite: monitor.Count(tokens.Get("cache.write")),
	}
}

func emitPrompt(parts []database.Row, out *monitor.Emitter) {
	var typed []string
	for _, row := range parts {
		switch part := gjson.Parse(row["data"]); part.Get("type").Str {
		case "text":
			if !part.Get("synthetic").Bool() {
				typed = append(typed, part.Get("text").Str)
			}
		case "compaction":
			out.Compacted(0)
		}
	}
	if len(typed) > 0 {
		out.Say(monitor.KindPrompt, strings.Join(typed, "\n"))
	}
	out.Turn(monitor.TurnOpen)
}

// emitReply emits one model call, and reports whether it is over.
func emitReply(message gjson.Result, parts []database.Row, out *monitor.Emitter) bool {
	out.Turn(monitor.TurnOpen)
	refused := false
	for _, row := range parts {
		out.Time = cmp.Or(row.Time("time_updated"), out.Time)
		switch part := gjson.Parse(row["data"]); part.Get("type").Str {
		case "text":
			out.Say(monitor.KindReply, part.Get("text").Str)
		case "reasoning":
			out.Say(monitor.KindThinking, part.Get("text").Str)
		case "tool":
			refused = emitTool(part, out) || refused
		}
	}
	completed, fault := monitor.Timestamp(message.Get("time.completed")), message.Get("error")
	out.Time = cmp.Or(completed, out.Time)
	switch finish := message.Get("finish").Str; {
	case fault.Get("name").Str == "MessageAbortedError":
		out.Turn(monitor.TurnCancelled)
	case fault.IsObject():
		const tooManyRequests = 429
		limit := monitor.Limit{Reached: fault.Get("data.statusCode").Int() == tooManyRequests}
		out.Fail(cmp.Or(fault.Get("data.message").Str, fault.Get("name").Str), limit)
	case completed.IsZero():
		return false
	case refused || finish != "tool-calls" && finish != "unknown":
		out.Turn(monitor.TurnCompleted)
	}
	return true
}

// emitTool emits a call, and reports whether the user refused it, which ends the turn.
func emitTool(part gjson.Result, out *monitor.Emitter) (refused bool) {
	id, name, state := part.Get("callID").Str, part.Get("tool").Str, part.Get("state")
	changed := out.Time
	out.Time = cmp.Or(monitor.Timestamp(state.Get("time.start")), changed)
	out.Call(monitor.KindToolCall, id, name, state.Get("input"))
	out.Time = changed
	switch status := state.Get("status").Str; {
	case status == "completed":
		out.Result(id, monitor.StatusOf(state.Get("metadata.exit").Int() != 0), state.Get("output").Str)
	case status == "error":
		reason := state.Get("error").Str
		out.Result(id, monitor.ToolFailed, reason)
		return strings.Contains(reason, "user rejected permission to use this specific tool call.") ||
			strings.Contains(reason, "user dismissed this question")
	case status != "running":
	case name == "question":
		out.Ask(id, state.Get("input"))
	case name != "task" && (name != "bash" || !state.Get("metadata").Exists()):
		// A call that awaits approval is stored as running. A command that really runs has metadata.
		out.Emit(monitor.Event{Kind: monitor.KindAsk, ID: id, Unsure: true})
	}
	return false
}
