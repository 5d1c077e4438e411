// Package terminal finds the pane and the window that show a process, and starts terminals.
//
// The only proof is ancestry among this user's processes, continued through a multiplexer's
// clients. Directories, titles and inherited variables prove nothing.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"agentik/compositor"
	"agentik/internal/proc"
)

// Why a process has no one window.
var (
	ErrExited    = errors.New("exited")
	ErrDetached  = errors.New("detached")
	ErrAmbiguous = errors.New("ambiguous")
	// ErrOtherSession is ErrDetached while a terminal shows another session of the same tmux server.
	ErrOtherSession = fmt.Errorf("%w", ErrDetached)
)

// emulators are the process names of terminals, which the kernel cuts at 15 bytes.
var emulators = []string{
	"alacritty", "cosmic-term", "foot", "ghostty", "gnome-terminal-", "kgx", "kitty", "konsole", "lxterminal",
	"qterminal", "rio", "sakura", "st", "terminator", "tilix", "urxvt", "wezterm-gui", "xfce4-terminal", "xterm",
}

// maxNesting bounds multiplexers inside multiplexers, which can form a loop.
const maxNesting = 4

// Place is where a process is shown.
type Place struct {
	// Windows are those of the nearest ancestor that has any. With several, nothing says which.
	Windows []compositor.Window
	// Alone means that the terminal has one window and one tab, so that window is the one.
	Alone bool
	// Multiplexed means that a multiplexer stands between the process and the window.
	Multiplexed bool
	// Hidden means that the multiplexer shows another pane, or may.
	Hidden bool
	// PaneTitle is the title that the process gave its tmux pane.
	PaneTitle string

	owner  proc.Process   // of Windows
	inside []proc.Process // the ancestry below the owner
	panes  []selectPane   // innermost first
}

// selectPane brings a pane or a tab to the front of its window.
type selectPane func(context.Context) error

// InFocusedWindow reports whether the window that has the focus is certainly the process's.
func (p Place) InFocusedWindow() bool { return len(p.Windows) == 1 && p.Windows[0].Focused }

// ShownIn reports whether someone who looks at a window certainly sees the process.
func (p Place) ShownIn(window compositor.WindowID) bool {
	return p.Alone && !p.Hidden && p.Windows[0].ID == window
}

// Locator finds places at one moment: it asks each multiplexer once, and remembers the answer.
type Locator struct {
	Processes proc.Table
	Windows   []compositor.Window
	// SwitchClient lets a tmux client be taken from the session that it shows to the process's.
	SwitchClient bool

	servers       map[int]*tmuxServer
	zellijClients map[int][]int // by server
}

// Forget drops what is remembered of multiplexers.
func (l *Locator) Forget() { l.servers, l.zellijClients = nil, nil }

// Locate changes nothing. Multiplexed and PaneTitle hold even when it returns an error.
func (l *Locator) Locate(ctx context.Context, pid int) (Place, error) { return l.locate(ctx, pid, 0) }

func (l *Locator) locate(ctx context.Context, pid, depth int) (Place, error) {
	process, alive := l.Processes.Process(pid)
	if !alive {
		return Place{}, fmt.Errorf("%w: process %d is gone, or is another user's", ErrExited, pid)
	}
	var inside []proc.Process
	for alive && depth <= maxNesting && process.PID != os.Getpid() {
		if windows := l.windowsOf(process); len(windows) > 0 {
			alone := len(windows) == 1 && isEmulator(process) && l.hasOneTab(process, inside)
			return Place{Windows: windows, Alone: alone, owner: process, inside: inside}, nil
		}
		switch {
		case process.Comm == "tmux: server":
			return l.throughTmux(ctx, process, inside, depth)
		case process.Comm == "zellij" && slices.Contains(l.Processes.Args(process.PID), "--server"):
			return l.throughZellij(ctx, process, inside, depth)
		case isEmulator(process): // the terminal from which it was started would be the wrong one
			return Place{}, fmt.Errorf("%w: the compositor lists no window of its terminal, %s (process %d)",
				ErrDetached, process.Comm, process.PID)
		}
		inside = append(inside, process)
		child := process
		// A parent that is younger than its child is a stranger with a reused pid.
		process, alive = l.Processes.Process(child.Parent)
		alive = alive && process.Ticks <= child.Ticks
	}
	return Place{}, fmt.Errorf("%w: process %d runs in no window of this desktop", ErrDetached, pid)
}

func isEmulator(process proc.Process) bool { return emulatorOf(process) != "" }

// emulatorOf names the terminal that a process is, if any. Nix runs foot as ".foot-wrapped".
func emulatorOf(process proc.Process) string {
	const longestComm = 15
	for _, name := range emulators {
		wrapped := "." + name + "-wrapped"
		if process.Comm == name || process.Comm == wrapped[:min(len(wrapped), longestComm)] {
			return name
		}
	}
	return ""
}

func (l *Locator) windowsOf(process proc.Process) (owned []compositor.Window) {
	for _, window := range l.Windows {
		if window.PID == process.PID {
			owned = append(owned, window)
		}
	}
	return owned
}

// hasOneTab reports whether the terminal's children and the ancestry inside it share one tty.
// An editor's built-in terminal adds a second, and may be out of sight.
func (l *Locator) hasOneTab(emulator proc.Process, inside []proc.Process) bool {
	inherited := l.Processes.Stdin(emulator.PID)
	ttys := map[string]bool{}
	for _, process := range slices.Concat(inside, l.Processes.Children(emulator.PID)) {
		if tty := l.Processes.Stdin(process.PID); IsTTY(tty) && tty != inherited {
			ttys[tty] = true
		}
	}
	return len(ttys) == 1
}

// IsTTY reports whether a path is a terminal's.
func IsTTY(path string) bool { return strings.HasPrefix(path, "/dev/pts/") }

func hasProcess(processes []proc.Process, pid int) bool {
	return slices.ContainsFunc(processes, func(p proc.Process) bool { return p.PID == pid })
}

// bestClient locates a multiplexer's clients and picks one: in the focused window, or else the
// first whose window is certain, or else the first that has any. It returns -1 if none has.
func (l *Locator) bestClient(ctx context.Context, pids []int, depth int) (chosen int, best Place) {
	chosen = -1
	for i, pid := range pids {
		switch place, err := l.locate(ctx, pid, depth+1); {
		case err != nil:
		case place.InFocusedWindow():
			return i, place
		case chosen < 0 || len(best.Windows) > 1 && len(place.Windows) == 1:
			chosen, best = i, place
		}
	}
	return chosen, best
}
