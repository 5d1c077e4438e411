// Agentik-shell is the resident part of Agentik: the pill, the panel and the desktop widget.
// Users run `agentik`, which becomes this program. It is apart so that commands do not pay for
// the drawing libraries, nor the pill for SQLite and the command line.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"agentik/internal/control"
	"agentik/internal/launch"
	"agentik/internal/paths"
	"agentik/monitor/database"
	"agentik/monitor/database/relay"
	"agentik/shell"
	"agentik/shell/machine"
	"agentik/shell/surface"
)

func main() {
	err := run()
	if errors.Is(err, surface.ErrNoDisplay) || errors.Is(err, surface.ErrNoLayerShell) {
		err = fmt.Errorf("%w\n`agentik sessions` and `agentik demo --screenshot FILE` work without one", err)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "agentik:", err)
		os.Exit(1)
	}
}

func run() error {
	desktop := flag.Bool("desktop", false, "add the desktop widget")
	noPill := flag.Bool("no-pill", false, "hide the pill")
	check := flag.Bool("check", false, "only check that there is a compositor to draw on")
	var picture screenshot
	picture.addFlags()
	flag.Parse()
	if flag.NArg() > 0 {
		return fmt.Errorf("agentik-shell has no commands; try `agentik %s`", flag.Arg(0))
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	database.Register(relay.New(func() (*exec.Cmd, error) { return launch.CommandLine.Command(ctx, "read-databases") }))
	switch {
	case *check:
		return checkDisplay()
	case picture.file != "":
		return picture.save(ctx)
	}
	err := shell.Run(ctx, shell.Options{
		Pill: !*noPill, Desktop: *desktop,
		SettingsPath: paths.Config(), StateDir: paths.State(), RuntimeDir: paths.Runtime(),
		MonitorOptions: machine.MonitorOptions, Hosts: machine.Hosts(), Windows: machine.Desktop(), Messages: os.Stderr,
	})
	if errors.Is(err, control.ErrAlreadyRunning) {
		fmt.Fprintln(os.Stderr, "Agentik is already running.")
		return nil
	}
	return err
}

func checkDisplay() error {
	display, err := surface.Connect()
	if err == nil {
		display.Close()
	}
	return err
}
