package setup

import (
	"cmp"
	"fmt"
	"path/filepath"

	"agentik/monitor"
)

// Targets lists the agents that can be set up.
var Targets = []monitor.Harness{monitor.Claude, monitor.Codex, monitor.Gemini, monitor.OpenCode}

// edit is a change to one file. It may note in was what it wrote over.
type edit struct {
	path  string
	blank string // stands for a file that is missing or empty
	apply func(text string, was map[string]string) (string, error)
}

// target returns an agent's own folder, and the edits that the options ask for.
func (o Options) target(harness monitor.Harness) (folder string, edits []edit) {
	env := monitor.Env{HarnessOptions: o.Where.Harnesses[harness], UserHome: o.Where.Home, Getenv: o.Where.Getenv}
	command, args := []string{"command"}, []string{"args", "0"}
	switch harness {
	case monitor.Claude:
		folder = env.Root("CLAUDE_CONFIG_DIR", ".claude")
		// The list of servers lies beside the default folder, but inside any other.
		servers := filepath.Join(cmp.Or(env.Path("CLAUDE_CONFIG_DIR"), env.UserHome), ".claude.json")
		if folder != filepath.Join(env.UserHome, ".claude") {
			servers = filepath.Join(folder, ".claude.json")
		}
		edits = []edit{o.serverEdit(servers, server{"mcpServers", `{"type":"stdio","command":%s,"args":["mcp"]}`, command, args})}
		if o.Remove || o.PermissionHook || o.StatusLine {
			edits = append(edits, jsonEdit(filepath.Join(folder, "settings.json"), o.editClaudeSettings))
		}
	case monitor.Codex:
		folder = env.Root("CODEX_HOME", ".codex")
		edits = []edit{{path: filepath.Join(folder, "config.toml"), apply: o.editCodex}}
	case monitor.Gemini:
		folder = cmp.Or(env.Home, filepath.Join(cmp.Or(env.Path("GEMINI_CLI_HOME"), env.UserHome), ".gemini"))
		template := fmt.Sprintf(`{"command":%%s,"args":["mcp"],"timeout":%d}`, waitSeconds*1000)
		edits = []edit{o.serverEdit(filepath.Join(folder, "settings.json"), server{"mcpServers", template, command, args})}
	case monitor.OpenCode:
		folder = filepath.Join(cmp.Or(env.Path("XDG_CONFIG_HOME"), filepath.Join(env.UserHome, ".config")), "opencode")
		template := fmt.Sprintf(`{"type":"local","command":[%%s,"mcp"],"timeout":%d}`, waitSeconds*1000)
		file := cmp.Or(env.Path("OPENCODE_CONFIG"), filepath.Join(folder, "opencode.json"))
		edits = []edit{o.serverEdit(file, server{"mcp", template, []string{"command", "0"}, []string{"command", "1"}})}
	}
	return folder, edits
}

func jsonEdit(path string, change func(*jsonFile) error) edit {
	return edit{path, "{}\n", func(text string, was map[string]string) (string, error) {
		file, err := parseJSON(text, was)
		if err == nil {
			err = change(file)
		}
		if err == nil {
			_, err = parseJSON(file.text, nil)
		}
		if err != nil {
			return "", err
		}
		return file.text, nil
	}}
}

func (o Options) serverEdit(path string, entry server) edit {
	return jsonEdit(path, func(file *jsonFile) error {
		if o.Remove {
			entry.unregister(file)
			return nil
		}
		return entry.register(file, o.Program)
	})
}

func (o Options) editClaudeSettings(file *jsonFile) (err error) {
	if o.Remove {
		unwrapStatusLine(file, o.Program)
		removeHook(file, o.Program)
		return nil
	}
	if o.PermissionHook {
		err = addHook(file, o.Program)
	}
	if o.StatusLine && err == nil {
		err = wrapStatusLine(file, o.Program)
	}
	return err
}

func (o Options) editCodex(text string, _ map[string]string) (string, error) {
	if o.Remove {
		return unregisterCodex(text)
	}
	return registerCodex(text, o.Program)
}
