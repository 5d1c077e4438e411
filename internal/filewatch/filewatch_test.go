package filewatch

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestEveryWayOfSavingIsNoticed(t *testing.T) {
	root := t.TempDir()
	file := filepath.Join(root, "config", "agentik", "config.toml")
	seen := make(chan string, 64)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		done <- Run(ctx, []string{file}, func() {
			text, _ := os.ReadFile(file)
			seen <- string(text)
		})
	}()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	write := func(path, text string) {
		t.Helper()
		must(os.MkdirAll(filepath.Dir(path), 0o700))
		must(os.WriteFile(path, []byte(text), 0o600))
	}
	await := func(want string) {
		t.Helper()
		for {
			select {
			case got := <-seen:
				if got == want {
					return
				}
			case <-time.After(10 * time.Second):
				t.Fatalf("never saw %q", want)
			}
		}
	}
	await("")
	write(file, "created")
	await("created")
	write(file+".tmp", "renamed")
	must(os.Rename(file+".tmp", file))
	await("renamed")
	must(os.RemoveAll(filepath.Dir(file)))
	write(file, "folder replaced")
	await("folder replaced")
	target := filepath.Join(root, "dotfiles", "agentik.toml")
	write(target, "linked")
	must(os.Remove(file))
	must(os.Symlink(target, file))
	await("linked")
	write(target, "target edited")
	await("target edited")
	cancel()
	must(<-done)
}
