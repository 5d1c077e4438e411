// Package host puts the built-in agent together from the user's settings, environment and project.
// Every interface of agentik-agent gets its sessions here.
package host

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"

	"agentik/chat/agent/journal"
	"agentik/internal/paths"
	"agentik/internal/settings"
)

// Host is what all sessions of a process share.
type Host struct {
	Shelf journal.Shelf

	settings  settings.Agent
	keys      *keyring
	subagents []subagentSpec
}

// Load reads the settings, and takes the keys out of the process's environment.
func Load() (*Host, error) {
	all, err := settings.Load(paths.Config())
	if err != nil {
		return nil, err
	}
	home := cmp.Or(string(all.Harness["agentik"].Home), filepath.Join(xdg.DataHome, "agentik"))
	h := &Host{Shelf: journal.Shelf(home), settings: all.Agent}
	if h.keys, err = takeKeys(all.Agent); err != nil {
		return nil, err
	}
	if len(h.keys.variables) > 0 {
		if err := eraseStartingEnvironment(h.keys.environment()); err != nil {
			return nil, fmt.Errorf("hide the keys from commands: %w", err)
		}
	}
	h.subagents, err = loadSubagents(os.Getenv("AGENTIK_SUBAGENTS"), os.Getenv("AGENTIK_SUBAGENTS_FILE"))
	return h, err
}
