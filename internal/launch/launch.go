// Package launch starts Agentik's own programs, and those that outlive it.
package launch

import (
	"os/exec"
	"syscall"
)

// Detached starts a command in a session of its own. The channel gets the result of its exit,
// and need not be read.
func Detached(cmd *exec.Cmd) (<-chan error, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	return exited, nil
}
