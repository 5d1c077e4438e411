package e2e

import (
	"os"
	"testing"
)

// bin holds the programs under test.
var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "bin"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	if err := os.Chmod(bin, 0o755); err != nil {
		panic(err)
	}
	if err := Build(bin, "agentik/cmd/...", "agentik/internal/scriptedagent"); err != nil {
		panic(err)
	}
	m.Run()
}
