package surface

import (
	"image"
	"testing"

	"pgregory.net/rapid"
)

func TestModalContentAlwaysLiesWithinItsAreaAndNegativeMargins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		length := func(name string) int { return rapid.IntRange(-100, 5000).Draw(t, name) }
		p := Placement{
			Anchor:    Edges(rapid.IntRange(0, 15).Draw(t, "anchor")),
			Margin:    Margin{length("top"), length("right"), length("bottom"), length("left")},
			Size:      image.Pt(length("width"), length("height")),
			MaxHeight: rapid.Float32Range(0, 2).Draw(t, "share"),
			centerX:   length("centre"),
		}
		area := image.Pt(max(1, length("area width")), max(1, length("area height")))
		got := p.place(area, scale(rapid.IntRange(60, 480).Draw(t, "scale")))
		m := p.Margin
		allowed := image.Rect(min(0, m.Left), min(0, m.Top), area.X+max(0, -m.Right), area.Y+max(0, -m.Bottom))
		if got.Empty() || !got.In(allowed) {
			t.Fatalf("%v is not in %v", got, allowed)
		}
		if p.MaxHeight > 0 && got.Dy() > max(1, int(p.MaxHeight*float32(area.Y))) {
			t.Fatalf("%v is too tall", got)
		}
	})
}

func TestUsualScalesGiveWholePixels(t *testing.T) {
	for _, s := range []scale{120, 132, 144, 150, 160, 180, 192, 200, 210, 240, 360} {
		for length := 20; length < 1000; length++ {
			if got := s.snap(length); got > length || got*int(s)%120 != 0 {
				t.Fatalf("at %v, %d became %d", s.factor(), length, got)
			}
		}
	}
}
