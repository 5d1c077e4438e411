package main

import (
	"context"
	"os"
	"time"

	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/monitor/remote"
	"agentik/shell/machine"
)

// hostsAnswerWithin is how long a single listing waits for other machines.
const hostsAnswerWithin = 5 * time.Second

// configureHosts opens no links at the far end of another machine's link.
func configureHosts(hosts *remote.Hosts, config settings.Settings) {
	if os.Getenv(remote.LocalOnlyVariable) == "" {
		hosts.Configure(&config)
	}
}

// withHosts asks the other machines once, and adds their sessions.
func withHosts(ctx context.Context, local monitor.Snapshot) (monitor.Snapshot, error) {
	config, err := settings.Load(paths.Config())
	if err != nil {
		return local, err
	}
	hosts := machine.Hosts()
	defer hosts.Close()
	configureHosts(hosts, config)
	hosts.Settle(ctx, hostsAnswerWithin)
	return hosts.Merge(local), ctx.Err()
}
