package acp

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// UpdateKind says which fields of an Update are set.
type UpdateKind uint8

// The updates that Agentik uses.
const (
	UserChunk       UpdateKind = iota + 1 // Text, MessageID
	ReplyChunk                            // Text, MessageID
	ThoughtChunk                          // Text, MessageID
	ToolChanged                           // Tool
	PlanChanged                           // Plan
	ContextChanged                        // Used, Size
	TitleChanged                          // Text
	ModeChanged                           // Text
	SettingsChanged                       // Settings
	TurnFaulted                           // the turn has failed, whatever its stop reason will say
)

// Update is one thing that an agent reports of its session.
type Update struct {
	Kind       UpdateKind
	Text       string
	MessageID  string
	Tool       ToolCall
	Plan       []PlanEntry
	Used, Size int64
	Settings   Settings
}

// PlanEntry is one step of a plan.
type PlanEntry struct{ Text, Status string }

const maxPlan = 200

func parseUpdate(update gjson.Result, tools *toolCalls) (Update, bool) {
	switch update.Get("sessionUpdate").Str {
	case "agent_message_chunk":
		return parseChunk(ReplyChunk, update)
	case "agent_thought_chunk":
		return parseChunk(ThoughtChunk, update)
	case "user_message_chunk":
		return parseChunk(UserChunk, update)
	case "tool_call", "tool_call_update":
		return Update{Kind: ToolChanged, Tool: tools.merge(update)}, true
	case "plan":
		return Update{Kind: PlanChanged, Plan: parsePlan(update.Get("entries").Array())}, true
	case "usage_update":
		return Update{Kind: ContextChanged, Used: max(0, update.Get("used").Int()), Size: max(0, update.Get("size").Int())}, true
	case "current_mode_update":
		return Update{Kind: ModeChanged, Text: label(update.Get("currentModeId"))}, true
	case "config_option_update":
		return Update{Kind: SettingsChanged, Settings: parseSettings(update)}, true
	case "session_info_update":
		if update.Get("_meta.codex.threadStatus.type").Str == "systemError" { // codex-acp 2.14
			return Update{Kind: TurnFaulted}, true
		}
		title := label(update.Get("title"))
		return Update{Kind: TitleChanged, Text: title}, title != ""
	default:
		return Update{}, false
	}
}

func parseChunk(kind UpdateKind, update gjson.Result) (Update, bool) {
	text := contentText(update.Get("content"))
	// Gemini CLI 0.72 replays its own preamble and its tools' results as the user's words.
	if kind == UserChunk && (strings.HasPrefix(text, "<session_context>") || strings.HasPrefix(text, "[Function Response:")) {
		return Update{}, false
	}
	return Update{Kind: kind, Text: text, MessageID: update.Get("messageId").Str}, text != ""
}

// contentText is a block's text, or a word in brackets for one that has none.
func contentText(block gjson.Result) string {
	switch kind := block.Get("type").Str; kind {
	case "text":
		return block.Get("text").Str
	case "image", "audio":
		return "[" + kind + "]"
	case "resource", "resource_link":
		return "[" + cmp.Or(label(block.Get("name")), label(block.Get("uri")), label(block.Get("resource.uri"))) + "]"
	default:
		return ""
	}
}

func parsePlan(entries []gjson.Result) []PlanEntry {
	var plan []PlanEntry
	for _, entry := range entries[:min(len(entries), maxPlan)] {
		plan = append(plan, PlanEntry{label(entry.Get("content")), label(entry.Get("status"))})
	}
	return plan
}
