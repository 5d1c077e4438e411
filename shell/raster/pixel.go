package raster

import (
	"encoding/binary"
	"image/color"
)

// pixel is a premultiplied colour, 0xAARRGGBB.
type pixel uint32

const opaque = 0xff

func premultiply(c color.NRGBA) pixel {
	return packPixel(c.R, c.G, c.B, opaque).times(c.A)
}

func packPixel(r, g, b, a uint8) pixel {
	return pixel(a)<<24 | pixel(r)<<16 | pixel(g)<<8 | pixel(b)
}

func (p pixel) alpha() uint8 { return uint8(p >> 24) }

// lanes holds a pixel's four channels 16 bits apart, so that one multiplication scales them all.
type lanes uint64

const laneMask = 0x00ff00ff00ff00ff

func (p pixel) lanes() lanes { return (lanes(p) | lanes(p)<<24) & laneMask }

// over255 divides each lane by 255, rounding to nearest, and packs the result.
func (l lanes) over255() pixel {
	l += 0x0080008000800080
	l = (l + l>>8&laneMask) >> 8 & laneMask
	return pixel(l | l>>24)
}

func (p pixel) times(coverage uint8) pixel { return (p.lanes() * lanes(coverage)).over255() }

func (p pixel) over(below pixel) pixel { return p + below.times(^p.alpha()) }

func multiply(a, b uint8) uint8 { return uint8((uint32(a)*uint32(b) + 127) / 255) }

// fill sets every pixel of row. Long rows go through copy, which is vectorised.
func fill(row []pixel, p pixel) {
	const seed = 32
	head := row[:min(seed, len(row))]
	for i := range head {
		head[i] = p
	}
	for done := seed; done < len(row); done *= 2 {
		copy(row[done:], row[:done])
	}
}

// blendColor paints p over all of row.
func blendColor(row []pixel, p pixel) {
	if p.alpha() == opaque {
		fill(row, p)
		return
	}
	// Most of what lies under a tint is one flat colour.
	below, blended := pixel(0), p
	for i, current := range row {
		if current != below {
			below, blended = current, p.over(current)
		}
		row[i] = blended
	}
}

// ramp is one ink over one background at every coverage. Text lies on a flat
// colour nearly everywhere, so blending it is mostly a look-up.
type ramp struct {
	ink, background pixel
	blended         [opaque + 1]pixel

	// Another pair, and how many pixels in a row have wanted it.
	wantedInk, wantedBackground pixel
	wantedArea                  int
}

// offer changes to a pair once enough pixels have wanted it to repay working it out.
func (r *ramp) offer(ink, background pixel, area int) {
	const repayingArea = 512
	if ink == r.ink && background == r.background {
		return
	}
	if ink != r.wantedInk || background != r.wantedBackground {
		r.wantedInk, r.wantedBackground, r.wantedArea = ink, background, 0
	}
	if r.wantedArea += area; r.wantedArea < repayingArea {
		return
	}
	r.wantedArea = 0
	r.ink, r.background = ink, background
	for c := range r.blended {
		r.blended[c] = ink.times(uint8(c)).over(background)
	}
}

// blend paints any ink over row, through one coverage value for each pixel.
func (r *ramp) blend(row []pixel, ink pixel, coverage []uint8) {
	const word = 8
	background, inkMatches := r.background, ink == r.ink
	for len(coverage) > 0 {
		n := min(word, len(coverage))
		// Much of a line of text is blank.
		if n < word || binary.LittleEndian.Uint64(coverage) != 0 {
			target := row[:n]
			for i, c := range coverage[:n] {
				if below := target[i]; below == background && inkMatches {
					target[i] = r.blended[c]
				} else {
					target[i] = ink.times(c).over(below)
				}
			}
		}
		row, coverage = row[n:], coverage[n:]
	}
}

// blendPixels paints source over row at a uniform coverage.
func blendPixels(row, source []pixel, coverage uint8) {
	for i, p := range source[:len(row)] {
		if p != 0 {
			row[i] = p.times(coverage).over(row[i])
		}
	}
}

// blendPixelsMasked paints source over row, through one coverage value for each pixel.
func blendPixelsMasked(row, source []pixel, coverage []uint8) {
	for i, p := range source[:len(row)] {
		row[i] = p.times(coverage[i]).over(row[i])
	}
}
