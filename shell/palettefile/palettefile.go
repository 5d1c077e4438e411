// Package palettefile reads the colours of Noctalia, DankMaterialShell, pywal and Omarchy.
package palettefile

import (
	"bytes"
	"cmp"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"agentik/internal/settings"
)

// Colors are the three from which a whole palette is made. Only Background is always set.
type Colors struct{ Background, Foreground, Accent color.NRGBA }

// Files lists what a palette setting, a shell's name or a path, is read from.
func Files(palette settings.Path) []string { return append(candidates(palette), dankSession()) }

func candidates(palette settings.Path) []string {
	switch strings.ToLower(string(palette)) {
	case "noctalia":
		return []string{filepath.Join(cmp.Or(os.Getenv("NOCTALIA_CONFIG_DIR"), filepath.Join(xdg.ConfigHome, "noctalia")), "colors.json")}
	case "dms", "dankmaterialshell":
		return []string{filepath.Join(xdg.CacheHome, "DankMaterialShell", "dms-colors.json")}
	case "pywal", "wal":
		return []string{filepath.Join(cmp.Or(os.Getenv("PYWAL_CACHE_DIR"), filepath.Join(xdg.CacheHome, "wal")), "colors.json")}
	case "omarchy":
		const theme = "omarchy/current/theme/colors.toml"
		return []string{filepath.Join(xdg.Home, ".local/state", theme), filepath.Join(xdg.Home, ".config", theme)}
	default:
		return []string{string(palette)}
	}
}

func dankSession() string { return filepath.Join(xdg.StateHome, "DankMaterialShell", "session.json") }

// Read returns the colours that a palette setting names now.
func Read(palette settings.Path) (Colors, error) {
	paths := candidates(palette)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return readFile(path)
		}
	}
	return Colors{}, fmt.Errorf("theme.palette: %s is not a file; name one, or noctalia, dms, pywal or omarchy", paths[len(paths)-1])
}

// written is the three colours as a file spells them.
type written struct{ Background, Foreground, Accent string }

func readFile(path string) (Colors, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Colors{}, err
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	var found written
	if strings.EqualFold(filepath.Ext(path), ".toml") {
		err = toml.Unmarshal(text, &found)
	} else {
		found = fromJSON(gjson.ParseBytes(text))
	}
	if err != nil {
		return Colors{}, fmt.Errorf("%s: %w", path, err)
	}
	var background, foreground, accent settings.Color
	if err := background.UnmarshalText([]byte(found.Background)); err != nil {
		return Colors{}, fmt.Errorf("%s: background: %w", path, err)
	}
	// Agentik's own colours stand in for the other two.
	_ = foreground.UnmarshalText([]byte(found.Foreground))
	_ = accent.UnmarshalText([]byte(found.Accent))
	return Colors{color.NRGBA(background), color.NRGBA(foreground), color.NRGBA(accent)}, nil
}

func fromJSON(file gjson.Result) written {
	pick := func(from gjson.Result, background, foreground, accent string) written {
		return written{from.Get(background).Str, from.Get(foreground).Str, from.Get(accent).Str}
	}
	switch {
	case file.Get("mSurface").Exists():
		return pick(file, "mSurface", "mOnSurface", "mPrimary")
	case file.Get("colors.dark").Exists():
		scheme := "colors.dark"
		if session, _ := os.ReadFile(dankSession()); gjson.GetBytes(session, "isLightMode").Bool() {
			scheme = "colors.light"
		}
		return pick(file.Get(scheme), "surface", "on_surface", "primary")
	case file.Get("special").Exists():
		return pick(file, "special.background", "special.foreground", "colors.color4")
	default:
		return pick(file, "background", "foreground", "accent")
	}
}
