package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"agentik/internal/control"
	"agentik/internal/paths"
	"agentik/internal/proc"
)

// quitTimeout leaves Agentik the time to stop the agents of its chats.
const quitTimeout = 30 * time.Second

func quitCommand() *cobra.Command { return stopCommand("quit", "End the running Agentik", quit) }

// quit returns only when the process has ended. Until then a new start would find it running, and leave.
func quit(ctx context.Context) error {
	server, err := control.ServerProcess(paths.Runtime())
	if err != nil {
		return err
	}
	process, visible := proc.System{}.Process(server.PID)
	if _, err := control.Quit.Call(ctx, paths.Runtime(), control.None{}); err != nil || !visible {
		return err
	}
	ended := make(chan struct{})
	stop, err := proc.System{}.OnExit(process, func() { close(ended) })
	if err != nil {
		return err
	}
	defer stop()
	select {
	case <-ended:
		return nil
	case <-ctx.Done():
		return errors.New("interrupted while Agentik was ending")
	case <-time.After(quitTimeout):
		return fmt.Errorf("process %d was asked to quit, and has not ended within %v", process.PID, quitTimeout)
	}
}
