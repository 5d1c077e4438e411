package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"agentik/internal/filewatch"
	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/waybar"
)

func waybarCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "waybar",
		Short: "Stream JSON for a Waybar custom module",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// Beside the running Agentik a mistake goes in the tooltip. Without it, the watch below stops.
			config, err := settings.LoadOrLastGood(paths.Config(), settings.LastGoodPath(paths.State()))
			stream := &barStream{model: state.New(config), out: command.OutOrStdout()}
			stream.model.SetProblem(state.ConcernSettings, err)
			var following sync.WaitGroup
			defer following.Wait()
			ctx, stop := context.WithCancel(command.Context())
			defer stop()
			following.Go(func() {
				if err := filewatch.Run(ctx, []string{paths.Config()}, stream.reloadSettings); err != nil && ctx.Err() == nil {
					fmt.Fprintln(command.ErrOrStderr(), "agentik: changes to the settings will not be noticed:", err)
				}
			})
			source := sessionSource{messages: command.ErrOrStderr()}
			return source.watch(ctx, stream.observe)
		},
	}
}

// barStream prints a line whenever what the bar shows has changed.
type barStream struct {
	mutex   sync.Mutex // guards the fields below
	model   *state.Model
	out     io.Writer
	printed waybar.Module
}

func (b *barStream) observe(snapshot monitor.Snapshot) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.model.Observe(snapshot, time.Now())
	return b.print()
}

// reloadSettings lets privacy take effect at once.
func (b *barStream) reloadSettings() {
	config, err := settings.Load(paths.Config())
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.model.SetProblem(state.ConcernSettings, err); err == nil {
		b.model.SetSettings(config)
	}
	if b.model.Loaded() {
		_ = b.print() // the next snapshot meets the same fault, and ends the stream
	}
}

func (b *barStream) print() error {
	module := waybar.Describe(b.model, time.Now())
	if reflect.DeepEqual(module, b.printed) {
		return nil
	}
	b.printed = module
	encoder := json.NewEncoder(b.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(module)
}
