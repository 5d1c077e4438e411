// Agentik shows which coding agent works and which needs you.
//
// This package is wiring only, one file per subcommand.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := rootCommand().ExecuteContext(ctx); err != nil {
		if status, said := errors.AsType[exitStatus](err); said {
			return int(status)
		}
		fmt.Fprintln(os.Stderr, "agentik:", err)
		return 1
	}
	return 0
}
