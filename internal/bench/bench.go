// Package bench is what the programs behind `make bench` share: measuring a process, and printing
// a figure beside its goal. A miss is printed, never hidden, and fails nothing.
package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentik/internal/e2e"
	"agentik/internal/swaytest"
)

// Frame is one frame at 60 Hz.
const Frame = time.Second / 60

// Main runs a benchmark with Agentik's programs, and any further ones, freshly built in bin.
func Main(job func(t swaytest.T, bin string), programs ...string) {
	err := swaytest.Main(func(t swaytest.T) {
		bin := Scratch(t)
		Check(t, os.Chmod(bin, 0o755))
		Check(t, e2e.Build(bin, append(programs, "agentik/cmd/...")...))
		job(t, bin)
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// Check ends the benchmark on an error.
func Check(t swaytest.T, err error) {
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Scratch is a folder that lasts as long as the benchmark.
func Scratch(t swaytest.T) string {
	dir, err := os.MkdirTemp("", "bench")
	Check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// Heading starts a group of figures.
func Heading(title string) { fmt.Printf("\n%s\n", title) }

// Figure prints a figure that has no goal.
func Figure(what string, value float64, unit string) {
	fmt.Printf("  %-52s %9.2f %s\n", what, value, unit)
}

// Ratio prints a figure, what it is measured against, and whether their ratio is at most the goal.
func Ratio(what string, ours float64, unit, peer string, theirs, goal float64) {
	verdict := "met"
	if ours/theirs > goal {
		verdict = "MISSED"
	}
	fmt.Printf("  %-52s %9.2f %-5s %.3f of %s (%.2f); goal %.3g: %s\n", what, ours, unit, ours/theirs, peer, theirs, goal, verdict)
}

// Milliseconds converts for printing.
func Milliseconds(length time.Duration) float64 { return float64(length) / float64(time.Millisecond) }

// Percentile is the sample, in milliseconds, that a fraction of them do not exceed.
func Percentile(samples []time.Duration, fraction float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return Milliseconds(sorted[min(len(sorted)-1, int(fraction*float64(len(sorted))))])
}

// CPU is the time that all of a process's threads have run.
func CPU(pid int) (total time.Duration) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, file := range files {
		text, _ := os.ReadFile(file) // a thread may have ended
		first, _, _ := strings.Cut(string(text), " ")
		nanoseconds, _ := strconv.ParseInt(first, 10, 64)
		total += time.Duration(nanoseconds)
	}
	return total
}

// Resident is a process's resident memory in MiB.
func Resident(pid int) float64 { return Counter(pid, "smaps_rollup", "Rss") / 1024 }

// Counter reads a "name: number" line from one of a process's files.
func Counter(pid int, file, name string) (value float64) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	_, rest, _ := strings.Cut("\n"+string(text), "\n"+name+":")
	_, _ = fmt.Sscan(rest, &value) // zero if the process has gone
	return value
}

// Watches counts the files and folders that a process watches.
func Watches(pid int) (count int) {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", pid))
	for _, descriptor := range descriptors {
		text, _ := os.ReadFile(descriptor) // it may have been closed
		count += strings.Count(string(text), "inotify wd:")
	}
	return count
}
