// Package portal talks to the desktop portal.
package portal

import (
	"context"
	"image/color"

	"github.com/godbus/dbus/v5"

	"agentik/shell/bus"
)

const (
	service    = "org.freedesktop.portal.Desktop"
	objectPath = "/org/freedesktop/portal/desktop"

	settingsInterface = "org.freedesktop.portal.Settings"
	freedesktop       = "org.freedesktop.appearance"
	gnome             = "org.gnome.desktop.interface"
)

// Appearance is what the desktop prefers. The zero value means no preference.
type Appearance struct {
	Light        bool
	Accent       color.NRGBA
	HighContrast bool
	ReduceMotion bool
}

// WatchAppearance reports the desktop's preferences at the start and at each change, until ctx ends.
func WatchAppearance(ctx context.Context, report func(Appearance)) {
	bus.Keep(ctx, func(conn *dbus.Conn) {
		signals := make(chan *dbus.Signal, 8)
		conn.Signal(signals)
		changes := []dbus.MatchOption{dbus.WithMatchInterface(settingsInterface), dbus.WithMatchMember("SettingChanged")}
		if conn.AddMatchSignal(changes...) != nil || conn.AddMatchSignal(bus.OwnerChanges(service)...) != nil {
			return
		}
		// Only the first read may start the portal, or one that crashes would be restarted for ever.
		for flags, connected := dbus.Flags(0), true; connected; flags = dbus.FlagNoAutoStart {
			if appearance, err := readAppearance(ctx, conn, flags); err == nil {
				report(appearance)
			}
			_, connected = <-signals
		}
	})
}

func readAppearance(ctx context.Context, conn *dbus.Conn, flags dbus.Flags) (Appearance, error) {
	ctx, cancel := context.WithTimeout(ctx, bus.CallTimeout)
	defer cancel()
	var all map[string]map[string]dbus.Variant
	call := conn.Object(service, objectPath).CallWithContext(ctx, settingsInterface+".ReadAll", flags, []string{freedesktop, gnome})
	if err := call.Store(&all); err != nil {
		return Appearance{}, err
	}
	is := func(key string, value uint32) bool { return all[freedesktop][key].Value() == value }
	const prefersLight, higher, reduced = 2, 1, 1
	return Appearance{
		Light:        is("color-scheme", prefersLight),
		Accent:       accent(all[freedesktop]["accent-color"]),
		HighContrast: is("contrast", higher),
		// Portals before 1.21 have only GNOME's key.
		ReduceMotion: is("reduced-motion", reduced) || all[gnome]["enable-animations"].Value() == false,
	}, nil
}

func accent(setting dbus.Variant) color.NRGBA {
	var rgb struct{ R, G, B float64 }
	if setting.Value() == nil || setting.Store(&rgb) != nil || min(rgb.R, rgb.G, rgb.B) < 0 || max(rgb.R, rgb.G, rgb.B) > 1 {
		return color.NRGBA{}
	}
	return color.NRGBA{R: uint8(rgb.R*255 + 0.5), G: uint8(rgb.G*255 + 0.5), B: uint8(rgb.B*255 + 0.5), A: 0xff}
}
