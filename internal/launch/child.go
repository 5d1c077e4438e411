package launch

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// Child describes one short run of a Program.
type Child struct {
	Arguments []string
	Env       []string // nil means our own
	Niceness  int      // zero leaves it as ours
}

// Command prepares the program to run as a child that is asked to end when ctx does.
func (p Program) Command(ctx context.Context, arguments ...string) (*exec.Cmd, error) {
	path, err := p.Path()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path, arguments...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd, nil
}

// Output runs the program and returns what it printed. If it fails, the error is the reason that it gave.
func (p Program) Output(ctx context.Context, child Child) ([]byte, error) {
	cmd, err := p.Command(ctx, child.Arguments...)
	if err != nil {
		return nil, err
	}
	var printed, said bytes.Buffer
	cmd.Env, cmd.Stdout, cmd.Stderr = child.Env, &printed, &said
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	if child.Niceness != 0 {
		// The group, because a process id would name only one of its threads.
		_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, child.Niceness) // it may have ended already
	}
	err = cmd.Wait()
	if reason := strings.TrimSpace(strings.ReplaceAll(said.String(), "agentik: ", "")); err != nil && reason != "" {
		err = errors.New(reason)
	}
	return printed.Bytes(), err
}
