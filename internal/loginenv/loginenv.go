// Package loginenv gives programs the environment that they would have in the user's terminal.
// A compositor's autostart and a systemd unit lack the PATH and the keys that shell profiles set.
package loginenv

import (
	"context"
	"crypto/rand"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// shellDeadline bounds a profile that hangs or waits for input.
	shellDeadline = 5 * time.Second
	// pipeGrace bounds the wait for a daemon that a profile started and that holds the pipe open.
	pipeGrace = 200 * time.Millisecond
)

// ofTheShell are variables that describe the shell that was asked, not the user's set-up.
var ofTheShell = []string{"_", "PWD", "OLDPWD", "SHLVL"}

// Env is a list of NAME=value entries, as exec.Cmd takes it.
type Env []string

var current = sync.OnceValue(func() Env { return Ask(os.Environ(), shellDeadline) })

// Get returns this process's environment, completed by the login shell's.
// The first call runs the shell and may take seconds: do not make it on the drawing loop.
func Get() Env { return slices.Clone(current()) }

// LookPath finds a program as the user's terminal would. See Env.LookPath.
func LookPath(program string) (string, error) { return current().LookPath(program) }

// Ask runs the shell that own names in SHELL, and returns own with what the shell adds.
// A variable that own sets keeps its value. PATH becomes the shell's, between the folders that
// were put in front of own's and the rest of own's.
// Without a shell, or without its answer in time, the result is own. Either way PATH ends with
// the folders where installers put programs, so that a script finds its interpreter there.
func Ask(own Env, deadline time.Duration) Env {
	login := loginEnv(own, deadline)
	values := map[string]string{}
	for _, entry := range slices.Concat(login, own) {
		if name, value, ok := strings.Cut(entry, "="); ok && name != "" {
			values[name] = value
		}
	}
	values["PATH"] = joinPaths(putInFront(own.Value("PATH"), login.Value("PATH")), login.Value("PATH"), own.Value("PATH"))
	values["PATH"] = joinPaths(append([]string{values["PATH"]}, installFolders(values)...)...)

	merged := make(Env, 0, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		merged = append(merged, name+"="+values[name])
	}
	return merged
}

// Value returns a variable's value, or "" if it is not set.
func (e Env) Value(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func loginEnv(own Env, deadline time.Duration) Env {
	shell := own.Value("SHELL")
	if shell == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()

	// Profiles print greetings, so the listing stands between two marks.
	mark := rand.Text()
	// Interactive as well, because .bashrc and .zshrc are where most people set PATH and keys.
	cmd := exec.CommandContext(ctx, shell, "-l", "-i", "-c", "printf "+mark+"; env -0; printf "+mark)
	cmd.Env = own
	// An interactive shell would take over our terminal, unless it is in a session of its own.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = pipeGrace
	output, _ := cmd.Output() // the marks say whether it worked; a logout script may fail afterwards

	parts := strings.Split(string(output), mark)
	if len(parts) < 3 {
		return nil
	}
	return slices.DeleteFunc(strings.Split(parts[len(parts)-2], "\x00"), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(ofTheShell, name)
	})
}
