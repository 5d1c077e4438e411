package harnesses_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"agentik/monitor"
	"agentik/monitor/claude"
	"agentik/monitor/codex"
	"agentik/monitor/dsh"
	"agentik/monitor/gemini"
	"agentik/monitor/journal"
	"agentik/monitor/omp"
	"agentik/monitor/workbuddy"
)

var formats = map[monitor.Harness]monitor.Format{
	monitor.Claude: claude.Format, monitor.Codex: codex.Format, monitor.OMP: omp.Format, monitor.Pi: omp.Format,
	monitor.Gemini: gemini.Format, monitor.DSH: dsh.Format, monitor.WorkBuddy: workbuddy.Format, monitor.Agentik: omp.Format,
}

// sample returns a journal with two turns, the second still open.
func sample(t *testing.T, harness monitor.Harness) []byte {
	a := newWorld(t, harness).start(harness, "shop")
	a.prompt("Héllo")
	a.call("ls")
	a.result("main.go")
	a.finish("One file.")
	a.prompt("Again")
	a.call("make")
	content, err := os.ReadFile(a.journal)
	must(t, err)
	return content
}

// digestOf reads content as if it had been written up to each cut in turn.
func digestOf(t testing.TB, format monitor.Format, path string, content []byte, cuts []int, want monitor.Kind) monitor.Session {
	var digest monitor.Digest
	var tail journal.Tail
	parser, out := format.NewParser(), &monitor.Emitter{Want: want, Handle: digest.Apply}
	for _, cut := range append(cuts, len(content)) {
		must(t, os.WriteFile(path, content[:cut], 0o600))
		file, err := journal.Open(path)
		must(t, err)
		must(t, tail.Read(file, format.Framing, math.MaxInt64, func(_ int64, record string) { monitor.Feed(parser, record, out) }))
		file.Close()
	}
	return digest.Live(monitor.Owner{})
}

func TestAnySplitGivesTheSameSession(t *testing.T) {
	for harness, format := range formats {
		content, path := sample(t, harness), filepath.Join(t.TempDir(), "journal")
		whole := digestOf(t, format, path, content, nil, monitor.AllKinds)
		if whole.Prompt != "Again" || len(whole.Tools) != 2 {
			t.Fatalf("%s: %+v", harness, whole)
		}
		rapid.Check(t, func(r *rapid.T) {
			cuts := rapid.SliceOfN(rapid.IntRange(0, len(content)), 1, 6).Draw(r, "cuts")
			slices.Sort(cuts)
			if diff := cmp.Diff(whole, digestOf(t, format, path, content, cuts, monitor.AllKinds)); diff != "" {
				r.Fatalf("%s: %s", harness, diff)
			}
		})
		if only := digestOf(t, format, path, content, nil, monitor.KindUsage); only.Tokens != whole.Tokens || only.Prompt != "" {
			t.Errorf("%s: wanting only usage gives %+v", harness, only)
		}
	}
}

func FuzzParsers(f *testing.F) {
	for _, seed := range []string{
		`{"type":"assistant","cwd":"/a/../b","message":{"usage":{"input_tokens":-1},"content":[{"type":"tool_use","name":"AskUserQuestion","input":{"questions":7}}]}}`,
		`{"type":"message","timestamp":1e300,"message":{"role":"toolResult","toolName":"todo","details":{"phases":[{"tasks":[1]}],"jobs":{}}}}`,
		`{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","input":"await tools.x({"}}`,
		`{"type":"gemini","toolCalls":[{"status":"success","name":"write_todos","args":null}]}`,
		`{"sessionId":"s","messages":[{"type":"user","content":"x"},7]}`,
		`{"type":"message","role":"user","content":"<system-reminder"}`,
		"\x28\xb5\x2f\xfd\x00\x58\x19\x00\x00{}\n",
	} {
		f.Add([]byte(seed + "\n"))
	}
	all := []monitor.Format{claude.Format, codex.Format, omp.Format, gemini.Format, gemini.OldFormat, dsh.Format, dsh.PlainFormat, workbuddy.Format}
	f.Fuzz(func(t *testing.T, content []byte) {
		path := filepath.Join(t.TempDir(), "journal")
		for _, format := range all {
			s := digestOf(t, format, path, content, nil, monitor.AllKinds)
			s.Journal = path
			if _, err := json.Marshal(s); err != nil || s.Tokens.Total() < 0 || s.Cwd != "" && !filepath.IsAbs(s.Cwd) {
				t.Errorf("session %+v: %v", s, err)
			}
			_, err := format.Transcript(t.Context(), s, monitor.PageRequest{})
			must(t, err)
		}
	})
}
