package surface

import (
	"fmt"
	"image"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"agentik/shell/raster"
	"agentik/shell/wayland"
)

const (
	// maxBuffers is one on screen, one queued and one to draw in. They are made only as needed.
	maxBuffers = 3
	// maxSide is twice the width of an 8K screen, and keeps a buffer's size within the protocol's 31 bits.
	maxSide = 16384
)

type buffer struct {
	wl     wayland.Buffer
	memory []byte
	pixels *raster.Buffer
	busy   bool // the compositor may be reading it
}

// buffers all have one size.
type buffers []*buffer

func idle(b *buffer) bool { return !b.busy }

func (list buffers) available() bool {
	return len(list) < maxBuffers || slices.ContainsFunc(list, idle)
}

// take returns a buffer to draw in and attach.
func (list *buffers) take(shm *wayland.Shm, size image.Point) (*buffer, error) {
	if i := slices.IndexFunc(*list, idle); i >= 0 {
		(*list)[i].busy = true
		return (*list)[i], nil
	}
	b := &buffer{busy: true}
	b.wl.OnRelease = func() { b.busy = false }
	file, err := share(shm, &b.wl, size)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	b.memory, err = unix.Mmap(int(file.Fd()), 0, byteSize(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		b.wl.Destroy()
		return nil, fmt.Errorf("map a buffer: %w", err)
	}
	b.pixels = raster.NewBuffer(b.memory, size)
	*list = append(*list, b)
	return b, nil
}

func (list *buffers) free() {
	for _, b := range *list {
		b.wl.Destroy()
		_ = unix.Munmap(b.memory) // cannot fail on what Mmap returned
	}
	*list = nil
}

// share creates a transparent buffer, and returns the file behind it.
func share(shm *wayland.Shm, buffer *wayland.Buffer, size image.Point) (*os.File, error) {
	if size.X <= 0 || size.Y <= 0 || size.X > maxSide || size.Y > maxSide {
		return nil, fmt.Errorf("cannot draw %dx%d pixels: a side must be from 1 to %d", size.X, size.Y, maxSide)
	}
	file, err := wayland.MemoryFile(byteSize(size))
	if err != nil {
		return nil, fmt.Errorf("make a buffer: %w", err)
	}
	var pool wayland.ShmPool
	shm.CreatePool(&pool, file, int32(byteSize(size)))
	pool.CreateBuffer(buffer, 0, int32(size.X), int32(size.Y), int32(size.X*raster.BytesPerPixel), wayland.ShmFormatArgb8888)
	pool.Destroy()
	return file, nil
}

func byteSize(size image.Point) int { return size.X * size.Y * raster.BytesPerPixel }
