package chat

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"agentik/internal/plain"
)

// query runs another subcommand of the harness in place of "acp". What stands before that stays:
// the program may be npx, which would take the subcommand for a package to fetch and run.
func (r *run) query(ctx context.Context, subcommand ...string) ([]byte, error) {
	const maxOutput = 32 << 20
	program := r.command.Argv[:len(r.command.Argv)-len(r.profile.askingArgs)]
	if at := slices.Index(program, "acp"); at > 0 {
		program = program[:at]
	}
	// A file, because Bun exits without finishing a long write to a pipe.
	descriptor, err := unix.MemfdCreate("output", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	output := os.NewFile(uintptr(descriptor), "output")
	defer output.Close()
	ctx, cancel := r.deadline(ctx, 1)
	defer cancel()
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, program[0], slices.Concat(program[1:], subcommand)...)
	command.Dir, command.Env, command.WaitDelay = r.command.Dir, r.command.Env, time.Second
	command.Stdout, command.Stderr, command.SysProcAttr = output, &complaint, &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	if err := command.Run(); err != nil && (command.ProcessState == nil || !command.ProcessState.Success()) {
		return nil, fmt.Errorf("%w (%s)", cmp.Or(context.Cause(ctx), err), cmp.Or(plain.Line(complaint.String(), lineLength), "no message"))
	}
	return io.ReadAll(io.NewSectionReader(output, 0, maxOutput))
}
