// History times usage and search on generated histories, beside tokscale, wc and grep, and checks every session's totals.
//
// tokscale is looked for in TOKSCALE and then in PATH. With -home it measures a history made elsewhere, whose
// truth.json lists {"sessions": [{"id", "usage": {"input", "output", "cache_read", "cache_write", "requests"}}]}.
package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"

	"agentik/internal/bench"
	"agentik/internal/historygen"
	"agentik/internal/swaytest"
	"agentik/monitor"
	"agentik/monitor/history/report"
)

func main() {
	seed := flag.Uint64("seed", rand.Uint64N(1e6), "of the generated histories")
	home := flag.String("home", "", "measure this history in place of the generated ones")
	write := flag.String("write", "", "only write the usual history into this `folder`")
	flag.Parse()
	usual := historygen.Plan{Sessions: 2000, Bytes: 1 << 30, Seed: *seed}
	if *write != "" {
		if _, err := historygen.Write(*write, usual); err != nil {
			fmt.Fprintln(os.Stderr, "bench:", err)
			os.Exit(1)
		}
		return
	}
	bench.Main(func(t swaytest.T, bin string) {
		if *home != "" {
			bench.Heading("History in " + *home)
			newRig(t, bin, *home).compare(readTruth(t, *home))
			return
		}
		for _, plan := range []historygen.Plan{usual, {Sessions: 20_000, Bytes: 1 << 30, Seed: *seed + 1}} {
			bench.Heading(fmt.Sprintf("History: %d sessions, seed %d", plan.Sessions, plan.Seed))
			r := newRig(t, bin, bench.Scratch(t))
			truth, err := historygen.Write(r.home, plan)
			bench.Check(t, err)
			r.compare(truth)
			bench.Check(t, os.RemoveAll(r.home))
		}
		bench.Heading("History: one journal of 2 GiB with a line of 64 MiB")
		newRig(t, bin, bench.Scratch(t)).hugeJournal()
	})
}

func (r rig) compare(truth map[string]historygen.Session) {
	journals := func(command string) func() *exec.Cmd {
		return func() *exec.Cmd {
			return r.command("sh", "-c", `find "$HOME" -name '*.jsonl' -exec `+command+` {} + || true`)
		}
	}
	usage := r.agentik("usage", "--by", "session", "--json")
	lines := r.measure(nil, journals("wc -l"))
	cold, warm := r.measure(r.forget, usage), r.measure(nil, usage)
	r.checkTotals(cold.printed, truth)
	r.checkTotals(warm.printed, truth)
	bench.Figure("sessions whose totals are exact, which is all", float64(len(truth)), "")
	bench.Figure("wc -l", lines.wall, "ms")
	bench.Figure("usage with no index, CPU", cold.cpu, "ms")
	bench.Figure("usage with an index, CPU", warm.cpu, "ms")
	if program, err := exec.LookPath(cmp.Or(os.Getenv("TOKSCALE"), "tokscale")); err != nil {
		fmt.Println("  tokscale is not installed, so there are no ratios to it")
		bench.Figure("usage with no index", cold.wall, "ms")
		bench.Figure("usage with an index", warm.wall, "ms")
		bench.Figure("usage with no index, peak memory", cold.peak, "MiB")
	} else {
		peer := func() *exec.Cmd {
			return r.command(program, "--json", "--no-spinner", "-c", "claude,codex,omp", "--group-by", "client,session,model")
		}
		peerCold, peerWarm := r.measure(r.forget, peer), r.measure(nil, peer)
		bench.Ratio("usage with no index", cold.wall, "ms", "tokscale", peerCold.wall, 1.0/3)
		bench.Ratio("usage with an index", warm.wall, "ms", "tokscale", peerWarm.wall, 1.0/10)
		bench.Ratio("usage with no index, peak memory", cold.peak, "MiB", "tokscale", peerCold.peak, 1.0/3)
	}
	const absent = "no such phrase"
	grep := r.measure(nil, journals("grep -cF '"+absent+"'"))
	bench.Figure("the first search, which builds its index", r.measure(r.forget, r.agentik("search", absent)).wall, "ms")
	bench.Ratio("search for an absent phrase", r.measure(nil, r.agentik("search", absent)).wall, "ms", "grep -F", grep.wall, 1.0/4)
	bench.Ratio("search for a common word", r.measure(nil, r.agentik("search", "the")).wall, "ms", "grep -F", grep.wall, 1.0/4)
}

func (r rig) checkTotals(printed []byte, truth map[string]historygen.Session) {
	var usage report.Usage
	bench.Check(r.t, json.Unmarshal(printed, &usage))
	if len(usage.Rows) != len(truth) {
		r.t.Fatalf("%d sessions were counted, and there are %d", len(usage.Rows), len(truth))
	}
	for _, row := range usage.Rows {
		if want := truth[row.Key]; row.Tokens != want.Tokens || row.Requests != want.Requests {
			r.t.Fatalf("counted %+v, and the truth is %+v", row, want)
		}
	}
}

func readTruth(t swaytest.T, home string) map[string]historygen.Session {
	var listed struct {
		Sessions []struct {
			ID    string
			Usage struct {
				monitor.Tokens
				Requests int64
			}
		}
	}
	text, err := os.ReadFile(filepath.Join(home, "truth.json"))
	bench.Check(t, err)
	bench.Check(t, json.Unmarshal(text, &listed))
	truth := map[string]historygen.Session{}
	for _, session := range listed.Sessions {
		truth[session.ID] = historygen.Session{Tokens: session.Usage.Tokens, Requests: session.Usage.Requests}
	}
	return truth
}
