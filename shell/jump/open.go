package jump

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"agentik/compositor/terminal"
	"agentik/internal/loginenv"
	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
)

// idMark stands for the session's id in a harness's arguments.
const idMark = "ID"

// handoff is a harness's own way into a stored session. None selects a mode that approves anything.
type handoff struct {
	resume, fork    []string // fork is nil where the harness has none
	program         string   // where it is not the harness's name
	programVariable string
	// homeVariable takes the folder that the settings name, with belowHome joined to it.
	homeVariable, belowHome string
}

var handoffs = map[monitor.Harness]handoff{
	monitor.OMP: {
		resume: []string{"--resume", idMark}, fork: []string{"--fork", idMark},
		programVariable: "OMP_BIN", homeVariable: "PI_CODING_AGENT_DIR", belowHome: "agent",
	},
	monitor.Pi: {
		resume: []string{"--session", idMark}, fork: []string{"--fork", idMark},
		homeVariable: "PI_CODING_AGENT_DIR", belowHome: "agent",
	},
	monitor.Claude: {
		resume: []string{"--resume", idMark}, fork: []string{"--resume", idMark, "--fork-session"},
		homeVariable: "CLAUDE_CONFIG_DIR",
	},
	monitor.Codex:  {resume: []string{"resume", idMark}, fork: []string{"fork", idMark}, homeVariable: "CODEX_HOME"},
	monitor.Hermes: {resume: []string{"--resume", idMark}, programVariable: "HERMES_BIN", homeVariable: "HERMES_HOME"},
	monitor.Gemini: {
		resume:          []string{"--resume", idMark},
		programVariable: "GEMINI_BIN", homeVariable: "GEMINI_CLI_HOME", belowHome: "..",
	},
	monitor.OpenCode: {
		resume: []string{"--session", idMark}, fork: []string{"--session", idMark, "--fork"},
		programVariable: "OPENCODE_BIN",
	},
	monitor.Agentik: {resume: []string{"--resume", idMark}, fork: []string{"--fork", idMark}, program: "agentik-agent"},
}

// CanOpen reports whether a session can be resumed in a terminal or, while it lives, forked.
func CanOpen(session *monitor.Session) bool {
	way, known := handoffs[session.Harness]
	return known && session.Host == "" && session.Parent == "" && session.Cwd != "" && (!session.State.Live() || way.fork != nil)
}

// Opener opens sessions in new terminals.
type Opener struct {
	Env     loginenv.Env
	Harness settings.Harness
	// CheckUnowned is the monitor's. It has the last word, just before a resume.
	CheckUnowned func(context.Context, monitor.Key) error
}

// Open resumes a session that no process can own, and forks any other. It reports which it did.
func (o Opener) Open(ctx context.Context, session *monitor.Session) (resumed bool, err error) {
	way, name := handoffs[session.Harness], session.Harness.Name()
	switch {
	case !CanOpen(session):
		return false, fmt.Errorf("%s cannot open this session in a terminal", name)
	case session.ID == "" || strings.HasPrefix(session.ID, "-") || strings.ContainsFunc(session.ID, unicode.IsControl):
		return false, fmt.Errorf("%s would not take %q as a session's id", name, session.ID)
	}
	program, err := o.Env.LookPath(cmp.Or(o.Env.Value(way.programVariable), way.program, string(session.Harness)))
	if err != nil {
		return false, fmt.Errorf("%s is not installed: %w", name, err)
	}
	owned := monitor.ErrOwned
	if !session.State.Live() {
		owned = o.CheckUnowned(ctx, session.Key())
	}
	args := way.resume
	if errors.Is(owned, monitor.ErrOwned) && way.fork != nil {
		args = way.fork
	} else if owned != nil {
		return false, fmt.Errorf("cannot resume it: %w", owned)
	}
	command := append([]string{program}, args...)
	command[1+slices.Index(args, idMark)] = session.ID
	env := o.Env
	if home := string(o.Harness.Home); home != "" && way.homeVariable != "" {
		env = append(slices.Clone(env), way.homeVariable+"="+filepath.Join(paths.Expand(home), way.belowHome))
	}
	return owned == nil, terminal.Open(env, session.Cwd, command)
}
