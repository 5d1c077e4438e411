package shell

import (
	"context"
	"reflect"
	"slices"

	"agentik/internal/filewatch"
	"agentik/internal/settings"
	"agentik/shell/state"
)

func (a *app) lastGoodSettings() string { return settings.LastGoodPath(a.StateDir) }

func (a *app) watchSettings() {
	a.watchFiles([]string{a.SettingsPath}, func(ctx context.Context) {
		loaded, err := settings.LoadAndKeep(a.SettingsPath, a.lastGoodSettings())
		a.post(ctx, func() {
			a.setProblem(state.ConcernSettings, err)
			if err == nil {
				a.applySettings(loaded)
			}
		})
	})
}

// watchFiles calls read, on a worker, now and whenever one of the files changes.
func (a *app) watchFiles(files []string, read func(context.Context)) context.CancelFunc {
	return a.spawn(func(ctx context.Context) {
		if err := filewatch.Run(ctx, files, func() { read(ctx) }); err != nil {
			a.post(ctx, func() { a.log(err) })
		}
	})
}

func (a *app) changeSetting(change settings.Change) {
	// Done in place: two edits must not overtake each other, and the file is small.
	edited, err := settings.Edit(a.SettingsPath, change)
	if err != nil {
		a.report(err)
		return
	}
	a.setProblem(state.ConcernSettings, nil)
	a.applySettings(edited)
}

func (a *app) applySettings(next settings.Settings) {
	previous := *a.model.Settings()
	if reflect.DeepEqual(previous, next) {
		return
	}
	a.model.SetSettings(next)
	a.Hosts.Configure(&next)
	a.keeper.Configure(&next)
	a.configureDesk(next)
	a.chats.engine.Configure(next, a.MonitorOptions(next))
	if !reflect.DeepEqual(previous.Harness, next.Harness) {
		a.watchSessions()
	}
	if !slices.Equal(previous.ExcludedProjects, next.ExcludedProjects) {
		a.sessions.monitor.SetExcluded(next.ExcludedProjects)
		for view := range a.windows.panelViews() {
			view.ClosePages()
		}
	}
	if next.Privacy && !previous.Privacy {
		a.notifier.Send(a.model.WithdrawAll())
	}
	if previous.Theme.Palette != next.Theme.Palette {
		a.watchPalette()
	}
	a.restyle()
	a.placeSurfaces()
}
