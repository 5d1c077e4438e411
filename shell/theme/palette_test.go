package theme

import (
	"image/color"
	"testing"

	"pgregory.net/rapid"
)

func TestTheBuiltInColoursNeedNoCorrection(t *testing.T) {
	for _, dark := range []bool{true, false} {
		if got := NewPalette(Seed{Dark: dark}); got != builtIn(dark) {
			t.Errorf("dark %v: %+v", dark, got)
		}
	}
}

func TestEveryColourIsReadableOnAnyPalette(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		some := rapid.Map(rapid.Uint32Range(0, 0xffffff), rgb)
		p := NewPalette(Seed{
			HighContrast: rapid.Bool().Draw(t, "contrast"),
			Background:   some.Draw(t, "background"), Foreground: some.Draw(t, "foreground"), Accent: some.Draw(t, "accent"),
		})
		for _, ink := range []color.NRGBA{p.Text, p.Muted, p.Accent, p.Waiting, p.Blocked, p.Completed} {
			if ratio := p.worstContrast(ink); ratio < textContrast {
				t.Fatalf("%v has contrast %.2f on %v", ink, ratio, p.Panel)
			}
		}
	})
}
