package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"agentik/chat/agent"
)

const (
	usualSeconds = 120
	maxSeconds   = 1800
)

type bashArguments struct {
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty" description:"In seconds: 120 by default, 1800 at most"`
}

func (w *Workspace) bash(ctx context.Context, args bashArguments, ask agent.Ask) (string, error) {
	if err := ask(agent.Request{Title: "Run a command", Command: args.Command}); err != nil {
		return "", err
	}
	limit := time.Duration(min(cmp.Or(max(0, args.Timeout), usualSeconds), maxSeconds)) * time.Second
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the command timed out after %v", limit))
	defer cancel()
	var output ends
	command := exec.CommandContext(ctx, "bash", "-c", args.Command)
	command.Dir, command.Env, command.Stdout, command.Stderr = w.root, w.Env, &output, &output
	// A session of its own makes it a process group, and keeps it from the user's terminal.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = 200 * time.Millisecond // a background process may hold the output open
	if err := command.Start(); err != nil {
		return "", err
	}
	err := command.Wait()
	_ = command.Cancel() // the group is usually gone
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	if err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	return output.text(w.Redact), err
}
