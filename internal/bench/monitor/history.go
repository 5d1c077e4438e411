package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentik/internal/demo"
)

var toolOutput = strings.Repeat("\tif err := save(\"cart\", total); err != nil {\n", 120)

// grow adds tool calls until the agent's journal has a size, and leaves its turn open.
func grow(agent *demo.Agent, size int64) error {
	for {
		for range 4 {
			agent.Run("Reading the cart", "cat cart.go", toolOutput)
		}
		info, err := os.Stat(agent.Journal)
		if err != nil || info.Size() >= size {
			return err
		}
	}
}

// writeHistory fills home with old journals of three harnesses, in folders as many as months of use leave.
func writeHistory(home string) error {
	scratch := demo.NewStage(filepath.Join(home, "template"))
	defer scratch.Close()
	var templates [][]byte
	for _, harness := range demo.Harnesses {
		agent, err := scratch.Start(demo.Role{Harness: harness, Project: "old"})
		if err != nil {
			return err
		}
		agent.Prompt("An old prompt")
		if err := grow(agent, historyBytes/historyJournals); err != nil {
			return err
		}
		content, err := os.ReadFile(agent.Journal)
		if err != nil {
			return err
		}
		templates = append(templates, content[:historyBytes/historyJournals])
	}
	for i := range historyJournals {
		written := time.Now().AddDate(0, 0, -1-i%365)
		path := filepath.Join(home, []string{
			fmt.Sprintf(".claude/projects/-src-%d/%d.jsonl", i%100, i),
			fmt.Sprintf(".omp/agent/sessions/-src-%d/old_%d.jsonl", i%100, i),
			fmt.Sprintf(".codex/sessions/%s/rollout-%d.jsonl", written.Format("2006/01/02"), i),
		}[i%len(templates)])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, templates[i%len(templates)], 0o600); err != nil {
			return err
		}
		if err := os.Chtimes(path, written, written); err != nil {
			return err
		}
	}
	return nil
}
