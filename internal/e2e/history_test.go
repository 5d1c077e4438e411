package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentik/internal/historygen"
	"agentik/monitor"
	"agentik/monitor/history/report"
)

func TestTotalsSurviveKillsAndAFullDisk(t *testing.T) {
	d := NewTerminal(t, bin)
	home := d.Stage.Home
	wantTruth := func(truth map[string]historygen.Session) {
		t.Helper()
		var usage report.Usage
		d.Check(json.Unmarshal([]byte(d.Do("usage", "--by", "session", "--json")), &usage))
		for _, row := range usage.Rows {
			if row.Tokens != truth[row.Key].Tokens {
				t.Fatalf("got %+v, want %+v", row, truth[row.Key])
			}
		}
		if len(usage.Rows) != len(truth) || len(usage.Warnings) > 0 {
			t.Fatalf("%d rows of %d, and %v", len(usage.Rows), len(truth), usage.Warnings)
		}
	}
	truth, err := historygen.Write(home, historygen.Plan{Sessions: 20, Bytes: 1 << 20, Seed: 1})
	d.Check(err)
	wantTruth(truth)
	d.Check(os.RemoveAll(filepath.Join(home, ".claude")))
	more, err := historygen.Write(home, historygen.Plan{Sessions: 600, Bytes: 40 << 20, Seed: 2})
	d.Check(err)
	maps.Copy(truth, more)

	cramped := d.Program("sh", "-c", `trap '' XFSZ; ulimit -f 128; exec "$0" usage`, filepath.Join(bin, "agentik"))
	if said, err := cramped.CombinedOutput(); err == nil || !strings.Contains(string(said), "the usage store") {
		t.Fatalf("with no room: %v, %s", err, said)
	}
	for delay := 10 * time.Millisecond; delay < 150*time.Millisecond; delay += 15 * time.Millisecond {
		run := d.Agentik("usage")
		d.Check(run.Start())
		killer := time.AfterFunc(delay, func() { _ = run.Process.Kill() })
		_ = run.Wait() // it may have been killed or not
		killer.Stop()
	}
	wantTruth(truth)
}

func TestTheStatusLineIsPassedOnAndOnlyItsQuotasAreKept(t *testing.T) {
	d := NewTerminal(t, bin)
	d.Configure("[harness.omp]\nenabled = false\n")
	const input = `{"session_id":"private","rate_limits":{"seven_day":{"used_percentage":42,"resets_at":4000000000}}}`
	for _, text := range []string{input, "not JSON"} {
		wrapped := d.Agentik("statusline", "--", "printf '> '; cat")
		wrapped.Stdin = strings.NewReader(text)
		if shown, err := wrapped.Output(); err != nil || string(shown) != "> "+text {
			t.Fatalf("got %q, %v", shown, err)
		}
	}
	if table := d.Do("quotas"); !strings.Contains(table, "7 days") || !strings.Contains(table, "58% left") {
		t.Error(table)
	}
	if document := d.Do("quotas", "--json"); strings.Contains(document, "private") {
		t.Error(document)
	}
}

func TestThePanelChartsUsageAndOpensASearchHit(t *testing.T) {
	d := NewDesk(t, bin)
	_, err := d.Stage.Past(time.Now().Add(-time.Hour))
	d.Check(err)
	d.Agent(monitor.Claude, "shop").Prompt("请检查 nightly backup 的配置文件, そして結果を教えて 🎉")
	d.Agent(monitor.OMP, "blog").Finish("Done.")
	app := d.Start()
	d.Do("panel-open", "usage")
	d.Wait("the chart", func() bool { return d.Find(BelowPill, Dark.Identities[1]).Dx() > 200 })
	d.Key("s")
	d.Wait("the search page", func() bool { return d.Find(BelowPill, Dark.Panel).Dy() < 300 })
	d.Type("NIGHTLY backup")
	d.Wait("the hits", func() bool { return d.Find(BelowPill, Dark.Card).Dy() > 400 })
	d.Key("Down", "Down", "Return")
	d.WaitFor("the old session's outcome", BelowPill, Dark.Completed)
	if strings.Contains(app.Said(), "agentik:") {
		t.Fatal(app.Said())
	}
}
