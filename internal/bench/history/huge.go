package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentik/internal/bench"
	"agentik/internal/historygen"
	"agentik/monitor"
)

// hugeJournal measures memory on one vast journal, and then the cost of one more line in it.
func (r rig) hugeJournal() {
	const size, longLine, memoryGoal = 2 << 30, 64 << 20, 100
	path := filepath.Join(r.home, ".claude/projects/huge/huge.jsonl")
	bench.Check(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.Create(path)
	bench.Check(r.t, err)
	defer file.Close()
	out, written := bufio.NewWriterSize(file, 1<<20), 0
	var truth historygen.Session
	call := func(kibibytes int) {
		truth.Requests++
		truth.Tokens = truth.Tokens.Plus(monitor.Tokens{Input: 3, Output: truth.Requests % 900})
		fmt.Fprintf(out, `{"type":"assistant","cwd":"/src/huge","timestamp":%q,`+
			`"message":{"id":"msg_%024d","model":"m","content":[{"type":"text","text":"`,
			historygen.Began.Add(time.Duration(truth.Requests)*time.Second).Format(time.RFC3339), truth.Requests)
		for range kibibytes {
			fmt.Fprint(out, kibibyte)
		}
		fmt.Fprintf(out, `"}],"usage":{"input_tokens":3,"output_tokens":%d}}}`+"\n", truth.Requests%900)
		written += kibibytes << 10
	}
	for call(longLine >> 10); written < size; {
		call(4)
	}
	bench.Check(r.t, out.Flush())
	usage := r.agentik("usage", "--by", "session", "--json")
	cold := r.once(usage())
	r.checkTotals(cold.printed, map[string]historygen.Session{"huge": truth})
	bench.Figure(fmt.Sprintf("usage of its %d calls, with no index", truth.Requests), cold.wall, "ms")
	bench.Ratio("peak memory", cold.peak, "MiB", "the limit", memoryGoal, 1)
	bench.Figure("usage with nothing new", r.measure(nil, usage).wall, "ms")
	grow := func() {
		call(1)
		bench.Check(r.t, out.Flush())
	}
	bench.Figure("usage after one more line", r.measure(grow, usage).wall, "ms")
	bench.Figure("storing one more line, with no report", r.measure(grow, r.agentik("usage", "--keep")).wall, "ms")
	r.checkTotals(r.once(usage()).printed, map[string]historygen.Session{"huge": truth})
}

var kibibyte = strings.Repeat("a long reply ...", 64)
