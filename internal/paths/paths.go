// Package paths names the folders that Agentik itself reads and writes.
package paths

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

// Config is the settings file, which need not exist.
func Config() string { return filepath.Join(xdg.ConfigHome, "agentik", "config.toml") }

// State is the folder for what Agentik keeps between runs.
func State() string {
	return cmp.Or(os.Getenv("AGENTIK_STATE_DIR"), filepath.Join(xdg.StateHome, "agentik"))
}

// Cache is the folder for what Agentik can make again.
func Cache() string { return filepath.Join(xdg.CacheHome, "agentik") }

// Runtime is the folder of the control socket.
func Runtime() string {
	// Agents start their MCP servers and hooks without XDG_RUNTIME_DIR.
	base := cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprintf("/run/user/%d", os.Getuid()))
	return filepath.Join(base, "agentik")
}

// Expand replaces a leading "~" with the home folder.
func Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(xdg.Home, path[1:])
	}
	return path
}
