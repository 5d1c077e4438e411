// Package focus joins a compositor's windows to terminals' panes. It jumps to the pane of a
// process, and keeps track of which processes the user is looking at.
package focus

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"agentik/compositor"
	"agentik/compositor/hyprland"
	"agentik/compositor/niri"
	"agentik/compositor/sway"
	"agentik/compositor/terminal"
	"agentik/internal/proc"
)

// ErrUnsupported means that no compositor that names its windows' processes was found.
var ErrUnsupported = errors.New("unsupported compositor")

// Desktop is a compositor and the processes that run under it.
type Desktop struct {
	Compositor compositor.Compositor // nil if unsupported
	Processes  proc.Table
}

// Detect finds the compositor by its variables, or returns nil. A nested one inherits the outer
// one's variables, and XDG_CURRENT_DESKTOP then decides.
func Detect(getenv func(string) string) compositor.Compositor {
	var hyprlandFolder string
	if signature := getenv("HYPRLAND_INSTANCE_SIGNATURE"); signature != "" {
		hyprlandFolder = filepath.Join(getenv("XDG_RUNTIME_DIR"), "hypr", signature)
	}
	var found compositor.Compositor
	for _, candidate := range []struct {
		name, path string
		compositor.Compositor
	}{
		{"niri", getenv("NIRI_SOCKET"), niri.Compositor{Socket: getenv("NIRI_SOCKET")}},
		{"hyprland", hyprlandFolder, hyprland.Compositor{Folder: hyprlandFolder}},
		{"sway", getenv("SWAYSOCK"), sway.Compositor{Socket: getenv("SWAYSOCK")}},
	} {
		current := strings.Contains(strings.ToLower(getenv("XDG_CURRENT_DESKTOP")), candidate.name)
		if _, err := os.Stat(candidate.path); err == nil && (found == nil || current) {
			found = candidate.Compositor
		}
	}
	return found
}

// Locator lists the windows, to find places among them.
func (d Desktop) Locator(ctx context.Context) (*terminal.Locator, error) {
	if d.Compositor == nil {
		return nil, fmt.Errorf("%w: focus needs Niri, Hyprland or sway, and none of NIRI_SOCKET, "+
			"HYPRLAND_INSTANCE_SIGNATURE and SWAYSOCK names a running one", ErrUnsupported)
	}
	windows, err := d.Compositor.Windows(ctx)
	return &terminal.Locator{Processes: d.Processes, Windows: windows}, err
}
