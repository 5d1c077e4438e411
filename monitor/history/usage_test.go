package history_test

import (
	"bytes"
	"database/sql"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	_ "time/tzdata"

	"agentik/internal/historygen"
	"agentik/internal/settings"
	"agentik/monitor/history"
)

func (h *home) wantTruth(truth map[string]historygen.Session) {
	h.Helper()
	report := h.usage(bySession)
	if len(report.Rows) != len(truth) || len(report.Warnings) > 0 {
		h.Fatalf("%d rows and %v, want %d", len(report.Rows), report.Warnings, len(truth))
	}
	for _, row := range report.Rows {
		if want := truth[row.Key]; row.Tokens != want.Tokens || row.Requests != want.Requests || row.Harness != want.Harness {
			h.Fatalf("got %+v, want %+v", row, want)
		}
	}
}

// Journals arrive in any order and in pieces cut anywhere, with a report now and then, and are deleted in the end.
func TestEveryCallCountsOnceHoweverTheJournalsArrive(t *testing.T) {
	for seed := range uint64(4) {
		h, whole, random := newHome(t), t.TempDir(), rand.New(rand.NewPCG(seed, 1))
		truth, err := historygen.Write(whole, historygen.Plan{Sessions: 60, Bytes: 4 << 20, Seed: seed})
		h.must(err)
		left := map[string][]byte{}
		var names []string
		h.must(filepath.WalkDir(whole, func(path string, entry os.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				left[path[len(whole):]], names = h.read(path), append(names, path[len(whole):])
			}
			return err
		}))
		const rounds = 5
		for round := 1; round <= rounds; round++ {
			for _, name := range names {
				cut := len(left[name])
				if round < rounds {
					cut = random.IntN(cut+1) * random.IntN(2)
				}
				if cut > 0 {
					h.add(name, string(left[name][:cut]))
					left[name] = left[name][cut:]
				}
			}
			h.usage(bySession)
		}
		h.wantTruth(truth)
		for _, harness := range []string{".claude", ".codex", ".omp"} {
			h.must(os.RemoveAll(filepath.Join(h.dir, harness)))
		}
		h.wantTruth(truth)
		if bytes.Contains(h.read(h.UsageStore), []byte("rounding")) || bytes.Contains(h.read(h.UsageStore), []byte("Chore")) {
			t.Fatal("the store holds conversation text")
		}
	}
}

func TestRunsAtOnceAgree(t *testing.T) {
	h := newHome(t)
	truth, err := historygen.Write(h.dir, historygen.Plan{Sessions: 30, Bytes: 2 << 20})
	h.must(err)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if report, err := h.Usage(t.Context(), bySession); err != nil || len(report.Rows) != len(truth) {
				t.Errorf("%d rows, %v", len(report.Rows), err)
			}
		})
	}
	runs.Wait()
	h.wantTruth(truth)
}

func TestALongJournalIsCountedAcrossBatchesAndRewrites(t *testing.T) {
	h := newHome(t)
	var rows strings.Builder
	for i := range 1300 {
		id := time.Duration(i).String()
		rows.WriteString(reply("shop", id, noon, 1, "") + reply("shop", id, noon, 2, ""))
	}
	path := h.add(transcript("a"), rows.String())
	h.wantOutput(bySession, "map[a:2600]")
	size := len(h.read(h.UsageStore))
	for i := range 5 {
		h.must(os.WriteFile(path, []byte(strings.Repeat("\n", i+1)+rows.String()), 0o600))
		h.wantOutput(bySession, "map[a:2600]")
	}
	if grown := len(h.read(h.UsageStore)); grown > size+8192 {
		t.Errorf("rewrites grew the store from %d to %d bytes", size, grown)
	}
	h.must(os.WriteFile(path, []byte(reply("shop", "new", noon, 7, "")), 0o600))
	h.wantOutput(bySession, "map[a:2607]")
	h.must(os.Rename(path, filepath.Join(h.dir, ".claude/projects/a.jsonl")))
	h.wantOutput(bySession, "map[a:2607]")
}

func TestACallBelongsToTheFileThatExistedWhenItWasMade(t *testing.T) {
	h := newHome(t)
	stamp := func(after time.Duration) string { return time.Now().Add(after).Format(time.RFC3339Nano) }
	h.add(transcript("parent"), "\n")
	shared := reply("shop", "1", stamp(-950*time.Millisecond), 5, "")
	time.Sleep(100 * time.Millisecond) // the file system's clock cannot be faked
	h.add(transcript("fork"), shared+reply("shop", "2", stamp(time.Minute), 70, ""))
	h.add(transcript("parent"), shared+reply("shop", "3", stamp(time.Hour), 900, ""))
	if !history.KnowsCreation(filepath.Join(h.dir, transcript("fork"))) {
		t.Skip("this file system does not record when a file was made")
	}
	h.wantOutput(bySession, "map[fork:70 parent:905]")
}

func TestShortIDsOfDifferentSessionsAreDifferentCalls(t *testing.T) {
	h := newHome(t)
	for id, at := range map[string]string{"a": noon, "b": "2026-10-06T12:00:00Z"} {
		h.add(".omp/agent/sessions/p/t_"+id+".jsonl", "\uFEFF"+`{"type":"session","id":"`+id+`"}`+"\r\n\r\n"+
			`{"type":"message","id":"1f2e3d4c","timestamp":"`+at+`","message":{"role":"assistant","usage":{"output":4}}}`+"\r\n")
	}
	h.wantOutput(bySession, "map[a:4 b:4]")
}

func TestExcludedProjectsAreNotIndexedAndStoredOnesAreOnlyHidden(t *testing.T) {
	h := newHome(t)
	stored := h.add(transcript("a"), reply("secret", "1", noon, 1, "hush"))
	h.add(transcript("b"), reply("shop", "2", noon, 2, ""))
	h.wantOutput(bySession, "map[a:1 b:2]")
	h.must(os.Remove(stored))
	h.Monitor.SetExcluded([]string{"SECRET", "later"})
	h.add(transcript("c"), reply("later", "3", noon, 3, ""))
	h.add(".claude/projects/p/c/subagents/agent-d.jsonl", reply("worktree", "4", noon, 4, ""))
	h.wantOutput(history.Query{By: history.ByProject}, "map[shop:2]")
	if store := string(h.read(h.UsageStore)); strings.Contains(store, "later") || strings.Contains(store, "worktree") {
		t.Error("an excluded project was indexed")
	}
	h.Monitor.SetExcluded(nil)
	h.wantOutput(bySession, "map[a:1 b:2 c:7]")
}

func TestDaysAreLocalAndBeginAtTheChosenHour(t *testing.T) {
	h := newHome(t)
	zone, err := time.LoadLocation("America/New_York")
	h.must(err)
	// The clocks skip from 02:00 to 03:00 on 8 March.
	h.add(transcript("a"), reply("shop", "1", "2026-03-08T01:59:00-05:00", 1, "")+reply("shop", "2", "2026-03-08T03:00:00-04:00", 20, "")+
		reply("shop", "3", "2026-03-09T01:00:00-04:00", 300, ""))
	query := history.Query{By: history.ByDay, Calendar: history.Calendar{Zone: zone}}
	h.wantOutput(query, "map[2026-03-08:21 2026-03-09:300]")
	query.Calendar.FirstHour = 2
	h.wantOutput(query, "map[2026-03-07:1 2026-03-08:320]")
	query.Since = query.Calendar.Start(2026, time.March, 8)
	h.wantOutput(query, "map[2026-03-08:320]")
}

func TestNoPriceIsGuessed(t *testing.T) {
	h := newHome(t)
	h.add(transcript("a"), reply("shop", "1", noon, 1e6, ""))
	for prices, want := range map[string]string{
		"":                                    "",
		"opus = { output = 75 }":              "",
		"opus-2 = { input = 1, output = 75 }": "",
		"OPUS = { input = 1e5, output = 75 }": "$76.00",
		"opus = { input = 0, output = 0 }":    "$0.00",
	} {
		config, err := settings.Parse([]byte("[usage.prices]\n" + prices))
		h.must(err)
		if got := h.usage(history.Query{By: history.ByModel, Prices: config.Usage.Prices}).Rows[0].Cost(); got != want {
			t.Errorf("with %q the cost is %q, want %q", prices, got, want)
		}
	}
}

func TestTheOverviewCountsAgentsAtWorkTogetherOnce(t *testing.T) {
	h := newHome(t)
	h.add(transcript("a"), reply("shop", "1", noon, 1, "")+reply("shop", "2", "2026-10-05T12:04:00Z", 1, "")+
		reply("shop", "3", "2026-10-05T13:00:00Z", 1, "")+reply("shop", "4", "2026-09-28T23:59:00Z", 1, ""))
	h.add(transcript("b"), reply("other/shop", "5", "2026-10-05T12:02:00Z", 1, ""))
	overview, err := h.Overview(t.Context(), time.Date(2026, 10, 5, 20, 0, 0, 0, time.UTC), utc, nil)
	h.must(err)
	today, week, month := overview.Periods[0], overview.Periods[1], overview.Periods[2]
	if today.Active != 6*time.Minute || len(today.Bars) != 24 || today.Bars[12].Harnesses[0].Requests != 3 ||
		today.Projects[1].Key != "/src/other/shop" {
		t.Errorf("today: %+v", today)
	}
	if week.Requests != 4 || len(week.Bars) != 7 || month.Requests != 5 {
		t.Errorf("%d requests in the week and %d in the month", week.Requests, month.Requests)
	}
}

func TestADamagedStoreIsSetAsideWhole(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"not a database": func([]byte) []byte { return bytes.Repeat([]byte("garbage "), 900) },
		"cut short":      func(store []byte) []byte { return store[:len(store)/2] },
		"one wrong byte": func(store []byte) []byte { return bytes.Replace(store, []byte("Opus"), []byte("Opux"), 1) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.add(transcript("a"), reply("shop", "1", noon, 1, ""))
			h.usage(bySession)
			damaged := damage(h.read(h.UsageStore))
			h.must(os.WriteFile(h.UsageStore, damaged, 0o600))
			h.wantOutput(history.Query{By: history.ByModel}, "map[Opus:1]")
			aside, _ := filepath.Glob(h.UsageStore + ".damaged-*")
			warnings := h.usage(bySession).Warnings
			if len(aside) != 1 || !bytes.Equal(h.read(aside[0]), damaged) || len(warnings) != 1 || !strings.Contains(warnings[0].Message, aside[0]) {
				t.Fatalf("set aside: %v; warnings: %v", aside, warnings)
			}
		})
	}
}

func TestAStoreOfALaterReleaseIsLeftAlone(t *testing.T) {
	h := newHome(t)
	h.usage(bySession)
	db, err := sql.Open("sqlite", h.UsageStore)
	h.must(err)
	_, err = db.Exec("PRAGMA user_version = 99")
	h.must(err)
	h.must(db.Close())
	before := h.read(h.UsageStore)
	_, err = h.Usage(t.Context(), bySession)
	if err == nil || !strings.Contains(err.Error(), "later release") || !bytes.Equal(before, h.read(h.UsageStore)) {
		t.Fatalf("got %v", err)
	}
}

// The file was written by the first release, and must never be written anew.
func TestAStoreOfVersion1Opens(t *testing.T) {
	h := newHome(t)
	h.add("state/usage.db", string(h.read("testdata/usage-1.db")))
	h.wantOutput(bySession, "map[a:12]")
	h.add(transcript("copy"), reply("shop", "1", noon, 5, "")+reply("shop", "3", "2026-10-06T12:00:00Z", 100, ""))
	h.wantOutput(bySession, "map[a:12 copy:100]")
}
