package canvastest

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

// UpdateVariable names the environment variable that, when set, rewrites golden images.
const UpdateVariable = "AGENTIK_UPDATE_GOLDEN"

// CPUs round differently, which moves an edge's coverage a little. So a few
// pixels may differ by more than the noise, and none by more than the limit.
const (
	noise         = 3
	limit         = 48
	noisyPerMille = 2
)

// Golden compares the screen with testdata/NAME.png.
func (s *Screen) Golden(name string) {
	s.t.Helper()
	Golden(s.t, name, s.Image())
}

// Golden compares img with testdata/NAME.png. If they differ, it saves img and says where.
func Golden(t testing.TB, name string, img image.Image) {
	t.Helper()
	path := filepath.Join("testdata", name+".png")
	if os.Getenv(UpdateVariable) != "" {
		Save(t, path, img)
		return
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; set %s=1 to write it", err, UpdateVariable)
	}
	want, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatalf("decode %s: %v", path, err)
	}
	if err := compare(toRGBA(img), toRGBA(want)); err != nil {
		folder, mkdirErr := os.MkdirTemp("", "agentik-golden-") // outlives the test, to be looked at
		if mkdirErr != nil {
			t.Fatalf("%s: %v; and cannot save the image: %v", path, err, mkdirErr)
		}
		drawn := filepath.Join(folder, filepath.Base(path))
		Save(t, drawn, img)
		t.Errorf("%s: %v; see %s, and set %s=1 to accept it", path, err, drawn, UpdateVariable)
	}
}

// Save writes img as a PNG file.
func Save(t testing.TB, path string, img image.Image) {
	t.Helper()
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, img); err != nil {
		t.Fatalf("encode %s: %v", path, err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, encoded.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

func toRGBA(img image.Image) *image.RGBA {
	rgba := image.NewRGBA(image.Rectangle{Max: img.Bounds().Size()})
	draw.Draw(rgba, rgba.Rect, img, img.Bounds().Min, draw.Src)
	return rgba
}

func compare(got, want *image.RGBA) error {
	if got.Rect != want.Rect {
		return fmt.Errorf("the size is %v, want %v", got.Rect.Size(), want.Rect.Size())
	}
	var noisy, worst int
	var where image.Rectangle
	for i := 0; i < len(got.Pix); i += 4 {
		difference := 0
		for channel := i; channel < i+4; channel++ {
			d := int(got.Pix[channel]) - int(want.Pix[channel])
			difference = max(difference, d, -d)
		}
		if difference > noise {
			x, y := i%got.Stride/4, i/got.Stride
			noisy, worst, where = noisy+1, max(worst, difference), where.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	if worst > limit || noisy*1000 > noisyPerMille*len(got.Pix)/4 {
		return fmt.Errorf("%d pixels within %v differ, by up to %d of 255", noisy, where, worst)
	}
	return nil
}
