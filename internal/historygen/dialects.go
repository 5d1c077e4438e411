package historygen

import (
	"fmt"
	"regexp"
	"strings"

	"agentik/monitor"
)

type claude struct{}

func (claude) begin(j *journal) {
	j.path = ".claude/projects/" + strings.ReplaceAll(j.cwd, "/", "-") + "/" + j.id + ".jsonl"
	if j.parent != nil {
		j.path = strings.TrimSuffix(j.parent.path, ".jsonl") + "/subagents/agent-" + j.id + ".jsonl"
	}
	if j.source != nil { // nothing marks the copies
		j.WriteString(strings.ReplaceAll(j.source.String(), j.source.id, j.id))
	}
}

func (claude) row(j *journal, fields string) {
	whose := fmt.Sprintf(`"sessionId":%q`, j.id)
	if j.parent != nil {
		whose = fmt.Sprintf(`"sessionId":%q,"agentId":%q`, j.parent.id, j.id)
	}
	j.line(`{"parentUuid":%q,"isSidechain":%t,%s,"uuid":%q,"timestamp":%q,"userType":"external","cwd":%q,%s,"gitBranch":"main"}`,
		j.token(), j.parent != nil, fields, j.token(), j.stamp(), j.cwd, whose)
}

func (c claude) prompt(j *journal, text string) {
	c.row(j, `"type":"user","message":{"role":"user","content":"`+text+`"}`)
}

func (c claude) call(j *journal, cost monitor.Tokens, said, command, output string) {
	id, stop := j.token(), "end_turn"
	blocks := []string{`{"type":"text","text":"` + said + `"}`}
	if command != "" {
		blocks, stop = append(blocks, `{"type":"tool_use","id":"toolu_`+id+`","name":"Bash","input":{"command":"`+command+`"}}`), "tool_use"
	}
	for i, block := range blocks {
		sofar := cost.Output
		if j.old && i < len(blocks)-1 {
			sofar = 1
		}
		c.row(j, fmt.Sprintf(`"message":{"model":"claude-opus-4-5","id":"msg_%s","type":"message","role":"assistant","content":[%s],`+
			`"stop_reason":%q,"usage":{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,`+
			`"service_tier":"standard"}},"requestId":"req_%[1]s","type":"assistant"`,
			id, block, stop, cost.Input, cost.CacheWrite, cost.CacheRead, sofar))
	}
	if command != "" {
		c.row(j, `"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_`+id+`","type":"tool_result","content":"`+output+
			`"}]},"toolUseResult":{"stdout":"`+output+`"}`)
	}
}

type codex struct{}

var codexStamp = regexp.MustCompile(`(?m)^\{"timestamp":"[^"]*"`)

func (codex) row(j *journal, kind, payload string) {
	j.line(`{"timestamp":%q,"type":%q,"payload":{%s}}`, j.stamp(), kind, payload)
}

func (c codex) begin(j *journal) {
	j.path = ".codex/sessions/" + j.now.Format("2006/01/02/rollout-2006-01-02T15-04-05-") + j.id + ".jsonl"
	meta := fmt.Sprintf(`"id":%q,"cwd":%q,"model_provider":"openai"`, j.id, j.cwd)
	if !j.old {
		meta += `,"history_mode":"paginated"`
	}
	if j.parent != nil {
		meta += fmt.Sprintf(`,"parent_thread_id":%q`, j.parent.id)
	}
	if j.source != nil {
		meta, j.running = meta+fmt.Sprintf(`,"forked_from_id":%q`, j.source.id), j.source.running
	}
	c.row(j, "session_meta", meta)
	if j.source != nil && j.old { // the whole past again, at this moment
		j.Write(codexStamp.ReplaceAllLiteral(j.source.Bytes(), []byte(`{"timestamp":"`+j.stamp()+`"`)))
	}
}

func (c codex) prompt(j *journal, text string) {
	c.row(j, "turn_context", `"model":"gpt-5.2-codex"`)
	c.row(j, "event_msg", `"type":"user_message","message":"`+text+`"`)
}

func (c codex) call(j *journal, cost monitor.Tokens, said, command, output string) {
	usage := func(t monitor.Tokens) string {
		return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d,"reasoning_output_tokens":0,"total_tokens":%d}`,
			t.Input+t.CacheRead, t.CacheRead, t.Output, t.Total())
	}
	id := j.token()
	j.running = j.running.Plus(cost)
	c.row(j, "response_item", `"type":"reasoning","summary":[],"encrypted_content":"`+strings.Repeat(id, 58)+`"`)
	c.row(j, "response_item", `"type":"message","role":"assistant","content":[{"type":"output_text","text":"`+said+`"}]`)
	if !j.old {
		c.row(j, "token_usage_record", `"response_id":"resp_`+id+`","model":"gpt-5.2-codex","usage":`+usage(cost))
	}
	if command != "" {
		c.row(j, "response_item", `"type":"custom_tool_call","call_id":"call_`+id+`","name":"exec","input":"`+command+`"`)
		c.row(j, "response_item", `"type":"custom_tool_call_output","call_id":"call_`+id+`","output":"`+output+`"`)
	}
	for range 1 + j.IntN(2) {
		c.row(j, "event_msg", `"type":"token_count","info":{"total_token_usage":`+usage(j.running)+`,"last_token_usage":`+usage(cost)+`}`)
	}
}

type omp struct{}

func (omp) begin(j *journal) {
	j.path = ".omp/agent/sessions/" + strings.ReplaceAll(j.cwd, "/", "-") + j.now.Format("/2006-01-02T15-04-05-000Z_") + j.id + ".jsonl"
	var lineage, copied string
	if j.parent != nil {
		j.path, lineage = strings.TrimSuffix(j.parent.path, ".jsonl")+"/"+j.id+".jsonl", fmt.Sprintf(`,"parentSession":"/%s"`, j.parent.path)
	}
	if j.source != nil {
		lineage, copied = fmt.Sprintf(`,"parentSession":%q`, j.source.id), strings.SplitN(j.source.String(), "\n", 3)[2]
	}
	j.line(`{"type":"title","v":1,"title":"Chore %s"}`, j.id[:8])
	j.line(`{"type":"session","version":3,"id":%q,"timestamp":%q,"cwd":%q%s}`, j.id, j.stamp(), j.cwd, lineage)
	j.WriteString(copied)
}

func (omp) row(j *journal, message string) {
	j.line(`{"type":"message","id":"%08x","timestamp":%q,"message":{%s}}`, j.Uint32(), j.stamp(), message)
}

func (o omp) prompt(j *journal, text string) {
	o.row(j, `"role":"user","content":[{"type":"text","text":"`+text+`"}]`)
}

func (o omp) call(j *journal, cost monitor.Tokens, said, command, output string) {
	id, content, stop := j.token(), `{"type":"text","text":"`+said+`"}`, "stop"
	if command != "" {
		content, stop = content+`,{"type":"toolCall","id":"`+id+`","name":"bash","arguments":{"command":"`+command+`"}}`, "toolUse"
	}
	o.row(j, fmt.Sprintf(`"role":"assistant","content":[%s],"provider":"anthropic","model":"claude-sonnet-4-5","usage":{"input":%d,"output":%d,`+
		`"cacheRead":%d,"cacheWrite":%d,"cost":{"total":0.01}},"stopReason":%q,"responseId":"msg_%s"`,
		content, cost.Input, cost.Output, cost.CacheRead, cost.CacheWrite, stop, id))
	if command != "" {
		o.row(j, `"role":"toolResult","toolCallId":"`+id+`","toolName":"bash","content":[{"type":"text","text":"`+output+`"}],"isError":false`)
	}
}
