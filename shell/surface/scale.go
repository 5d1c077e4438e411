package surface

import "image"

// scale is the number of pixels to a logical pixel, in 120ths as the protocol counts it.
type scale int

const unscaled scale = 120

func (s scale) factor() float32 { return float32(s) / float32(unscaled) }

// pixels rounds half away from zero, as fractional-scale-v1 asks.
func (s scale) pixels(logical image.Point) image.Point {
	const half = int(unscaled / 2)
	return logical.Mul(int(s)).Add(image.Pt(half, half)).Div(int(unscaled))
}

// logical returns the least logical rectangle that covers r, which lies within the surface.
func (s scale) logical(r image.Rectangle) image.Rectangle {
	if r.Empty() {
		return image.Rectangle{}
	}
	roundUp := image.Pt(int(s)-1, int(s)-1)
	return image.Rectangle{
		Min: r.Min.Mul(int(unscaled)).Div(int(s)),
		Max: r.Max.Mul(int(unscaled)).Add(roundUp).Div(int(s)),
	}
}

// snap shortens a logical length a little, if that makes it a whole number of
// pixels. Other lengths are resampled at some positions, which blurs text and loses thin borders.
func (s scale) snap(length int) int {
	const mostLost = 11
	for shorter := length; shorter > 0 && length-shorter <= mostLost; shorter-- {
		if shorter*int(s)%int(unscaled) == 0 {
			return shorter
		}
	}
	return length
}
