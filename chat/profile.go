package chat

import (
	"path/filepath"
	"slices"
	"strings"

	"agentik/monitor"
)

// profile is what Agentik knows of one harness beyond what ACP negotiates.
// The zero profile stands for any other agent.
type profile struct {
	harness         monitor.Harness
	adapter         string // the program's name, where it is not the harness's
	command         []string
	npmName         string // what npx knows the program as, where that differs and matters
	programVariable string // replaces command[0]
	homeVariable    string // takes the harness table's home
	install         string
	forks           bool

	// askingModes never approve by themselves. The first is set unless another of them is on.
	askingModes     []string
	startsApproving bool     // so a mode is set even if it reports none
	askingArgs      []string // added to any command
	environment     func() []string
	asksByRules     bool // it has no asking mode: see makeOpenCodeAsk

	// listModels and seesImages are for a harness that drops an image for a text-only model.
	listModels []string
	seesImages func(list, model string) (sees, listed bool)

	ownSessionsOnly    bool // it restores only sessions that began over ACP
	loadsAnything      bool // it answers with success for a session that it could not restore
	hidesFailures      bool // a provider's error ends the turn as if all were well
	namelessResources  bool // embedded files reach the model without their name
	subagentsCannotAsk bool // over ACP: see relaySubagents
}

var profiles = []profile{
	{
		harness:         monitor.Claude,
		adapter:         "Claude Code's ACP adapter",
		command:         []string{"claude-agent-acp"},
		programVariable: "CLAUDE_ACP_BIN",
		homeVariable:    "CLAUDE_CONFIG_DIR",
		install:         "npm install -g @agentclientprotocol/claude-agent-acp (needs Node 22)",
		startsApproving: true,
		forks:           true,
		askingModes:     []string{"default", "plan"},
	},
	{
		harness:         monitor.Codex,
		adapter:         "Codex's ACP adapter",
		command:         []string{"codex-acp"},
		programVariable: "CODEX_ACP_BIN",
		homeVariable:    "CODEX_HOME",
		install:         "npm install -g @agentclientprotocol/codex-acp",
		startsApproving: true,
		forks:           true,
		askingModes:     []string{"read-only", "workspace-write"},
		environment:     func() []string { return []string{"INITIAL_AGENT_MODE=read-only"} },
	},
	{
		harness:           monitor.OMP,
		command:           []string{"omp", "acp"},
		programVariable:   "OMP_BIN",
		install:           "bun install -g @oh-my-pi/pi-coding-agent",
		forks:             true,
		askingArgs:        []string{"--approval-mode", "always-ask"},
		hidesFailures:     true,
		listModels:        []string{"models", "--json"},
		seesImages:        ompSeesImages,
		namelessResources: true,
	},
	{
		harness:         monitor.Gemini,
		command:         []string{"gemini", "--acp"},
		programVariable: "GEMINI_BIN",
		install:         "npm install -g @google/gemini-cli",
		askingModes:     []string{"default", "plan"},
	},
	{
		harness:            monitor.OpenCode,
		command:            []string{"opencode", "acp"},
		npmName:            "opencode-ai",
		programVariable:    "OPENCODE_BIN",
		install:            "npm install -g opencode-ai",
		forks:              true,
		environment:        openCodeEnvironment,
		asksByRules:        true,
		listModels:         []string{"models", "--verbose"},
		seesImages:         openCodeSeesImages,
		subagentsCannotAsk: true,
	},
	{
		harness:         monitor.Hermes,
		command:         []string{"hermes", "acp"},
		programVariable: "HERMES_BIN",
		homeVariable:    "HERMES_HOME",
		install:         "install it with its ACP extra, so that `hermes acp` runs",
		forks:           true,
		askingModes:     []string{"default"},
		ownSessionsOnly: true,
		loadsAnything:   true,
		hidesFailures:   true,
	},
	{
		harness:         monitor.DSH,
		command:         []string{"dsh", "--profile", "acp"},
		programVariable: "DSH_BIN",
		homeVariable:    "DSH_HOME",
		install:         "npm install -g @deepseek-ai/dsh",
	},
	{
		harness: monitor.Agentik,
		adapter: "The built-in agent",
		command: []string{"agentik-agent", "acp"},
		install: "put agentik-agent beside agentik, or on PATH",
		forks:   true,
	},
}

// KnownHarnesses lists those that need no command in the settings.
func KnownHarnesses() []monitor.Harness {
	names := make([]monitor.Harness, len(profiles))
	for i, known := range profiles {
		names[i] = known.harness
	}
	return names
}

func profileOf(name monitor.Harness) profile {
	if i := slices.IndexFunc(profiles, func(p profile) bool { return p.harness == name }); i >= 0 {
		return profiles[i]
	}
	return profile{harness: name}
}

// profileFor also knows a harness that the user runs under a name of their own.
func profileFor(name monitor.Harness, argv []string) profile {
	if named := profileOf(name); named.command != nil {
		return named
	}
	for _, known := range profiles {
		namesIt := func(arg string) bool {
			program, _, _ := strings.Cut(filepath.Base(arg), "@") // a package's version
			return program != "" && (program == known.command[0] || program == known.npmName)
		}
		if slices.ContainsFunc(argv, namesIt) {
			return known
		}
	}
	return profile{harness: name}
}
