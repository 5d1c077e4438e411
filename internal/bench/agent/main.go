// Command agent times the built-in agent against a mock model, beside Pi and OpenCode if they are on PATH.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentik/chat/agent"
	"agentik/chat/agent/journal"
	"agentik/internal/bench"
	mock "agentik/internal/mockmodel"
	"agentik/internal/swaytest"
)

const (
	rounds = 5
	token  = "zebra"
)

func main() {
	built := flag.String("bin", "", "the folder of the agentik-agent to measure; by default it is built")
	if flag.Parse(); *built == "" {
		bench.Main(measure)
	} else if err := swaytest.Main(func(t swaytest.T) { measure(t, *built) }); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measure(t swaytest.T, bin string) {
	home := bench.Scratch(t)
	ours := []string{filepath.Join(bin, "agentik-agent"), "--print", "--prompt", "hello"}
	bench.Heading("The built-in agent, against a mock model")
	first, peak := median(func() (float64, float64) { return run(t, home, ours) })
	bench.Figure("start to first token", first, "ms")
	bench.Figure("peak resident memory", peak, "MiB")
	// The kernel caches a file that the linker has just written in larger blocks, and maps each block whole.
	installed := filepath.Join(bench.Scratch(t), "agentik-agent")
	bench.Check(t, exec.Command("install", ours[0], installed).Run())
	_, installedPeak := median(func() (float64, float64) { return run(t, home, append([]string{installed}, ours[1:]...)) })
	bench.Figure("the same of an installed copy", installedPeak, "MiB")
	for _, peer := range peers {
		if _, err := exec.LookPath(peer.argv[0]); err != nil {
			fmt.Printf("  %s is not on PATH\n", peer.name)
			continue
		}
		theirFirst, theirPeak := median(func() (float64, float64) { return run(t, home, peer.argv) })
		bench.Ratio("start to first token", first, "ms", peer.name+"'s", theirFirst, 0.2)
		bench.Ratio("peak resident memory", peak, "MiB", peer.name+"'s", theirPeak, 0.2)
		bench.Ratio("the same of an installed copy", installedPeak, "MiB", peer.name+"'s", theirPeak, 0.2)
	}
	resume := func(messages int) (float64, float64) {
		id := store(t, home, messages)
		return median(func() (float64, float64) { return run(t, home, append(slices.Clone(ours), "--resume", id)) })
	}
	small, _ := resume(1000)
	large, peak := resume(10_000)
	bench.Ratio("resume 10,000 messages, to first token", large, "ms", "ten times 1,000", 10*small, 1.2)
	bench.Figure("its peak resident memory", peak, "MiB")
}

func median(sample func() (float64, float64)) (float64, float64) {
	var times, peaks []float64
	for range rounds {
		took, peak := sample()
		times, peaks = append(times, took), append(peaks, peak)
	}
	slices.Sort(times)
	slices.Sort(peaks)
	return times[rounds/2], peaks[rounds/2]
}

// run returns the time to the first token, and the peak memory up to the second call of the model.
func run(t swaytest.T, home string, argv []string) (milliseconds, mebibytes float64) {
	hold := make(chan struct{})
	reply := mock.Use("read", `{"path":"models.json"}`)
	reply.Text = token
	model := mock.Start(reply, mock.Reply{Text: "done", Hold: hold})
	defer model.Close()
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir = home
	scratch := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	command.Env = slices.Concat(model.Env("anthropic"), pointPeers(t, home, model.URL), scratch)
	output, err := command.StdoutPipe()
	bench.Check(t, err)
	began := time.Now()
	bench.Check(t, command.Start())
	for printed, seen := bufio.NewReader(output), ""; !strings.HasSuffix(seen, token); {
		part, err := printed.ReadString(token[len(token)-1])
		bench.Check(t, err)
		seen += part
	}
	milliseconds = bench.Milliseconds(time.Since(began))
	go io.Copy(io.Discard, output) //nolint:errcheck // it ends with the process
	for len(model.Requests()) < 2 && time.Since(began) < time.Minute {
		time.Sleep(time.Millisecond)
	}
	mebibytes = bench.Counter(command.Process.Pid, "status", "VmHWM") / 1024
	close(hold)
	bench.Check(t, command.Wait())
	return milliseconds, mebibytes
}

// store writes a session that was never compacted, so that all of it is sent to the model.
func store(t swaytest.T, home string, messages int) (id string) {
	session, err := journal.Shelf(filepath.Join(home, ".local/share/agentik")).Create(home)
	bench.Check(t, err)
	parent := ""
	for i := range messages {
		message := agent.Say(strings.Repeat(fmt.Sprint("message ", i, " "), 30))
		if i%2 == 1 {
			message.Role, message.StopReason, message.Usage = agent.Assistant, agent.Stopped, agent.Usage{Input: mock.InputTokens}
		}
		entry := agent.Entry{Type: agent.MessageEntry, ID: strconv.Itoa(i), ParentID: parent, Time: time.Now(), Message: &message}
		bench.Check(t, session.Append(entry))
		parent = entry.ID
	}
	bench.Check(t, session.Close())
	return session.ID
}
