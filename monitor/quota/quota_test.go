package quota

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentik/internal/loginenv"
	"agentik/monitor"
	"agentik/monitor/harnesses"
)

func newReader(t *testing.T) (reader Reader, home string) {
	home = t.TempDir()
	return Reader{Monitor: harnesses.Monitor(monitor.Options{Home: home}), Dir: filepath.Join(home, "state"), Now: time.Now()}, home
}

func write(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func want(t *testing.T, r Reader, summary string) Report {
	t.Helper()
	report := r.Read(t.Context())
	var lines []string
	for _, q := range report.Quotas {
		lines = append(lines, q.Holder()+", "+q.Limit+": "+q.Left(r.Now))
	}
	if got := strings.Join(lines, "; "); got != summary {
		t.Fatalf("got %q, want %q", got, summary)
	}
	return report
}

const ompReport = `{"generatedAt":1790000000000,"accountsWithoutUsage":[{"email":"hidden@example.test"}],"reports":[
	{"provider":"anthropic","metadata":{"email":"Hidden.One@example.test","accountId":"hidden42","orgName":"Hidden Works","planType":"max"},
	 "notes":["Shared with HIDDEN WORKS (hidden42), ask other-hidden@example.test or org-hidden9"],"limits":[
		{"label":"Claude 5 Hour","scope":{"projectId":"hidden-project"},"window":{"label":"5 Hour"},"amount":{"unit":"percent","used":35}},
		{"label":"Pool of hidden-project","amount":{"unit":"requests","used":279,"limit":300}}]},
	{"provider":"anthropic","limits":[{"label":"Extra","amount":{}},{"label":"Over","amount":{"usedFraction":1.2}}]}]}`

const ompSummary = "anthropic #1 · max, Claude 5 Hour: 65% left; anthropic #1 · max, Pool of …: 21 requests left; " +
	"anthropic #2, Extra: not reported; anthropic #2, Over: 0% left"

func TestOMPIsRunOnceAndNoIdentityIsKept(t *testing.T) {
	r, home := newReader(t)
	r.OMP = OMP{Program: "omp", Env: func() loginenv.Env { return loginenv.Env{"PATH=" + home + ":" + os.Getenv("PATH")} }}
	write(t, home+"/omp", "#!/bin/sh\ncat <<'END'\n"+ompReport+"\nEND\n")
	first := want(t, r, ompSummary)
	write(t, home+"/omp", "#!/bin/sh\necho hidden@example.test >&2; exit 3\n")
	if cached := want(t, r, ompSummary); len(cached.Warnings) > 0 {
		t.Fatalf("it was run again: %v", cached.Warnings)
	}
	r.Now = r.Now.Add(ompFresh + time.Minute)
	failed := want(t, r, ompSummary)
	if len(failed.Warnings) != 1 || !failed.Quotas[0].Observed.Equal(time.UnixMilli(1790000000000)) {
		t.Errorf("after a failure: %+v", failed)
	}
	cache, err := os.ReadFile(cacheFile(r.Dir, monitor.OMP))
	if all := fmt.Sprint(first, failed, string(cache)); err != nil || strings.Contains(strings.ToLower(all), "hidden") {
		t.Errorf("%v: %s", err, all)
	}
}

func TestAFileStandsInForOMP(t *testing.T) {
	r, home := newReader(t)
	r.OMP.File = home + "/usage.json"
	write(t, r.OMP.File, "\uFEFF"+strings.ReplaceAll(ompReport, "\n", "\r\n")+"\r\n\r\n")
	want(t, r, ompSummary)
	write(t, r.OMP.File, ompReport[:90])
	if warnings := want(t, r, "").Warnings; len(warnings) != 1 || !strings.Contains(warnings[0].Message, "usage.json is not JSON") {
		t.Errorf("got %v", warnings)
	}
}

func TestAnIdleClaudeSessionDoesNotBringOldFiguresBack(t *testing.T) {
	r, _ := newReader(t)
	note := func(used int, resets time.Duration) {
		input := fmt.Sprintf(`{"rate_limits":{"five_hour":{"used_percentage":%d,"resets_at":%d}}}`, used, r.Now.Add(resets).Unix())
		if err := NoteStatusLine(r.Dir, []byte(input), r.Now); err != nil {
			t.Fatal(err)
		}
	}
	note(42, time.Hour)
	note(10, time.Hour)
	note(99, -time.Hour)
	want(t, r, "Claude Code, 5 hours: 58% left")
	r.Now = r.Now.Add(2 * time.Hour)
	want(t, r, "Claude Code, 5 hours: reset since")
	note(1, 5*time.Hour)
	want(t, r, "Claude Code, 5 hours: 99% left")
}

func TestCodexLimitsComeFromTheLatestRequest(t *testing.T) {
	r, home := newReader(t)
	counter := func(hour int, limits string) string {
		return fmt.Sprintf(`{"timestamp":"2026-10-05T%02d:00:00Z","type":"event_msg","payload":{"type":"token_count","rate_limits":%s}}`+"\n",
			hour, limits)
	}
	write(t, home+"/.codex/sessions/rollout-a.jsonl",
		counter(9, `{"plan_type":"plus","primary":{"used_percent":30,"window_minutes":300},"secondary":{"used_percent":5,"window_minutes":10080}}`)+
			counter(10, "null")+`{"type":"response_item","payload":{"image":"`+strings.Repeat("A", 1<<20)+`"}}`+"\n")
	write(t, home+"/.codex/sessions/rollout-b.jsonl", counter(8, `{"primary":{"used_percent":1,"window_minutes":300}}`)+
		counter(8, `{"limit_id":"spark","primary":{"used_percent":2,"window_minutes":60},"secondary":null}`))
	want(t, r, "Codex · plus, 5 hours: 70% left; Codex · plus, 7 days: 95% left; Codex, 1 hour · spark: 98% left")
}

func FuzzOMP(f *testing.F) {
	f.Add([]byte(ompReport))
	f.Fuzz(func(t *testing.T, text []byte) {
		quotas, _ := parseOMP(text, time.Unix(0, 0))
		for _, q := range quotas {
			if _, err := json.Marshal(q); err != nil || q.Remaining != nil && !(*q.Remaining >= 0 && *q.Remaining <= 1) {
				t.Fatalf("%+v: %v", q, err)
			}
		}
	})
}
