package terminal

import (
	"testing"

	"agentik/internal/proc"
)

func TestTerminalsAreKnownByTheNamesThatTheKernelGivesNixWrappers(t *testing.T) {
	for comm, want := range map[string]string{
		"foot": "foot", ".foot-wrapped": "foot", ".kitty-wrapped": "kitty", ".konsole-wrappe": "konsole",
		".ghostty-wrappe": "ghostty", ".wezterm-gui-wr": "wezterm-gui", ".gnome-terminal": "gnome-terminal-",
		"football": "", ".code-wrapped": "",
	} {
		if got := emulatorOf(proc.Process{Comm: comm}); got != want {
			t.Errorf("%q is %q, want %q", comm, got, want)
		}
	}
}
