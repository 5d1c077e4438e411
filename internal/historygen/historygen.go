// Package historygen writes a made-up history of Claude Code, Codex and Oh My Pi, and says what it truly cost.
// It has the traps of real journals: repeated rows, growing counts, running totals, forks, subagents, and tool
// output that quotes usage.
package historygen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentik/monitor"
)

// Plan says what to write. One plan always gives the same bytes.
type Plan struct {
	Sessions int
	Bytes    int // in all, roughly
	Seed     uint64
}

// Session is the truth about one top-level session, its subagents included.
type Session struct {
	Harness  monitor.Harness
	Journal  string
	Tokens   monitor.Tokens
	Requests int64
}

// Began is when the first session starts.
var Began = time.Date(2026, time.October, 1, 9, 0, 0, 0, time.UTC)

// dialect is one harness's way of writing a journal.
type dialect interface {
	begin(j *journal)
	prompt(j *journal, text string)
	// call writes one model call: a command and its output, or a reply if the command is empty.
	call(j *journal, cost monitor.Tokens, said, command, output string)
}

type generator struct {
	*rand.Rand
	home        string
	now         time.Time
	prose, code []string // escaped for JSON
	fault       error
}

type journal struct {
	*generator
	bytes.Buffer
	dialect
	truth          *Session
	id, cwd, path  string
	source, parent *journal // what it was forked from; whose subagent it is
	old            bool     // in the shape of earlier versions
	context        int64
	running        monitor.Tokens
}

// Write fills home, and returns the truth by session id.
func Write(home string, plan Plan) (map[string]Session, error) {
	g := &generator{Rand: rand.New(rand.NewPCG(plan.Seed, 0)), home: home, now: Began}
	g.makeText()
	weights, sum := make([]float64, plan.Sessions), 0.0
	for i := range weights {
		weights[i] = math.Exp(min(1.6*g.NormFloat64(), 6))
		sum += weights[i]
	}
	harnesses := []monitor.Harness{monitor.Claude, monitor.Codex, monitor.Claude, monitor.OMP, monitor.Claude, monitor.Codex}
	dialects := map[monitor.Harness]dialect{monitor.Claude: claude{}, monitor.Codex: codex{}, monitor.OMP: omp{}}
	truth, latest := map[string]Session{}, map[monitor.Harness]*journal{}
	for i, weight := range weights {
		harness := harnesses[i%len(harnesses)]
		j := &journal{
			generator: g, dialect: dialects[harness], truth: &Session{Harness: harness},
			cwd: fmt.Sprint("/home/dev/src/project", g.IntN(20)), old: i < plan.Sessions/2,
		}
		if source := latest[harness]; source != nil && source.Len() < 1<<20 && source.old == j.old && g.IntN(8) == 0 {
			j.source, j.cwd = source, source.cwd
		}
		g.now = g.now.Add(time.Duration(g.IntN(40)+1) * time.Minute)
		j.write(int(float64(plan.Bytes) * weight / sum))
		j.source, j.truth.Journal = nil, filepath.Join(home, j.path)
		truth[j.id], latest[harness] = *j.truth, j
	}
	return truth, g.fault
}

func (j *journal) write(size int) {
	j.id = fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", j.Uint32(), j.IntN(1<<16), j.IntN(1<<12), j.IntN(1<<12), j.Int64N(1<<48))
	j.begin(j)
	for size += j.Len(); ; {
		j.now = j.now.Add(20 * time.Second)
		j.prompt(j, j.text(j.prose, 25, " "))
		for rounds := j.IntN(14); rounds > 0 && j.Len() < size; rounds-- {
			j.call(j, j.spend(), j.text(j.prose, 12, " "), j.text(j.code, 1, ""), j.text(j.code, 60, `\n`))
		}
		if left := size - j.Len(); j.parent == nil && left > 20_000 && j.IntN(10) == 0 {
			child := &journal{generator: j.generator, dialect: j.dialect, truth: j.truth, cwd: j.cwd, parent: j, old: j.old}
			child.write(min(left/2, 150_000))
			size -= child.Len()
		}
		if j.call(j, j.spend(), j.text(j.prose, 100, " "), "", ""); j.Len() >= size {
			break
		}
	}
	path := filepath.Join(j.home, j.path)
	for _, err := range []error{os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, j.Bytes(), 0o600), os.Chtimes(path, j.now, j.now)} {
		if j.fault == nil {
			j.fault = err
		}
	}
}

func (j *journal) spend() monitor.Tokens {
	cost := monitor.Tokens{Input: 1 + j.Int64N(12), Output: 20 + j.Int64N(700), CacheRead: j.context, CacheWrite: j.Int64N(3000)}
	if j.truth.Harness == monitor.Codex {
		cost.Input, cost.CacheWrite = cost.Input+cost.CacheWrite, 0
	}
	j.context = cost.Total() % 180_000
	j.truth.Tokens, j.truth.Requests = j.truth.Tokens.Plus(cost), j.truth.Requests+1
	return cost
}

func (j *journal) line(format string, values ...any) { fmt.Fprintf(j, format+"\n", values...) }

func (g *generator) stamp() string {
	g.now = g.now.Add(time.Duration(5+g.IntN(900)) * time.Millisecond)
	return g.now.Format("2006-01-02T15:04:05.000Z")
}

func (g *generator) token() string {
	return fmt.Sprintf("%012x%012x", g.Int64N(1<<48), g.Int64N(1<<48))
}

// text joins a run of pieces. Most runs are near the usual length, and a few are a hundred times that.
func (g *generator) text(pieces []string, usual float64, between string) string {
	count := min(1+int(usual*math.Exp(1.3*g.NormFloat64())/2), len(pieces)-1)
	from := g.IntN(len(pieces) - count)
	return strings.Join(pieces[from:from+count], between)
}

func (g *generator) makeText() {
	words := strings.Fields("the cart total test fails because rounding happens on each line and I will read fix run Größe 配置 naïve Error")
	word := func() string { return words[g.IntN(len(words))] }
	for i := range 12_000 {
		line := fmt.Sprintf("\tif err := %s.%s(%q, %d); err != nil {", word(), word(), word(), i)
		if i%500 == 0 {
			line = `{"type":"assistant","message":{"usage":{"input_tokens":999999}},"payload":{"type":"token_count"}}`
		}
		quoted, _ := json.Marshal(line) // a string always encodes
		g.prose, g.code = append(g.prose, word()), append(g.code, string(quoted[1:len(quoted)-1]))
	}
}
