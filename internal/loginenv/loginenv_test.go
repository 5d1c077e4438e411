package loginenv_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"agentik/internal/loginenv"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func bare(home string) loginenv.Env {
	return loginenv.Env{"HOME=" + home, "SHELL=/bin/sh", "PATH=/usr/bin:/bin", "CODEX_HOME=/given"}
}

func TestProfileAddsKeysAndPathButKeepsWhatWasGiven(t *testing.T) {
	home := t.TempDir()
	tool := write(t, filepath.Join(home, "tools/omp"), "#!/bin/sh\n")
	write(t, filepath.Join(home, ".profile"), `echo Welcome=back
export PATH="$HOME/tools:$PATH" CODEX_HOME=/profile API_KEY='two
lines'
`)
	env := loginenv.Ask(bare(home), time.Minute)

	for name, want := range map[string]string{"API_KEY": "two\nlines", "CODEX_HOME": "/given", "Welcome": "", "PWD": ""} {
		if got := env.Value(name); got != want {
			t.Errorf("%s = %q, want %q", name, got, want)
		}
	}
	if got, err := env.LookPath("omp"); got != tool {
		t.Errorf("omp is at %q (%v), want %q", got, err, tool)
	}
}

func TestHangingProfileStillFindsInstalledPrograms(t *testing.T) {
	home := t.TempDir()
	write(t, filepath.Join(home, ".profile"), "sleep 600\n")
	installed := map[string]string{
		"claude": ".local/bin", "omp": ".bun/bin", "codex": ".npm-global/bin",
		"gemini": ".local/share/mise/shims", "pi": ".nvm/versions/node/v24.1.0/bin",
	}
	for program, folder := range installed {
		write(t, filepath.Join(home, folder, "test-"+program), "#!/bin/sh\n")
	}
	env := loginenv.Ask(bare(home), 50*time.Millisecond)

	for program, folder := range installed {
		if got, err := env.LookPath("test-" + program); got != filepath.Join(home, folder, "test-"+program) {
			t.Errorf("%s is at %q (%v), want it in %s", program, got, err, folder)
		}
	}
	if _, err := env.LookPath("test-absent"); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("an absent program gives %v", err)
	}
}

func TestFolderPutInFrontSurvivesAProfileThatResetsPath(t *testing.T) {
	home := t.TempDir()
	write(t, filepath.Join(home, ".profile"), "PATH=/usr/bin:/bin\n")
	wrapper := write(t, filepath.Join(home, "wrappers/cat"), "#!/bin/sh\n")
	own := append(bare(home), "PATH="+filepath.Dir(wrapper)+":/usr/bin:/bin")

	if got, err := loginenv.Ask(own, time.Minute).LookPath("cat"); got != wrapper {
		t.Errorf("cat is at %q (%v), want %q", got, err, wrapper)
	}
}
