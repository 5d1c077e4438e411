// This benchmark times write-back to small and large notes, the cost of a large vault at rest, and the journal's start.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentik/chat/notes"
	"agentik/internal/bench"
	"agentik/internal/e2e"
	"agentik/internal/historygen"
	"agentik/internal/settings"
	"agentik/internal/swaytest"
	"agentik/monitor"
)

// settling is how long the pill's expansion and the release of its memory take.
const settling = 11 * time.Second

func main() {
	bench.Main(func(t swaytest.T, bin string) {
		bench.Heading("Notes")
		small, medium, large := writeBack(t, 10<<10), writeBack(t, 1<<20), writeBack(t, 10<<20)
		bench.Figure("write-back to a 10 KB note, with its syncs", small, "ms")
		bench.Ratio("write-back to a 10 MB note", large, "ms", "ten times a 1 MB one", 10*medium, 1.25)
		vaultAtRest(t, bin)
		journalStart(t, bin)
	}, "agentik/internal/scriptedagent")
}

func writeBack(t swaytest.T, size int) float64 {
	const filler = "## A day\n\n- TODO Something else\n\t- with a child\n\nSome prose, and `code`.\n\n"
	path := filepath.Join(bench.Scratch(t), "note.md")
	bench.Check(t, os.WriteFile(path, []byte("- Fix it\n"+strings.Repeat(filler, size/len(filler))), 0o600))
	keeper := notes.NewKeeper(bench.Scratch(t))
	session := monitor.Session{ID: "s", Harness: monitor.OMP, State: monitor.Waiting, LastActivity: time.Now()}
	start, err := keeper.Prepare(notes.Delegation{Note: path, Line: 1, Harness: session.Harness}, settings.Notes{})
	bench.Check(t, err)
	bench.Check(t, start.BeforePrompt(session.Key()))
	var times []time.Duration
	for turn := range 11 {
		session.Reply = fmt.Sprint("Reply ", turn)
		began := time.Now()
		bench.Check(t, keeper.Sync(monitor.Snapshot{Sessions: []monitor.Session{session}}, began))
		times = append(times, time.Since(began))
	}
	return bench.Percentile(times, 0.5)
}

func vaultAtRest(t swaytest.T, bin string) {
	d := e2e.NewDesk(t, bin)
	for i := range 50_000 {
		d.Write(fmt.Sprintf("vault/%d/%d.md", i%500, i), "- say hello\n")
	}
	d.Configure("reduce_motion = true\n[notes]\nfolder = '~/vault'\n[harness.scripted]\ncommand = ['" + bin + "/scriptedagent']\n")
	pid := d.Start().Process.Pid
	d.Do("delegate", "--wait", "--harness", "scripted", "vault/7/7.md:1")
	const rest = 5 * time.Second
	time.Sleep(settling)
	cpu, read := bench.CPU(pid), bench.Counter(pid, "io", "rchar")
	time.Sleep(rest)
	bench.Figure("a vault of 50,000 notes at rest: CPU", bench.Milliseconds(bench.CPU(pid)-cpu)/rest.Seconds(), "ms/s")
	bench.Figure("bytes read", bench.Counter(pid, "io", "rchar")-read, "")
	bench.Figure("folders watched, for all purposes", float64(bench.Watches(pid)), "")
}

// journalStart compares a start that fills in the day's journal with one that keeps none.
func journalStart(t swaytest.T, bin string) {
	d := e2e.NewDesk(t, bin)
	_, err := historygen.Write(d.Stage.Home, historygen.Plan{Sessions: 2000, Bytes: 1 << 30, Seed: rand.Uint64()})
	bench.Check(t, err)
	start := func(config string) (read, peak, resident float64) {
		d.Configure("reduce_motion = true\n" + config)
		pill := d.Start()
		defer pill.Kill()
		time.Sleep(settling)
		pid := pill.Process.Pid
		return bench.Counter(pid, "io", "rchar") / (1 << 20), bench.Counter(pid, "status", "VmHWM") / 1024, bench.Resident(pid)
	}
	_, usualPeak, usualResident := start("")
	read, peak, resident := start("[notes]\nfolder = '~'\n")
	bench.Figure("start with a journal, over 1 GiB of history: read", read, "MiB")
	bench.Ratio("its peak resident memory", peak, "MiB", "a start with no journal", usualPeak, 1.1)
	bench.Ratio("resident afterwards", resident, "MiB", "a start with no journal", usualResident, 1.1)
}
