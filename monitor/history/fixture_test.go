package history_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/monitor/history"
	"agentik/monitor/history/report"
)

var utc = history.Calendar{Zone: time.UTC}

// home is a scratch home and its history.
type home struct {
	*testing.T
	history.History
	dir string
}

func newHome(t *testing.T) *home {
	dir := t.TempDir()
	return &home{t, history.History{
		Monitor: harnesses.Monitor(monitor.Options{Home: dir}), UsageStore: dir + "/state/usage.db", SearchIndex: dir + "/cache/search.db",
	}, dir}
}

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// add appends text to a file below the home, and returns its path.
func (h *home) add(name, text string) string {
	path := filepath.Join(h.dir, name)
	h.must(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	h.must(err)
	defer file.Close()
	_, err = file.WriteString(text)
	h.must(err)
	return path
}

func (h *home) read(path string) []byte {
	content, err := os.ReadFile(path)
	h.must(err)
	return content
}

func (h *home) usage(query history.Query) report.Usage {
	h.Helper()
	usage, err := h.Usage(h.Context(), query)
	h.must(err)
	return usage
}

// wantOutput checks the output tokens of every row, given as in "map[a:1 b:2]".
func (h *home) wantOutput(query history.Query, want string) {
	h.Helper()
	got := map[string]int64{}
	for _, row := range h.usage(query).Rows {
		got[row.Key] = row.Tokens.Output
	}
	if fmt.Sprint(got) != want {
		h.Fatalf("got %v, want %s", got, want)
	}
}

var bySession = history.Query{By: history.BySession}

func transcript(session string) string { return ".claude/projects/p/" + session + ".jsonl" }

const noon = "2026-10-05T12:00:00Z"

func reply(project, call, at string, output int, text string) string {
	return fmt.Sprintf(`{"type":"assistant","cwd":"/src/%s","timestamp":%q,"message":{"id":"msg_%022s","model":"Opus",`+
		`"content":[{"type":"text","text":%q}],"usage":{"input_tokens":10,"output_tokens":%d}}}`+"\n", project, at, call, text, output)
}
