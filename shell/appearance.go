package shell

import (
	"cmp"
	"context"
	"image/color"

	"agentik/internal/settings"
	"agentik/shell/palettefile"
	"agentik/shell/portal"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// appearance is what decides the look, besides the settings.
type appearance struct {
	desktop     portal.Appearance
	palette     palettefile.Colors
	stopPalette context.CancelFunc
	look        theme.Look
}

func (a *app) watchAppearance() {
	a.watchPalette()
	a.spawn(func(ctx context.Context) {
		portal.WatchAppearance(ctx, func(desktop portal.Appearance) {
			a.post(ctx, func() {
				a.appearance.desktop = desktop
				a.model.SetPreferences(state.Preferences{ReduceMotion: desktop.ReduceMotion, HighContrast: desktop.HighContrast})
				a.restyle()
			})
		})
	})
}

// watchPalette follows the palette file that the settings name, in place of any earlier one.
func (a *app) watchPalette() {
	if a.appearance.stopPalette != nil {
		a.appearance.stopPalette()
	}
	a.appearance.palette = palettefile.Colors{}
	a.setProblem(state.ConcernPalette, nil)
	palette := a.model.Settings().Theme.Palette
	if palette == "" {
		return
	}
	a.appearance.stopPalette = a.watchFiles(palettefile.Files(palette), func(ctx context.Context) {
		colors, err := palettefile.Read(palette)
		a.post(ctx, func() {
			a.setProblem(state.ConcernPalette, err)
			if err == nil {
				a.appearance.palette = colors
				a.restyle()
			}
		})
	})
}

func (a *app) restyle() {
	a.appearance.look = lookOf(a.model, a.appearance)
	for window := range a.windows.all() {
		window.theme.SetLook(a.appearance.look)
	}
	a.redraw()
}

// lookOf lets the settings override the palette file, and that the desktop.
func lookOf(model *state.Model, from appearance) theme.Look {
	chosen := model.Settings().Theme
	seed := theme.Seed{
		Dark:         chosen.Mode == settings.ModeDark || chosen.Mode == settings.ModeAuto && !from.desktop.Light,
		HighContrast: model.HighContrast(),
		Accent:       cmp.Or(color.NRGBA(chosen.Accent), from.palette.Accent, from.desktop.Accent),
	}
	if background := from.palette.Background; chosen.Mode == settings.ModeAuto || theme.IsDark(background) == seed.Dark {
		seed.Background, seed.Foreground = background, from.palette.Foreground
	}
	return theme.Look{Palette: theme.NewPalette(seed), Font: chosen.Font, OrbSpeed: model.OrbSpeed()}
}
