package main

import (
	"bytes"
	"context"
	"flag"
	"image/png"
	"os"

	"agentik/internal/launch"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/harnesses"
	"agentik/shell"
	"agentik/shell/machine"
	"agentik/shell/state"
)

// screenshot serves `agentik demo --screenshot`, which checks these flags and sets the stage.
type screenshot struct {
	file, tab string
	light     bool
	scale     float64
}

func (s *screenshot) addFlags() {
	flag.StringVar(&s.file, "screenshot", "", "draw the pill and the panel into a PNG `file`")
	flag.StringVar(&s.tab, "tab", string(state.TabSessions), "the screenshot's tab")
	flag.BoolVar(&s.light, "light", false, "draw the screenshot in the light theme")
	flag.Float64Var(&s.scale, "scale", 2, "the screenshot's scale")
}

func (s *screenshot) save(ctx context.Context) error {
	config := settings.Default()
	if s.light {
		config.Theme.Mode = settings.ModeLight
	}
	snapshot := harnesses.Monitor(machine.MonitorOptions(config)).Scan(ctx, monitor.LiveAndRecent)
	answer := func(inquiry state.Inquire) {
		inquiry.Answer(launch.CommandLine.Output(ctx, launch.Child{Arguments: inquiry.Arguments}))
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, shell.Screenshot(snapshot, config, state.Tab(s.tab), float32(s.scale), answer)); err != nil {
		return err
	}
	return os.WriteFile(s.file, encoded.Bytes(), 0o666)
}
