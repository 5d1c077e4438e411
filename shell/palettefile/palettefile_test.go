package palettefile

import (
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"agentik/internal/settings"
)

func scratchHome(t *testing.T) (write func(name, text string)) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "NOCTALIA_CONFIG_DIR", "PYWAL_CACHE_DIR"} {
		t.Setenv(name, "")
	}
	xdg.Reload()
	return func(name, text string) {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEachShellsFile(t *testing.T) {
	write := scratchHome(t)
	write(".config/noctalia/colors.json", "\uFEFF"+`{"mSurface":"#010101","mOnSurface":"#020202","mPrimary":"#030303"}`)
	write(".cache/wal/colors.json", `{"special":{"background":"#010101","foreground":"#020202"},"colors":{"color4":"#030303"}}`)
	write(".config/omarchy/current/theme/colors.toml", "background = '#010101'\r\nforeground = '#020202'\r\naccent = '#030303'\r\ncolor0 = '#000000'")
	write(".cache/DankMaterialShell/dms-colors.json",
		`{"colors":{"dark":{"surface":"#090909"},"light":{"surface":"#010101","on_surface":"#020202","primary":"#030303"}}}`)
	write(".local/state/DankMaterialShell/session.json", `{"isLightMode":true}`)
	grey := func(level uint8) color.NRGBA { return color.NRGBA{level, level, level, 0xff} }
	for _, name := range []settings.Path{"noctalia", "Pywal", "omarchy", "dms"} {
		if got, err := Read(name); err != nil || got != (Colors{grey(1), grey(2), grey(3)}) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	scratchHome(t)(".cache/wal/colors.json", `{"special":{"backg`)
	for name, want := range map[settings.Path]string{"pywal": "colors.json: background:", "noctalla": "noctalla is not a file"} {
		if _, err := Read(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
