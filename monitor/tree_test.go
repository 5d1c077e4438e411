package monitor

import (
	"path/filepath"
	"testing"

	"pgregory.net/rapid"
)

func TestATreeMatchesNamesAsTheLibraryDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringOfN(rapid.RuneFrom([]rune("ab.*")), 0, 6, -1).Draw(t, "pattern")
		name := rapid.StringOfN(rapid.RuneFrom([]rune("ab.")), 0, 7, -1).Draw(t, "name")
		if want, _ := filepath.Match(pattern, name); (Tree{Pattern: pattern}).matches(name) != want {
			t.Fatalf("want %t", want)
		}
	})
}
