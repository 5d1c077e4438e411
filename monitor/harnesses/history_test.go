package harnesses_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentik/internal/demo"
	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/monitor/history"
	"agentik/monitor/history/report"
)

func historyOf(t *testing.T, watcher *monitor.Monitor) history.History {
	dir := t.TempDir()
	return history.History{Monitor: watcher, UsageStore: filepath.Join(dir, "usage.db"), SearchIndex: filepath.Join(dir, "search.db")}
}

// checkHistory holds history to what the live monitor says of the same sessions.
func checkHistory(t *testing.T, past history.History) {
	t.Helper()
	snapshot := past.Monitor.Scan(t.Context(), monitor.All)
	want := map[string]monitor.Tokens{}
	for _, s := range snapshot.Sessions {
		top := s
		for top.Parent != "" {
			top = snapshot.Sessions[slices.IndexFunc(snapshot.Sessions, func(p monitor.Session) bool { return p.ID == top.Parent })]
		}
		if s.Tokens.Total() > 0 {
			want[top.ID] = want[top.ID].Plus(s.Tokens)
		}
	}
	usage, err := past.Usage(t.Context(), history.Query{By: history.BySession})
	must(t, err)
	if len(usage.Rows) != len(want) || slices.ContainsFunc(usage.Rows, func(row report.Row) bool { return row.Tokens != want[row.Key] }) {
		t.Errorf("usage is %+v, want %+v", usage, want)
	}
	for _, s := range snapshot.Sessions {
		page, err := past.Monitor.Transcript(t.Context(), s.Key(), monitor.PageRequest{})
		must(t, err)
		for _, message := range page.Messages {
			if message.Role != monitor.RoleUser && message.Role != monitor.RoleAssistant || message.Text == "" {
				continue
			}
			results, err := past.Search(t.Context(), string([]rune(message.Text)[:min(len([]rune(message.Text)), 40)]), 1000)
			must(t, err)
			if !slices.ContainsFunc(results.Hits, func(hit report.Hit) bool {
				return hit.Key() == s.Key() && hit.Cursor == message.ID.At && hit.Role == message.Role
			}) {
				t.Errorf("%s: %+v is not among %+v", s.ID, message, results.Hits)
			}
		}
	}
}

func TestAnOldSubagentIsFoundByItself(t *testing.T) {
	for _, harness := range demo.Harnesses {
		w := newWorld(t, harness)
		parent := w.agent(harness, "shop")
		parent.Prompt("Delegate")
		child := parent.Delegate("Survey", "List the callers")
		child.Finish("There are two.")
		parent.Kill()
		found, err := w.later(24*time.Hour).Locate(t.Context(), monitor.Key{Harness: harness, ID: child.ID})
		if err != nil || found.Parent != parent.ID || found.Project != "shop" || found.Reply != "There are two." || found.State.Live() {
			t.Errorf("%s: %+v, %v", harness, found, err)
		}
	}
}

func TestHistoryFollowsEveryHarness(t *testing.T) {
	conform(t, func(w *world, harness monitor.Harness) {
		past, a := historyOf(w.T, harnesses.Monitor(w.options)), w.start(harness, "shop")
		for _, step := range []func(){
			func() { a.prompt("Fix the cart") }, func() { a.call("ls") }, func() { a.result("main.go") }, func() { a.finish("Fixed.") },
			func() { a.prompt("And the tax") }, func() { a.finish("Fixed too.") },
		} {
			step()
			checkHistory(w.T, past)
		}
		if results, err := past.Search(w.Context(), "FIX", 10); err != nil || len(results.Hits) < 3 || results.Hits[0].Project != "shop" {
			w.Errorf("got %+v, %v", results, err)
		}
	})
}
