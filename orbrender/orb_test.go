package orbrender

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
)

func newMask(side int) *image.Alpha { return image.NewAlpha(image.Rect(0, 0, side, side)) }

func totalInk(mask *image.Alpha) (sum float64) {
	for _, a := range mask.Pix {
		sum += float64(a) / 255
	}
	return sum
}

func eachOrb(t *testing.T, check func(t *testing.T, kind Kind, size float64)) {
	for kind := range kindCount {
		for _, size := range designSizes {
			t.Run(fmt.Sprint(kind, size), func(t *testing.T) { check(t, kind, size) })
		}
	}
}

// The figures were measured on Thinking Orbs 0.3.2 at phase 3.3.
func TestGeometryMatchesThinkingOrbs(t *testing.T) {
	for _, want := range []struct {
		kind        Kind
		level       detail
		dots        int
		radii, x, y float64
	}{
		{Working, small, 39, 21.27, 10.18, 9.77}, {Working, large, 516, 199.46, 32.22, 32.02},
		{Searching, small, 54, 27.67, 9.67, 9.82}, {Searching, large, 204, 140.83, 30.58, 32.62},
		{Verifying, large, 138, 88.76, 31.25, 31.11},
		{AwaitingInput, small, 42, 19.41, 10, 9.93}, {AwaitingInput, large, 134, 77.01, 32, 31.88},
		{Connecting, small, 9, 6.56, 10.80, 9.69}, {Connecting, large, 48, 43.66, 32.06, 31.04},
		{Integrating, small, 35, 15.38, 10.10, 9.62}, {Integrating, large, 153, 88.80, 32.34, 32.35},
		{Creating, small, 208, 76.44, 10.01, 8.30}, {Creating, large, 566, 311.17, 32, 26.55},
		{Pausing, small, 120, 64.07, 10, 10}, {Pausing, large, 484, 308.39, 32, 32},
		{Planning, small, 18, 14.96, 10, 10.54}, {Planning, large, 24, 24.94, 32, 33.73},
	} {
		if want.kind == Verifying && runtime.GOARCH != "amd64" {
			t.Log("skipping verifying: without borderNudge it depends on how the CPU rounds")
			continue
		}
		size := designSizes[want.level]
		var s scene
		newModel(want.kind, size, styles[want.kind][want.level]).compose(&s, 3.3)
		var radii, weights, x, y float64
		for _, d := range s.dots[:s.dotCount] {
			weight := float64(d.radius * d.ink)
			radii, weights = radii+float64(d.radius), weights+weight
			x, y = x+weight*float64(d.x), y+weight*float64(d.y)
		}
		x, y = size/2+x/weights, size/2+y/weights
		if s.dotCount != want.dots || max(math.Abs(radii-want.radii), math.Abs(x-want.x), math.Abs(y-want.y)) > 0.01 {
			t.Errorf("got %d dots, radii %.2f, centre %.2f, %.2f; want %+v", s.dotCount, radii, x, y, want)
		}
	}
}

func TestOrbsMoveAndStayInTheirBox(t *testing.T) {
	eachOrb(t, func(t *testing.T, kind Kind, size float64) {
		random, m := rand.New(rand.NewPCG(1, 2)), modelFor(kind, detailFor(size))
		first, later := newMask(int(size)), newMask(int(size))
		for range 50 {
			seconds := (random.Float64() - 0.1) * 365 * 24 * 3600
			var s scene
			m.compose(&s, m.rate*seconds)
			for _, d := range s.dots[:s.dotCount] {
				if reach := max(d.x, -d.x, d.y, -d.y) + d.radius; !(float64(reach) < size/2) {
					t.Fatalf("at %v s, %+v leaves the box", seconds, d)
				}
			}
			if s.linkCount == maxLinks {
				t.Fatalf("at %v s, links were dropped", seconds)
			}
			Draw(first, kind, size, 1, seconds)
			Draw(later, kind, size, 1, seconds+0.25)
			if bytes.Equal(first.Pix, later.Pix) {
				t.Fatalf("at %v s, nothing moves", seconds)
			}
		}
	})
}

func TestDrawingAllocatesNothing(t *testing.T) {
	eachOrb(t, func(t *testing.T, kind Kind, size float64) {
		mask := newMask(Side(size, 1.5))
		if n := testing.AllocsPerRun(3, func() {
			Draw(mask, kind, size, 1.5, StillSeconds(kind, size))
			AttentionRing(mask, size, 1.5, 1)
		}); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}

func TestDrawReplacesItsMaskAndNothingElse(t *testing.T) {
	eachOrb(t, func(t *testing.T, kind Kind, size float64) {
		whole, fresh := newMask(30), newMask(12)
		copy(whole.Pix, bytes.Repeat([]byte{7}, len(whole.Pix)))
		part := image.Rect(5, 9, 17, 21) // too small for the orb
		Draw(whole.SubImage(part).(*image.Alpha), kind, size, 1, 2)
		Draw(fresh, kind, size, 1, 2)
		for i, got := range whole.Pix {
			at, want := image.Pt(i%30, i/30), uint8(7)
			if at.In(part) {
				want = fresh.AlphaAt(at.X-5, at.Y-9).A
			}
			if got != want {
				t.Fatalf("%v is %d, want %d", at, got, want)
			}
		}
	})
}

func TestDiscKeepsItsAreaBetweenPixels(t *testing.T) {
	random, mask := rand.New(rand.NewPCG(3, 4)), newMask(12)
	for range 2000 {
		at, radius := point{5 + random.Float64(), 5 + random.Float64()}, 0.3+3*random.Float64()
		on := newSheet(mask)
		on.disc(at, radius, 1)
		if ratio := totalInk(mask) / (math.Pi * radius * radius); math.Abs(ratio-1) > 0.06 {
			t.Fatalf("radius %.2f at %v has %.2f of its area", radius, at, ratio)
		}
	}
}

func TestAttentionRingPulsesOnceASecond(t *testing.T) {
	mask := newMask(40)
	for seconds, want := range map[float64]float64{0.25: 0.45 * 0.70, 0.75: 0.425 * 0.38, 9.25: 0.45 * 0.70} {
		AttentionRing(mask, 20, 2, seconds)
		if got := totalInk(mask) / (2 * math.Pi * 40 * 0.035 * 40); math.Abs(got/want-1) > 0.03 {
			t.Errorf("at %v s, radius times opacity is %.3f, want %.3f", seconds, got, want)
		}
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, orb := range []struct{ size, scale float64 }{{20, 1}, {32, 2}} {
		for kind := range kindCount {
			b.Run(fmt.Sprintf("%v@%vx/%v", orb.size, orb.scale, kind), func(b *testing.B) {
				mask := newMask(Side(orb.size, orb.scale))
				for seconds := 0.0; b.Loop(); seconds += 1.0 / 60 {
					Draw(mask, kind, orb.size, orb.scale, seconds)
				}
			})
		}
	}
}
