package raster

import (
	"image"
	"maps"

	"gioui.org/f32"
)

const (
	// spareBytes is how much the cache may hold beyond what the frame shows.
	spareBytes = 1 << 20
	// entryOverhead is about what an entry costs besides its pixels.
	entryOverhead = 320
)

// cache keeps masks and resampled images from frame to frame.
type cache struct {
	masks    store[shapeKey, *mask]
	shadows  store[shadowKey, *mask]
	pictures store[pictureKey, *plane]
	filler   filler
}

func (c *cache) beginFrame() {
	c.masks.beginFrame()
	c.shadows.beginFrame()
	c.pictures.beginFrame()
}

func (c *cache) trim() {
	c.masks.trim()
	c.shadows.trim()
	c.pictures.trim()
}

// store is a map that forgets what the current frame did not use, once that outgrows spareBytes.
type store[K comparable, V any] struct {
	entries     map[K]*entry[V]
	frame       uint64
	bytes, used int
}

type entry[V any] struct {
	value V
	bytes int
	frame uint64
}

func (s *store[K, V]) beginFrame() { s.frame, s.used = s.frame+1, 0 }

func (s *store[K, V]) get(key K) (value V, ok bool) {
	e, ok := s.entries[key]
	if !ok {
		return value, false
	}
	if e.frame != s.frame {
		e.frame, s.used = s.frame, s.used+e.bytes
	}
	return e.value, true
}

func (s *store[K, V]) put(key K, value V, bytes int) {
	if s.entries == nil {
		s.entries = make(map[K]*entry[V])
	}
	bytes += entryOverhead
	s.entries[key] = &entry[V]{value, bytes, s.frame}
	s.bytes, s.used = s.bytes+bytes, s.used+bytes
}

func (s *store[K, V]) trim() {
	if s.bytes-s.used > spareBytes {
		maps.DeleteFunc(s.entries, func(_ K, e *entry[V]) bool { return e.frame != s.frame })
		s.bytes = s.used
	}
}

// shapeKey names a mask. Moving a shape by whole pixels does not change it.
type shapeKey struct {
	hash        uint64
	bounds      image.Rectangle
	strokeWidth float32
	transform   f32.Affine2D
	crop        image.Rectangle // set for a shape too large to keep whole
}

func (c *cache) shapeMask(s shape, transform f32.Affine2D, viewport image.Rectangle) placedMask {
	transform, origin := splitOffset(transform)
	whole := shapeKey{hash: s.hash, bounds: s.bounds, strokeWidth: s.strokeWidth, transform: transform}
	if m, ok := c.masks.get(whole); ok {
		return placedMask{m, origin}
	}
	cropped := whole
	cropped.crop = viewport.Sub(origin)
	if m, ok := c.masks.get(cropped); ok {
		return placedMask{m, origin}
	}
	m, wasCropped := c.filler.fill(s, transform, cropped.crop)
	if wasCropped {
		c.masks.put(cropped, m, len(m.coverage))
	} else {
		c.masks.put(whole, m, len(m.coverage))
	}
	return placedMask{m, origin}
}
