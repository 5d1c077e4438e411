package harnesses_test

import (
	"path/filepath"
	"strings"
	"testing"

	"agentik/monitor"
)

func TestTheContextFillFollowsCompactionsAndModels(t *testing.T) {
	const (
		piModel     = `{"type":"model_change","modelId":"m","contextWindow":1000}`
		piCall      = `{"type":"message","message":{"role":"assistant","usage":{"input":900}}}`
		codexStart  = `{"type":"event_msg","payload":{"type":"task_started","model_context_window":1000}}`
		codexCall   = `{"type":"token_usage_record","payload":{"usage":{"input_tokens":900}}}`
		codexLeft   = `{"type":"event_msg","payload":{"type":"token_count","info":{"last_token_usage":{"input_tokens":0,"total_tokens":70}}}}`
		claudeCall  = `{"type":"assistant","message":{"content":[],"usage":{"input_tokens":900}}}`
		claudeLeft  = `{"type":"system","subtype":"compact_boundary","compactMetadata":{"preTokens":900,"postTokens":70}}`
		compactions = `{"type":"compaction","tokensBefore":900}`
	)
	for _, c := range []struct {
		name    string
		harness monitor.Harness
		records []string
		want    monitor.Context
	}{
		{"the built-in agent records its window", monitor.Agentik, []string{piModel, piCall}, monitor.Context{Used: 900, Size: 1000}},
		{"the next model's is not known", monitor.Agentik, []string{piModel, `{"type":"model_change","modelId":"n"}`, piCall}, monitor.Context{Used: 900}},
		{"what is left is not recorded", monitor.Agentik, []string{piModel, piCall, compactions}, monitor.Context{}},
		{"the next call tells", monitor.Agentik, []string{piModel, compactions, piCall}, monitor.Context{Used: 900, Size: 1000}},
		{"Oh My Pi", monitor.OMP, []string{piCall, `{"type":"compaction","tokensAfter":70}`}, monitor.Context{Used: 70}},
		{"Claude Code", monitor.Claude, []string{claudeCall, claudeLeft}, monitor.Context{Used: 70}},
		{"Codex", monitor.Codex, []string{codexStart, codexCall, `{"type":"compacted"}`, codexLeft}, monitor.Context{Used: 70, Size: 1000}},
	} {
		content := []byte(strings.Join(c.records, "\n") + "\n")
		s := digestOf(t, formats[c.harness], filepath.Join(t.TempDir(), "journal"), content, nil, monitor.AllKinds)
		if s.Context != c.want || s.Tokens.Total() != 900 {
			t.Errorf("%s: %+v with %+v, want %+v", c.name, s.Context, s.Tokens, c.want)
		}
	}
}
