package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"agentik/internal/demo"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/shell"
	"agentik/shell/state"
	"agentik/shell/surface"
)

type demoFlags struct {
	surfaces
	screenshot, tab string
	light           bool
	scale           float32
	quotas          string // the variable that stands in for Oh My Pi
}

func demoCommand() *cobra.Command {
	var flags demoFlags
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run on scripted agents in a scratch home",
		Args:  cobra.NoArgs,
		RunE:  flags.run,
	}
	flags.addFlags(command)
	command.Flags().StringVar(&flags.screenshot, "screenshot", "", "draw the pill and the panel into a PNG `file`; needs no compositor")
	command.Flags().StringVar(&flags.tab, "tab", "", "the screenshot's tab")
	command.Flags().BoolVar(&flags.light, "light", false, "draw the screenshot in the light theme")
	command.Flags().Float32Var(&flags.scale, "scale", 2, "the screenshot's scale, from 1 to 4")
	return command
}

func (f *demoFlags) run(command *cobra.Command, _ []string) (err error) {
	home, err := os.MkdirTemp("", "agentik-demo-")
	if err != nil {
		return err
	}
	stage := demo.NewStage(home)
	defer func() { err = errors.Join(err, stage.Close(), os.RemoveAll(home)) }()
	show, err := stage.Show()
	if err != nil {
		return err
	}
	if f.quotas, err = stage.Past(time.Now()); err != nil {
		return err
	}
	if f.screenshot != "" {
		return f.saveScreenshot(command.Context(), stage)
	}
	var playing sync.WaitGroup
	defer playing.Wait()
	ctx, stop := context.WithCancel(command.Context())
	defer stop()
	playing.Go(func() { show.Play(ctx) })
	return f.runOnStage(command, stage)
}

func (f *demoFlags) saveScreenshot(ctx context.Context, stage *demo.Stage) error {
	tab, err := state.ParseTab(f.tab)
	if err != nil {
		return err
	}
	if !(f.scale >= 1 && f.scale <= 4) {
		return fmt.Errorf("--scale %v is not between 1 and 4", f.scale)
	}
	config := settings.Default()
	if f.light {
		config.Theme.Mode = settings.ModeLight
	}
	snapshot := harnesses.Monitor(stage.Options()).Scan(ctx, monitor.LiveAndRecent)
	answer := func(inquiry state.Inquire) {
		inquiry.Answer(shell.RunSelf(ctx, append(stage.Environ(), f.quotas), 0, inquiry.Arguments...))
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, shell.Screenshot(snapshot, config, tab, f.scale, answer)); err != nil {
		return err
	}
	return os.WriteFile(f.screenshot, encoded.Bytes(), 0o666)
}

// runOnStage runs a second Agentik whose whole environment is the stage's, so that nothing
// in it can reach the user's own files.
func (f *demoFlags) runOnStage(command *cobra.Command, stage *demo.Stage) error {
	display, err := surface.Connect()
	if err != nil {
		return withoutDisplayHint(err)
	}
	display.Close()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	socket := cmp.Or(os.Getenv("WAYLAND_DISPLAY"), "wayland-0")
	if !filepath.IsAbs(socket) {
		socket = filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), socket)
	}
	app := exec.CommandContext(command.Context(), self, fmt.Sprint("--desktop=", f.desktop), fmt.Sprint("--no-pill=", f.noPill))
	app.Env = append(stage.Environ(), f.quotas, "WAYLAND_DISPLAY="+socket, "XDG_RUNTIME_DIR="+stage.Home)
	for _, name := range []string{"PATH", "LANG", "TZ", "DBUS_SESSION_BUS_ADDRESS", "LD_LIBRARY_PATH",
		"NIRI_SOCKET", "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE"} {
		if value, set := os.LookupEnv(name); set {
			app.Env = append(app.Env, name+"="+value)
		}
	}
	if err := os.Symlink(filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "hypr"), filepath.Join(stage.Home, "hypr")); err != nil {
		return err
	}
	app.Stderr = command.ErrOrStderr()
	app.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	app.Cancel = func() error { return app.Process.Signal(syscall.SIGTERM) }
	fmt.Fprintf(command.ErrOrStderr(), "Click the pill, or run: XDG_RUNTIME_DIR=%s agentik panel-toggle\nCtrl+C ends the demo.\n", stage.Home)
	if err := app.Run(); command.Context().Err() == nil {
		return err
	}
	return nil
}
