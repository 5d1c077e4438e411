package launch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// Program is one of Agentik's own programs.
type Program string

// Agentik is several programs, because each process pays for every library that it links.
const (
	CommandLine Program = "agentik"
	Shell       Program = "agentik-shell"
	MCP         Program = "agentik-mcp"
)

// Path finds the program beside the running one, else on PATH.
func (p Program) Path() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	for _, name := range []string{filepath.Join(filepath.Dir(self), string(p)), string(p)} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is neither beside %s nor on PATH; `make install` and `go install ./cmd/...` install it", p, self)
}

// Become replaces this process with the program, which keeps its id and its parent. It returns only on failure.
func (p Program) Become(arguments ...string) error {
	path, err := p.Path()
	if err != nil {
		return err
	}
	return fmt.Errorf("run %s: %w", path, syscall.Exec(path, append([]string{path}, arguments...), os.Environ()))
}
