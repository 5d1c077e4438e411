// Command chat measures chats with the scripted agent: through `agentik chat`, and in the panel.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"agentik/chat"
	"agentik/internal/bench"
	"agentik/internal/swaytest"
	"agentik/monitor"
	"agentik/shell"
)

const (
	burst   = 100_000
	history = 4000
	// linear is what ten times the input may cost, against ten times the cost.
	linear = 1.25
)

func main() {
	bench.Main(func(t swaytest.T, bin string) {
		commandLine(t, bin)
		loading(t, bin)
		streaming(t, bin)
	}, "agentik/internal/scriptedagent")
}

func commandLine(t swaytest.T, bin string) {
	home := bench.Scratch(t)
	config := fmt.Sprintf("[harness.scripted]\ncommand = [%q]\n", filepath.Join(bin, "scriptedagent"))
	bench.Check(t, os.Mkdir(filepath.Join(home, "agentik"), 0o700))
	bench.Check(t, os.WriteFile(filepath.Join(home, "agentik/config.toml"), []byte(config), 0o600))
	// run returns the milliseconds and the peak MiB of the fastest of three runs.
	run := func(chunks int) (fastest, peak float64) {
		for range 3 {
			command := exec.Command(filepath.Join(bin, "agentik"), "chat", "--harness", "scripted", fmt.Sprint("burst ", chunks))
			command.Dir = home
			command.Env = []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_RUNTIME_DIR=" + home, "PATH=/usr/bin:/bin"}
			began := time.Now()
			reply, err := command.Output()
			took := bench.Milliseconds(time.Since(began))
			bench.Check(t, err)
			checkWhole(t, string(reply), chunks)
			if fastest == 0 || took < fastest {
				fastest, peak = took, float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024
			}
		}
		return fastest, peak
	}
	bench.Heading("agentik chat, from start to exit")
	one, _ := run(1)
	usual, peak := run(burst)
	large, _ := run(10 * burst)
	bench.Figure("one chunk", one, "ms")
	bench.Figure("100,000 chunks, whole", usual, "ms")
	bench.Figure("100,000 chunks, peak memory", peak, "MiB")
	bench.Ratio("1,000,000 chunks, whole", large, "ms", "ten times 100,000", 10*usual, linear)
}

func checkWhole(t swaytest.T, reply string, chunks int) {
	count := 0
	for word := range strings.FieldsSeq(reply) {
		if word != "w"+strconv.Itoa(count) {
			t.Fatalf("chunk %d is %q", count, word)
		}
		count++
	}
	if count != chunks {
		t.Fatalf("%d of %d chunks arrived", count, chunks)
	}
}

func loading(t swaytest.T, bin string) {
	once := func(messages int) time.Duration {
		s := newScreen(t, bin, "-history", strconv.Itoa(messages))
		began := time.Now()
		s.start(chat.Start{Resume: "earlier"})
		for s.busy() {
			<-s.engine.Changed()
		}
		took := time.Since(began)
		if held := len(s.messages()); held != messages {
			t.Fatalf("%d of %d messages were loaded", held, messages)
		}
		return took
	}
	load := func(messages int) float64 {
		times := make([]time.Duration, 5)
		for i := range times {
			times[i] = once(messages)
		}
		return bench.Percentile(times, 0.5)
	}
	bench.Heading("Loading a session that the agent replays, median")
	usual := load(history)
	bench.Figure("4,000 messages, whole", usual, "ms")
	bench.Ratio("40,000 messages, whole", load(10*history), "ms", "ten times 4,000", 10*usual, linear)
}

func streaming(t swaytest.T, bin string) {
	const bursts, stamps = 5, 100
	bench.Heading("A streaming reply in the panel, at scale 2 and 60 Hz")
	debug.SetGCPercent(shell.PanelGCPercent)
	s := newScreen(t, bin)
	s.start(chat.Start{Message: chat.Message{Text: "burst 2000"}})
	s.play(func(time.Time, time.Duration) {}) // loads the fonts

	var costs []time.Duration
	for range bursts {
		s.send(fmt.Sprint("burst ", burst))
		s.play(func(_ time.Time, cost time.Duration) { costs = append(costs, cost) })
		var reply strings.Builder
		for _, message := range s.messages() {
			if reply.WriteString(message.Text); message.Role == monitor.RoleUser {
				reply.Reset()
			}
		}
		checkWhole(t, reply.String(), burst)
	}
	bench.FrameCosts("frames during bursts of 100,000 chunks", costs)

	var frames []time.Time
	var waited []int
	s.send(fmt.Sprint("clock ", stamps))
	s.play(func(began time.Time, _ time.Duration) {
		frames = append(frames, began)
		shown := strings.Fields(s.lastShown())
		for _, stamp := range shown[min(len(waited), len(shown)):] {
			if micros, err := strconv.ParseInt(stamp, 10, 64); err == nil {
				first, _ := slices.BinarySearchFunc(frames, time.UnixMicro(micros), time.Time.Compare)
				waited = append(waited, len(frames)-first)
			}
		}
	})
	if len(waited) != stamps {
		t.Fatalf("%d of %d chunks were drawn", len(waited), stamps)
	}
	slices.Sort(waited)
	bench.Ratio("frames until a chunk is drawn, p95", float64(waited[stamps*95/100]), "", "the second", 2, 1)
	bench.Figure("frames until a chunk is drawn, worst of 100", float64(waited[stamps-1]), "")
}
