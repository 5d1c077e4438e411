package raster

import (
	"image"
	"unsafe"
)

// BytesPerPixel is the size of a pixel in a Buffer.
const BytesPerPixel = 4

// Buffer is memory to paint into: premultiplied ARGB8888, as wl_shm defines
// it, with no padding between rows. It remembers which frame it shows.
type Buffer struct {
	plane
	renderer *Renderer
	frame    uint64
	// written holds every pixel that may be non-zero. Others need no
	// clearing, so their pages are never touched and cost no memory.
	written region
}

// NewBuffer wraps memory, which must be zeroed and hold size pixels.
func NewBuffer(memory []byte, size image.Point) *Buffer {
	memory = memory[:size.X*size.Y*BytesPerPixel]
	pixels := unsafe.Slice((*pixel)(unsafe.Pointer(unsafe.SliceData(memory))), size.X*size.Y)
	return &Buffer{plane: plane{pixels: pixels, bounds: image.Rectangle{Max: size}}}
}

// Size returns the buffer's width and height in pixels.
func (b *Buffer) Size() image.Point { return b.bounds.Size() }

// Image returns a copy of the buffer.
func (b *Buffer) Image() *image.RGBA {
	img := image.NewRGBA(b.bounds)
	for i, p := range b.pixels {
		rgba := img.Pix[4*i : 4*i+4]
		rgba[0], rgba[1], rgba[2], rgba[3] = uint8(p>>16), uint8(p>>8), uint8(p), p.alpha()
	}
	return img
}

// plane is a rectangle of pixels.
type plane struct {
	pixels []pixel
	bounds image.Rectangle
}

// row returns the pixels of row y from x0 up to x1.
func (p *plane) row(y, x0, x1 int) []pixel {
	start := (y-p.bounds.Min.Y)*p.bounds.Dx() - p.bounds.Min.X
	return p.pixels[start+x0 : start+x1]
}

func (p *plane) clear(area image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		clear(p.row(y, area.Min.X, area.Max.X))
	}
}
