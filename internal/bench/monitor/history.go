package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentik/internal/bench"
	"agentik/internal/demo"
	"agentik/internal/swaytest"
)

var toolOutput = strings.Repeat("\tif err := save(\"cart\", total); err != nil {\n", 120)

// grow adds tool calls until the agent's journal has a size, and leaves its turn open.
func grow(t swaytest.T, agent *demo.Agent, size int64) {
	for {
		for range 4 {
			agent.Run("Reading the cart", "cat cart.go", toolOutput)
		}
		info, err := os.Stat(agent.Journal)
		if bench.Check(t, err); info.Size() >= size {
			return
		}
	}
}

// writeHistory fills home with old journals of three harnesses, in folders as many as months of use leave.
func writeHistory(t swaytest.T, home string) {
	scratch := demo.NewStage(filepath.Join(home, "template"))
	defer scratch.Close()
	var templates [][]byte
	for _, harness := range demo.Harnesses {
		agent, err := scratch.Start(demo.Role{Harness: harness, Project: "old"})
		bench.Check(t, err)
		agent.Prompt("An old prompt")
		grow(t, agent, historyBytes/historyJournals)
		content, err := os.ReadFile(agent.Journal)
		bench.Check(t, err)
		templates = append(templates, content[:historyBytes/historyJournals])
	}
	for i := range historyJournals {
		written := time.Now().AddDate(0, 0, -1-i%365)
		path := filepath.Join(home, []string{
			fmt.Sprintf(".claude/projects/-src-%d/%d.jsonl", i%100, i),
			fmt.Sprintf(".omp/agent/sessions/-src-%d/old_%d.jsonl", i%100, i),
			fmt.Sprintf(".codex/sessions/%s/rollout-%d.jsonl", written.Format("2006/01/02"), i),
		}[i%len(templates)])
		bench.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		bench.Check(t, os.WriteFile(path, templates[i%len(templates)], 0o600))
		bench.Check(t, os.Chtimes(path, written, written))
	}
}
