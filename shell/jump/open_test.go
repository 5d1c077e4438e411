package jump_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentik/internal/loginenv"
	"agentik/monitor"
	"agentik/shell/jump"
)

func TestEachHarnessAndLauncherGetsItsOwnFlags(t *testing.T) {
	unreadable := errors.New("cannot read its sessions")
	for _, test := range []struct {
		launcher string
		harness  monitor.Harness
		id       string
		check    error
		want     string // empty if it must be refused
	}{
		{"foot", monitor.Claude, "x", nil, "--working-directory=DIR|--|BIN/claude|--resume|x"},
		{"kitty", monitor.Claude, "x", monitor.ErrOwned, "--directory|DIR|--|BIN/claude|--resume|x|--fork-session"},
		{"xdg-terminal-exec", monitor.Codex, `a "b" $(c)`, monitor.ErrOwned, `--dir=DIR|--|BIN/codex|fork|a "b" $(c)`},
		{"alacritty", monitor.Pi, "x", nil, "--working-directory|DIR|-e|BIN/pi|--session|x"},
		{"konsole", monitor.OpenCode, "x", monitor.ErrOwned, "--workdir|DIR|-e|BIN/opencode|--session|x|--fork"},
		{"ghostty", monitor.Hermes, "x", nil, "--working-directory=DIR|-e|BIN/hermes|--resume|x"},
		{"foot", monitor.Agentik, "x", monitor.ErrOwned, "--working-directory=DIR|--|BIN/agentik-agent|--fork|x"},
		{"foot", monitor.Gemini, "x", monitor.ErrOwned, ""},
		{"foot", monitor.OMP, "x", unreadable, ""},
		{"foot", monitor.Claude, "--dangerously-skip-permissions", nil, ""},
		{"foot", monitor.Claude, "a\nb", nil, ""},
		{"unheard-of", monitor.Claude, "x", nil, ""},
	} {
		bin, dir := t.TempDir(), filepath.Join(t.TempDir(), "-a 'b'\n$(c)")
		record := filepath.Join(bin, "record")
		script := []byte("#!/bin/sh\nIFS='|'; printf %s \"$PWD:$*\" >\"$RECORD\"\n")
		if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(bin, test.launcher), script, 0o700),
			os.WriteFile(filepath.Join(bin, "agentik-agent"), nil, 0o700),
			os.WriteFile(filepath.Join(bin, string(test.harness)), nil, 0o700)); err != nil {
			t.Fatal(err)
		}
		opener := jump.Opener{
			Env:          loginenv.Env{"PATH=" + bin, "RECORD=" + record},
			CheckUnowned: func(context.Context, monitor.Key) error { return test.check },
		}
		_, err := opener.Open(t.Context(), &monitor.Session{ID: test.id, Harness: test.harness, State: monitor.Completed, Cwd: dir})
		ran, _ := os.ReadFile(record)
		got := strings.TrimPrefix(strings.NewReplacer(dir, "DIR", bin, "BIN").Replace(string(ran)), "DIR:")
		if got != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s in %s: ran %q (%v), want %q", test.harness, test.launcher, got, err, test.want)
		}
	}
}
