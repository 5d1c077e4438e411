package terminal

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentik/internal/launch"
	"agentik/internal/loginenv"
)

// Variable names the terminal to use: a program, perhaps with options.
const Variable = "AGENTIK_TERMINAL"

// failsWithin is how long Open listens for a launcher that cannot start.
const failsWithin = 400 * time.Millisecond

// launcher is how a terminal is told to run a command in a folder.
type launcher struct {
	program string
	args    func(dir string) []string
}

func joined(flag, separator string) func(string) []string {
	return func(dir string) []string { return []string{flag + "=" + dir, separator} }
}

func apart(flag, separator string) func(string) []string {
	return func(dir string) []string { return []string{flag, dir, separator} }
}

// launchers are in the order in which they are looked for.
var launchers = []launcher{
	{"xdg-terminal-exec", joined("--dir", "--")},
	{"ghostty", joined("--working-directory", "-e")},
	{"kitty", apart("--directory", "--")},
	{"foot", joined("--working-directory", "--")},
	{"alacritty", apart("--working-directory", "-e")},
	{"gnome-terminal", joined("--working-directory", "--")},
	{"kgx", joined("--working-directory", "--")},
	{"konsole", apart("--workdir", "-e")},
	{"wezterm", func(dir string) []string { return []string{"start", "--always-new-process", "--cwd", dir, "--"} }},
	{"footclient", joined("--working-directory", "--")},
}

// Open runs a command in a new terminal, which outlives this process. No shell reads any argument.
func Open(env loginenv.Env, dir string, command []string) error {
	if info, err := os.Stat(dir); !filepath.IsAbs(dir) || err != nil || !info.IsDir() {
		return fmt.Errorf("%q is not a folder on this machine", dir)
	}
	terminal, err := choose(env)
	if err != nil {
		return err
	}
	name := filepath.Base(terminal[0])
	args := []string{"-e"} // xterm's way, which most others follow
	if i := slices.IndexFunc(launchers, func(l launcher) bool { return l.program == name }); i >= 0 {
		args = launchers[i].args(dir)
	} else if last := terminal[len(terminal)-1]; last == "-e" || last == "--" {
		args = nil
	}
	options := slices.DeleteFunc(terminal[1:], func(option string) bool { return args != nil && (option == "-e" || option == "--") })
	cmd := exec.Command(terminal[0], slices.Concat(options, args, command)...)
	cmd.Dir = dir // xdg-terminal-exec drops --dir for many terminals
	cmd.Env = append(slices.Clone(env), "PWD="+dir)
	exited, err := launch.Detached(cmd)
	if err == nil {
		select {
		case err = <-exited:
		case <-time.After(failsWithin):
		}
	}
	if err != nil {
		return fmt.Errorf("run %s in %s: %w", filepath.Base(command[0]), name, err)
	}
	return nil
}

// choose returns the terminal's path, and any options that the user gave it.
func choose(env loginenv.Env) ([]string, error) {
	if chosen := strings.TrimSpace(env.Value(Variable)); chosen != "" {
		if path, err := env.LookPath(chosen); err == nil { // a path may hold spaces
			return []string{path}, nil
		}
		words := strings.Fields(chosen)
		path, err := env.LookPath(words[0])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", Variable, err)
		}
		return append([]string{path}, words[1:]...), nil
	}
	for _, candidate := range launchers {
		if path, err := env.LookPath(candidate.program); err == nil {
			return []string{path}, nil
		}
	}
	return nil, errors.New("no terminal was found: name yours in " + Variable)
}
