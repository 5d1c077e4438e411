package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"agentik/internal/demo"
	"agentik/internal/launch"
	"agentik/shell/state"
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
	completeFlag(command, "tab", state.Tabs)
	return command
}

func (f *demoFlags) run(command *cobra.Command, _ []string) (err error) {
	// A closed terminal must not leave the scratch home behind.
	untilHangup, release := signal.NotifyContext(command.Context(), syscall.SIGHUP)
	defer release()
	command.SetContext(untilHangup)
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
	_, err = launch.Shell.Output(ctx, launch.Child{
		Arguments: []string{"--screenshot", f.screenshot, "--tab", string(tab), fmt.Sprint("--scale=", f.scale), fmt.Sprint("--light=", f.light)},
		Env:       f.environ(stage, "PATH", "LANG", "TZ"),
	})
	return err
}

// environ is the stage's environment and the named variables of ours, so that nothing run with it can reach the user's own files.
func (f *demoFlags) environ(stage *demo.Stage, inherited ...string) []string {
	env := append(stage.Environ(), f.quotas)
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func (f *demoFlags) runOnStage(command *cobra.Command, stage *demo.Stage) error {
	if err := checkDisplay(command.Context()); err != nil {
		return err
	}
	socket := cmp.Or(os.Getenv("WAYLAND_DISPLAY"), "wayland-0")
	if !filepath.IsAbs(socket) {
		socket = filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), socket)
	}
	app, err := launch.Shell.Command(command.Context(), f.arguments()...)
	if err != nil {
		return err
	}
	app.Env = f.environ(stage, "PATH", "LANG", "TZ", "DBUS_SESSION_BUS_ADDRESS", "LD_LIBRARY_PATH",
		"NIRI_SOCKET", "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE")
	app.Env = append(app.Env, "WAYLAND_DISPLAY="+socket, "XDG_RUNTIME_DIR="+stage.Home)
	if err := os.Symlink(filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "hypr"), filepath.Join(stage.Home, "hypr")); err != nil {
		return err
	}
	app.Stderr = command.ErrOrStderr()
	app.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	fmt.Fprintf(command.ErrOrStderr(), "Click the pill, or run: XDG_RUNTIME_DIR=%s agentik panel-toggle\nCtrl+C ends the demo.\n", stage.Home)
	if err := app.Run(); command.Context().Err() == nil {
		return err
	}
	return nil
}
