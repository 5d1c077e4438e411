package plain

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestHostileTextIsTamed(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{Text("a\x1b[2Jb\r\n\tc\u202Ed\xff"), "a[2Jb\n\tcd\uFFFD"},
		{Text("e" + strings.Repeat("\u0301\u200d", 2)), "e" + strings.Repeat("\u0301\u200d", 2)},
		{Text("e" + strings.Repeat("\u0301", 500)), "e" + strings.Repeat("\u0301", maxMarks)},
		{Line("  one\n\ttwo  ", 20), "one two"},
		{Abbreviated(999) + " " + Abbreviated(1234) + " " + Abbreviated(999_600), "999 1.2k 1.0M"},
		{Line("日本語のテキスト", 4), "日本語…"},
		{Visible("rm\u200b -rf\u00a0/\r\n\u3164"), "rm<U+200B> -rf<U+00A0>/<U+000D>\n<U+3164>"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestLineIsAlwaysOneShortLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(1, 20).Draw(t, "limit")
		line := Line(rapid.String().Draw(t, "text")+string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")), limit)
		if !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) || utf8.RuneCountInString(line) > limit+1 {
			t.Fatalf("got %q", line)
		}
	})
}
