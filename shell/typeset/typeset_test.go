package typeset

import (
	"image"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func lay(fonts *Fonts, text string, frame Frame) *Paragraph {
	frame.LineHeight = 20
	return fonts.Layout([]Span{{Text: text, Size: 14}}, frame)
}

func TestLinesBreakBetweenWordsAndInsideOnlyWhenTheyMust(t *testing.T) {
	var fonts Fonts
	const text = "one two three\n\nfourfourfourfourfour"
	var lines []string
	for _, line := range lay(&fonts, text, Frame{Width: 70}).lines {
		lines = append(lines, text[line[0].start:line[len(line)-1].end])
	}
	if got := strings.Join(lines, "|"); !strings.HasPrefix(got, "one two |three||fourfour") || len(lines) != 5 {
		t.Fatal(got)
	}
	if fonts.system != nil {
		t.Fatal("the system's fonts were opened for plain text")
	}
}

func TestTextStaysInItsFrameAndEveryCaretIsFound(t *testing.T) {
	var fonts Fonts
	rapid.Check(t, func(t *rapid.T) {
		text := "x" + rapid.StringOfN(rapid.SampledFrom([]rune("amW é\t\n.Ж")), 0, 80, -1).Draw(t, "text")
		frame := Frame{Width: rapid.IntRange(30, 300).Draw(t, "width"), MaxLines: rapid.IntRange(0, 3).Draw(t, "lines")}
		paragraph := lay(&fonts, text, frame)
		if paragraph.Size.X > frame.Width || frame.MaxLines > 0 && len(paragraph.lines) > frame.MaxLines {
			t.Fatalf("%v in %+v", paragraph.Size, frame)
		}
		for offset, r := range text {
			if frame.MaxLines > 0 || r == '\n' {
				continue
			}
			region := paragraph.Regions(offset, offset+1)[0]
			if found := paragraph.OffsetAt(region.Min); found != offset {
				t.Fatalf("the caret before byte %d is found at %d", offset, found)
			}
		}
	})
}

func TestRightToLeftTextRunsFromTheRight(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	var fonts Fonts
	const text = "שלום ab עולם"
	paragraph := lay(&fonts, text, Frame{Width: 300, Fill: true})
	at := func(part string) image.Rectangle {
		start := strings.Index(text, part)
		return paragraph.Regions(start, start+len(part))[0]
	}
	if at("ש").Max.X != 300 || at("a").Min.X > at("b").Min.X || at("ע").Min.X > at("a").Min.X {
		t.Fatalf("%+v", paragraph.lines)
	}
}
