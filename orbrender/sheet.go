package orbrender

import (
	"image"
	"math"
)

// sheet is a mask to draw on, in pixels from its top left corner.
type sheet struct {
	pixels                []uint8
	stride, width, height int
	centre                point
}

// newSheet clears dst and wraps it.
func newSheet(dst *image.Alpha) sheet {
	width, height := dst.Rect.Dx(), dst.Rect.Dy()
	for y := range height {
		clear(dst.Pix[y*dst.Stride:][:width])
	}
	return sheet{dst.Pix, dst.Stride, width, height, point{float64(width) / 2, float64(height) / 2}}
}

// cover lays ink, from 0 to 1, over a pixel.
func cover(pixel *uint8, ink float64) { *pixel += uint8(int32(ink*float64(^*pixel) + 0.5)) }

// span returns the pixels, of limit, that lie between two coordinates.
func span(from, to float64, limit int) (first, end int) {
	return max(int(from), 0), min(int(to+1), limit)
}

// overlap returns how much of a pixel lies between two coordinates.
func overlap(pixel int, from, to float64) float64 {
	return clamp(to-float64(pixel)) - clamp(from-float64(pixel))
}

// maxSquareRadius is where sampling a disc at pixel centres starts to give its area within 5%.
const maxSquareRadius = 1.3

// disc lays ink in proportion to a disc's true area, so that it keeps its brightness between pixels.
func (s *sheet) disc(at point, radius, ink float64) {
	if radius < maxSquareRadius {
		s.square(at, radius*math.SqrtPi/2, ink)
		return
	}
	// An edge that is linear in the squared distance has the disc's area and needs no root.
	reach := math.Sqrt(radius*radius+radius) - 0.5
	left, right := span(at.x-reach, at.x+reach, s.width)
	top, bottom := span(at.y-reach, at.y+reach, s.height)
	slope := 0.5 / radius
	for y := top; y < bottom; y++ {
		dy := float64(y) + 0.5 - at.y
		peak := 0.5 + (radius*radius-dy*dy)*slope
		row := s.pixels[y*s.stride:]
		for x := left; x < right; x++ {
			dx := float64(x) + 0.5 - at.x
			cover(&row[x], ink*clamp(peak-dx*dx*slope))
		}
	}
}

// square stands in for a tiny disc: it looks the same, and its coverage is exact.
func (s *sheet) square(at point, halfSide, ink float64) {
	left, right := span(at.x-halfSide, at.x+halfSide, s.width)
	top, bottom := span(at.y-halfSide, at.y+halfSide, s.height)
	var columns [4]float64
	for x := left; x < right; x++ {
		columns[x-left] = ink * overlap(x, at.x-halfSide, at.x+halfSide)
	}
	for y := top; y < bottom; y++ {
		height := overlap(y, at.y-halfSide, at.y+halfSide)
		row := s.pixels[y*s.stride:]
		for x := left; x < right; x++ {
			cover(&row[x], columns[x-left]*height)
		}
	}
}

// line draws a thin line, one slice for each pixel along its longer direction.
func (s *sheet) line(from, to point, width, ink float64) {
	alongLimit, acrossLimit, alongStep, acrossStep := s.width, s.height, 1, s.stride
	if math.Abs(to.y-from.y) > math.Abs(to.x-from.x) {
		from, to = point{from.y, from.x}, point{to.y, to.x}
		alongLimit, acrossLimit, alongStep, acrossStep = s.height, s.width, s.stride, 1
	}
	if from.x > to.x {
		from, to = to, from
	}
	if from.x == to.x {
		return
	}
	slope := (to.y - from.y) / (to.x - from.x)
	halfSlice := width / 2 * math.Sqrt(1+slope*slope)
	start, end := span(from.x, to.x, alongLimit)
	for along := start; along < end; along++ {
		middle := from.y + slope*(float64(along)+0.5-from.x)
		sliceInk := ink * overlap(along, from.x, to.x)
		first, last := span(middle-halfSlice, middle+halfSlice, acrossLimit)
		for across := first; across < last; across++ {
			cover(&s.pixels[along*alongStep+across*acrossStep], sliceInk*overlap(across, middle-halfSlice, middle+halfSlice))
		}
	}
}
