package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/adrg/xdg"

	"agentik/internal/control"
	"agentik/internal/filewatch"
	"agentik/internal/paths"
	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/machine"
	"agentik/shell/watch"
)

// watch follows the running Agentik whenever there is one, and otherwise looks for itself.
// A bar often starts first, and only the running Agentik knows of chats and requests.
func (s *sessionSource) watch(ctx context.Context, show func(monitor.Snapshot) error) error {
	var following sync.WaitGroup
	defer following.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	socketChanged := make(chan struct{}, 1)
	following.Go(func() {
		// If the socket cannot be watched, neither can the settings, and that is reported.
		_ = filewatch.Run(ctx, []string{control.SocketPath(paths.Runtime())}, func() {
			select {
			case socketChanged <- struct{}{}:
			default:
			}
		})
	})
	select {
	case <-socketChanged: // the watch is in place
	case <-ctx.Done():
	}
	show = s.withHistory(show)
	for ctx.Err() == nil {
		err := followRunning(ctx, show)
		if err == nil && ctx.Err() == nil {
			err = s.watchAlone(ctx, show, socketChanged)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sessionSource) withHistory(show func(monitor.Snapshot) error) func(monitor.Snapshot) error {
	if len(s.history.Sessions) == 0 {
		return show
	}
	var excluded monitor.Exclusions
	return func(snapshot monitor.Snapshot) error {
		s.history = snapshot.WithHistory(s.history)
		if config, err := settings.Load(paths.Config()); err == nil { // whoever follows the settings reports a mistake
			excluded = monitor.Exclude(config.ExcludedProjects, xdg.Home)
		}
		return show(excluded.Hide(s.history))
	}
}

// followRunning returns nil when there is no running Agentik, or no longer.
func followRunning(ctx context.Context, show func(monitor.Snapshot) error) error {
	err := control.Sessions.Stream(ctx, paths.Runtime(), control.SessionsArgs{Watch: true}, func(document json.RawMessage) error {
		var snapshot monitor.Snapshot
		if err := json.Unmarshal(document, &snapshot); err != nil {
			return err
		}
		return show(snapshot)
	})
	if ctx.Err() != nil || errors.Is(err, control.ErrNotRunning) || errors.Is(err, control.ErrLost) {
		return nil
	}
	return err
}

// watchAlone returns nil when Agentik has started, or the settings call for another monitor.
func (s *sessionSource) watchAlone(ctx context.Context, show func(monitor.Snapshot) error, socketChanged <-chan struct{}) error {
	config, err := settings.Load(paths.Config())
	if err != nil {
		return err
	}
	sources := watch.Sources{Monitor: newMonitor(config), Hosts: machine.Hosts(), Desktop: machine.Desktop()}
	defer sources.Hosts.Close()
	configureHosts(sources.Hosts, config)
	var following sync.WaitGroup
	defer following.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	following.Go(func() {
		defer stop()
		awaitStart(ctx, socketChanged)
	})
	reload := func() {
		switch next, err := settings.Load(paths.Config()); {
		case err != nil:
			fmt.Fprintln(s.messages, "agentik:", err)
		case !reflect.DeepEqual(next.Harness, config.Harness):
			stop()
		default:
			sources.Monitor.SetExcluded(next.ExcludedProjects)
			configureHosts(sources.Hosts, next)
		}
	}
	following.Go(func() {
		// The list is still worth having if settings cannot be followed.
		if err := filewatch.Run(ctx, []string{paths.Config()}, reload); err != nil && ctx.Err() == nil {
			fmt.Fprintln(s.messages, "agentik: changes to the settings will not be noticed:", err)
		}
	})
	var showErr error
	err = watch.Run(ctx, sources, func(snapshot monitor.Snapshot) {
		if ctx.Err() != nil { // a scan that was cut short is no list
			return
		}
		if showErr = show(snapshot); showErr != nil {
			stop()
		}
	})
	return errors.Join(err, showErr)
}

// awaitStart returns when an Agentik answers on a new socket, or ctx ends.
func awaitStart(ctx context.Context, socketChanged <-chan struct{}) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-socketChanged:
			if _, err := control.Sessions.Call(ctx, paths.Runtime(), control.SessionsArgs{}); err == nil {
				return
			}
		}
	}
}
