package codex

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentik/monitor"
	"agentik/monitor/journal"
)

// Format is Codex's rollout.
var Format = monitor.Format{Framing: journal.Lines{}, Head: 1, NewParser: func() monitor.Parser { return new(parser) }}

// replayGap is the pause that ends the history which an old fork writes again, all at once, under new times.
const replayGap = 500 * time.Millisecond

type parser struct {
	Started      bool
	OwnFrom      int64     // a subagent's rows before this ordinal are its parent's
	MayReplay    bool      // an old fork, whose parent's header follows its own
	ReplayedAt   time.Time // of the latest replayed row, while they last
	RecordsUsage bool      // each call has a row of its own, so the counters must be ignored
	CounterTotal int64
	Model        string
	reviewed     bool      // approvals go to a model, or are never asked for
	limitResets  time.Time // of the latest quota window that is used up
}

// isUnwanted tells the bulky records by how they begin.
func isUnwanted(record string, out *monitor.Emitter) bool {
	if out.WantsWork() {
		return false
	}
	_, kind, _ := strings.Cut(record[:min(len(record), 128)], `"payload":{"type":"`)
	switch kind, _, _ = strings.Cut(kind, `"`); kind {
	case "reasoning", "function_call", "function_call_output", "custom_tool_call", "custom_tool_call_output",
		"agent_message", "exec_command_end", "task_complete":
		return true
	case "item_completed":
		return !out.WantsConversation() || monitor.Opens(record, 320, `"item":{"type":"CommandExecution"`)
	default:
		return !out.WantsConversation() && monitor.Opens(record, 128, `"type":"response_item"`)
	}
}

// Parse implements monitor.Parser.
func (p *parser) Parse(record string, out *monitor.Emitter) {
	if p.ReplayedAt.IsZero() && isUnwanted(record, out) {
		return
	}
	var kind string
	var payload gjson.Result
	inherited := false
	for key, value := range gjson.Parse(record).ForEach {
		switch key.Str {
		case "type":
			kind = value.Str
		case "timestamp":
			out.Time = monitor.Timestamp(value)
		case "ordinal":
			inherited = value.Int() < p.OwnFrom
		case "payload":
			payload = value
		}
	}
	if kind == "session_meta" {
		p.parseHeader(payload, out)
		return
	}
	if p.MayReplay = false; inherited {
		return
	}
	if !p.ReplayedAt.IsZero() {
		if out.Time.Sub(p.ReplayedAt).Abs() < replayGap {
			p.ReplayedAt = out.Time
		} else {
			p.ReplayedAt = time.Time{}
		}
	}
	switch kind {
	case "event_msg":
		p.parseEvent(payload, out)
	case "response_item":
		p.parseItem(payload, out)
	case "turn_context":
		p.parseSettings(payload, out)
	case "token_usage_record":
		p.RecordsUsage = true
		p.emitUsage(payload.Get("response_id").Str, payload.Get("model").Str, payload.Get("usage"), out)
	case "compacted":
		out.Compacted(0) // the next counter says what is left
	}
}

func (p *parser) parseHeader(meta gjson.Result, out *monitor.Emitter) {
	if p.Started {
		if p.MayReplay {
			p.ReplayedAt = out.Time
		}
		return
	}
	header := monitor.Header{
		ID:     meta.Get("id").Str,
		Cwd:    meta.Get("cwd").Str,
		Branch: meta.Get("git.branch").Str,
		Parent: cmp.Or(meta.Get("parent_thread_id").Str, meta.Get("source.subagent.thread_spawn.parent_thread_id").Str),
	}
	source := meta.Get("forked_from_id").Str
	if header.Parent == "" {
		header.ForkedFrom = source
	} else if name := meta.Get("agent_path").Str; name != "" {
		header.Title = path.Base(name)
	} else {
		header.Title = meta.Get("agent_nickname").Str
	}
	p.Started = true
	p.OwnFrom = meta.Get("subagent_history_start_ordinal").Int()
	p.RecordsUsage = meta.Get("history_mode").Str == "paginated"
	p.MayReplay = source != "" && p.OwnFrom == 0
	out.Header(header)
	if meta.Get("history_base").Exists() {
		out.Say(monitor.KindNotice, "Forked: the earlier conversation is in session "+source)
	}
}

func (p *parser) parseSettings(settings gjson.Result, out *monitor.Emitter) {
	reviewer := settings.Get("approvals_reviewer").Str
	p.reviewed = settings.Get("approval_policy").Str == "never" || reviewer != "" && reviewer != "user"
	if model := settings.Get("model").Str; model != p.Model {
		p.Model = strings.Clone(model)
	}
	out.Header(monitor.Header{Model: p.Model})
}

func (p *parser) parseEvent(event gjson.Result, out *monitor.Emitter) {
	switch kind := event.Get("type").Str; {
	case kind == "token_count":
		p.parseCounter(event, out)
	case !out.WantsConversation():
	case kind == "task_started":
		out.Header(monitor.Header{ContextSize: monitor.Count(event.Get("model_context_window"))})
		out.Turn(monitor.TurnOpen)
	case kind == "task_complete" && event.Get("error").IsObject():
		p.emitFailure(event.Get("error"), out)
	case kind == "task_complete":
		out.Turn(monitor.TurnCompleted)
	case kind == "error":
		p.emitFailure(event, out)
	case kind == "turn_aborted":
		out.Turn(monitor.TurnCancelled)
	case kind == "thread_settings_applied":
		p.parseSettings(event.Get("thread_settings"), out)
	case kind == "user_message":
		out.Say(monitor.KindPrompt, event.Get("message").Str)
	case kind == "item_completed" && event.Get("item.type").Str == "UserMessage":
		out.Say(monitor.KindPrompt, monitor.ContentText(event.Get("item.content")))
	}
}

func (p *parser) emitFailure(fault gjson.Result, out *monitor.Emitter) {
	var limit monitor.Limit
	if fault.Get("codex_error_info").Str == "usage_limit_exceeded" {
		limit = monitor.Limit{Reached: true, Resets: p.limitResets}
	}
	out.Fail(fault.Get("message").Str, limit)
}

// parseCounter reads the running totals. Old rollouts have nothing else, and repeat them unchanged.
func (p *parser) parseCounter(event gjson.Result, out *monitor.Emitter) {
	if out.Wants(monitor.KindTurn) {
		p.limitResets = time.Time{}
		for _, window := range event.Get("rate_limits").ForEach {
			if resets := monitor.Timestamp(window.Get("resets_at")); window.Get("used_percent").Num >= 100 && resets.After(p.limitResets) {
				p.limitResets = resets
			}
		}
	}
	if out.Wants(monitor.KindQuota) && p.ReplayedAt.IsZero() {
		emitQuotas(event.Get("rate_limits"), out)
	}
	if out.Wants(monitor.KindFill) {
		// After a compaction the latest usage is no call, but a total alone.
		last := event.Get("info.last_token_usage")
		if left := monitor.Count(last.Get("total_tokens")); left > 0 && monitor.Count(last.Get("input_tokens")) == 0 {
			out.Fill(left)
		}
	}
	if p.RecordsUsage {
		return
	}
	if total := monitor.Count(event.Get("info.total_token_usage.total_tokens")); total != 0 && total != p.CounterTotal {
		p.CounterTotal = total
		p.emitUsage("", "", event.Get("info.last_token_usage"), out)
	}
}

func emitQuotas(limits gjson.Result, out *monitor.Emitter) {
	for _, name := range []string{"primary", "secondary"} {
		if window := limits.Get(name); window.Get("used_percent").Type == gjson.Number {
			out.Emit(monitor.Event{Kind: monitor.KindQuota, Quota: monitor.Quota{
				Limit:       cmp.Or(limits.Get("limit_id").Str, "codex"),
				Plan:        limits.Get("plan_type").Str,
				Window:      time.Duration(monitor.Count(window.Get("window_minutes"))) * time.Minute,
				UsedPercent: window.Get("used_percent").Num,
				Resets:      monitor.Timestamp(window.Get("resets_at")),
			}})
		}
	}
}

func (p *parser) emitUsage(id, model string, usage gjson.Result, out *monitor.Emitter) {
	tokens := monitor.Tokens{
		Output:     monitor.Count(usage.Get("output_tokens")),
		CacheRead:  monitor.Count(usage.Get("cached_input_tokens")),
		CacheWrite: monitor.Count(usage.Get("cache_write_input_tokens")),
	}
	tokens.Input = max(monitor.Count(usage.Get("input_tokens"))-tokens.CacheRead-tokens.CacheWrite, 0)
	out.Usage(monitor.Usage{CallID: id, Model: cmp.Or(model, p.Model), Tokens: tokens, Inherited: !p.ReplayedAt.IsZero()})
}
