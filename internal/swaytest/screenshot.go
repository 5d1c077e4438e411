package swaytest

import (
	"image"
	"image/color"
	"image/png"
	"strings"
)

// Screenshot returns the first output, in its own pixels.
func (s *Sway) Screenshot() image.Image {
	s.t.Helper()
	return s.ScreenshotOf(Output)
}

// ScreenshotOf returns the named output, in its own pixels.
func (s *Sway) ScreenshotOf(output string) image.Image {
	s.t.Helper()
	shot, err := png.Decode(strings.NewReader(s.Run("grim", "-l", "0", "-o", output, "-")))
	check(s.t, err)
	return shot
}

// WaitPixel waits until a pixel of the first output has the given colour.
func (s *Sway) WaitPixel(x, y int, want color.Color) {
	s.t.Helper()
	var got color.Color
	matches := func() bool {
		got = color.RGBAModel.Convert(s.Screenshot().At(x, y))
		return got == color.RGBAModel.Convert(want)
	}
	if !poll(matches) {
		s.t.Fatalf("pixel %d,%d stayed %v, want %v", x, y, got, want)
	}
}

// Find returns the bounds of all pixels that have exactly the given colour.
func Find(shot image.Image, want color.Color) image.Rectangle {
	r, g, b, _ := want.RGBA()
	pixels := shot.(image.RGBA64Image)
	var found image.Rectangle
	for y := shot.Bounds().Min.Y; y < shot.Bounds().Max.Y; y++ {
		for x := shot.Bounds().Min.X; x < shot.Bounds().Max.X; x++ {
			if p := pixels.RGBA64At(x, y); uint32(p.R) == r && uint32(p.G) == g && uint32(p.B) == b {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}
