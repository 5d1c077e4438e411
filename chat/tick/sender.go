// Package tick is Agent Tick's interface to statuses and requests: its choices, time-outs, environment
// variables and JSON. `agentik send` and the MCP server share it. Unlike Agent Tick, it fails closed.
package tick

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentik/chat/desk"
)

// DefaultTimeout is how long a request waits unless told otherwise.
const DefaultTimeout = "30m"

const maxTimeout = 365 * 24 * time.Hour

// ParseTimeout reads a number with ms, s, m or h after it. A bare number is milliseconds.
func ParseTimeout(text string) (time.Duration, error) {
	written := strings.ToLower(strings.TrimSpace(text))
	unit := strings.TrimLeft(written, "0123456789.")
	scale := map[string]time.Duration{"": time.Millisecond, "ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour}
	number, err := strconv.ParseFloat(strings.TrimSuffix(written, unit), 64)
	switch length := number * float64(scale[strings.TrimSpace(unit)]); {
	case err != nil || scale[strings.TrimSpace(unit)] == 0:
		return 0, fmt.Errorf("the timeout %q is not a number followed by ms, s, m or h", text)
	case length > float64(maxTimeout):
		return 0, fmt.Errorf("the timeout %q is longer than the limit of a year", text)
	default:
		return time.Duration(length), nil
	}
}

// Identify fills in what a sender left unsaid from this process's environment and folder.
func Identify(said desk.Sender) (desk.Sender, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return said, fmt.Errorf("find the working folder: %w", err)
	}
	first := func(given, variable, otherwise string) string {
		return cmp.Or(strings.TrimSpace(given), strings.TrimSpace(os.Getenv(variable)), otherwise)
	}
	var codex string
	if thread := os.Getenv("CODEX_THREAD_ID"); thread != "" {
		codex = "codex_" + thread
	}
	return desk.Sender{
		Session: first(said.Session, "AGENT_TICK_SESSION_ID", codex),
		Title:   first(said.Title, "AGENT_TICK_SESSION_TITLE", ""),
		Thread:  first(said.Thread, "AGENT_TICK_THREAD_ID", hostname()+":"+cwd),
		Client:  cmp.Or(strings.TrimSpace(said.Client), filepath.Base(cwd)),
		Cwd:     cwd,
	}, nil
}

func hostname() string {
	name, _ := os.Hostname() // it only labels the output
	return name
}

// Stamp is a time as JavaScript writes it.
type Stamp string

func stampOf(at time.Time) Stamp { return Stamp(at.UTC().Format("2006-01-02T15:04:05.000Z")) }
