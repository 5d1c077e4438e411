package monitor

// Harness names a kind of coding agent.
type Harness string

// The harnesses that Agentik knows by name.
const (
	OMP       Harness = "omp"
	Pi        Harness = "pi"
	Hermes    Harness = "hermes"
	Claude    Harness = "claude"
	Codex     Harness = "codex"
	Gemini    Harness = "gemini"
	OpenCode  Harness = "opencode"
	DSH       Harness = "dsh"
	WorkBuddy Harness = "workbuddy"
	Agentik   Harness = "agentik"
)

// Script is the harness of a row that only statuses and requests stand behind.
const Script Harness = "script"

var harnessNames = map[Harness]struct{ short, full string }{
	OMP:       {"OMP", "Oh My Pi"},
	Pi:        {"Pi", "Pi"},
	Hermes:    {"Hermes", "Hermes Agent"},
	Claude:    {"Claude", "Claude Code"},
	Codex:     {"Codex", "Codex"},
	Gemini:    {"Gemini", "Gemini CLI"},
	OpenCode:  {"OpenCode", "OpenCode"},
	DSH:       {"dsh", "DeepSeek Harness"},
	WorkBuddy: {"WorkBuddy", "WorkBuddy"},
	Agentik:   {"Agentik", "Agentik"},
}

// Badge is the harness's short name, for a row.
func (h Harness) Badge() string {
	if names, ok := harnessNames[h]; ok {
		return names.short
	}
	return string(h)
}

// Name is the harness's full name, for a sentence.
func (h Harness) Name() string {
	if names, ok := harnessNames[h]; ok {
		return names.full
	}
	return string(h)
}

// State is where a session is in its life.
type State string

// The first three states are alive; the others are outcomes.
const (
	Running   State = "running"   // in a turn, or waiting for a subagent or job that will wake it
	Blocked   State = "blocked"   // stopped mid-turn on an approval or a question
	Waiting   State = "waiting"   // the turn is over and it is the user's move
	Completed State = "completed" // ended after a turn that ended well
	Failed    State = "failed"    // ended after an error, or died mid-turn
	Cancelled State = "cancelled" // ended after the user stopped the turn
)

// Live reports whether a process still runs the session.
func (s State) Live() bool { return s == Running || s == Blocked || s == Waiting }

// NeedsUser reports whether nothing more happens until the user acts.
func (s State) NeedsUser() bool { return s == Blocked || s == Waiting }

// Turn says how the latest turn stands. It is empty before the first prompt.
type Turn string

// The ways a turn can stand.
const (
	TurnOpen      Turn = "open"
	TurnCompleted Turn = "completed"
	TurnFailed    Turn = "failed"
	TurnCancelled Turn = "cancelled"
)

// Outcome is the state of a session whose process has gone with the turn standing so.
func (t Turn) Outcome() State {
	switch t {
	case TurnOpen, TurnFailed:
		return Failed
	case TurnCancelled:
		return Cancelled
	default:
		return Completed
	}
}

// Work is the kind of activity inferred from the latest tool call. It picks the orb's animation.
type Work string

// The kinds of activity.
const (
	Working       Work = "working"
	Searching     Work = "searching"
	Verifying     Work = "verifying"
	AwaitingInput Work = "awaiting_input"
	Connecting    Work = "connecting"
	Integrating   Work = "integrating"
	Creating      Work = "creating"
	Pausing       Work = "pausing"
	Planning      Work = "planning"
)

// Ownership says how firmly Session.PID is tied to the session. It is empty when no process is.
type Ownership string

// The strengths of a tie.
const (
	// Proven means that the harness recorded the tie, or that the process holds the journal.
	Proven Ownership = "proven"
	// Sole means that exactly one process can own the session.
	Sole Ownership = "sole"
	// Ambiguous means that one of several processes owns it. PID is zero.
	Ambiguous Ownership = "ambiguous"
	// Hosted means that a server runs it, and that no terminal is known to show it. PID is the server.
	Hosted Ownership = "hosted"
)

// Focusable reports whether the window of Session.PID is certain to show the session.
func (o Ownership) Focusable() bool { return o == Proven || o == Sole }
