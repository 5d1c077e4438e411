package raster

import "image"

// displayList is a frame as a flat list of things to paint, back to front.
type displayList struct {
	items   []item
	masks   []placedMask // the items' masks, end to end
	sprites []shownSprite
}

// item is one paint operation, or the head of a group that fades as a whole.
type item struct {
	bounds image.Rectangle
	// key is equal for items that paint the same pixels in the same group.
	key   uint64
	masks []placedMask

	// The ink is the shader if there is one, else the sprite or the stamps, else the colour.
	shader shader
	sprite *Sprite
	stamps *stamps
	origin image.Point // of the sprite or the stamps
	color  pixel

	members int // how many of the following items are in this group
	opacity uint8
}

func (it *item) isGroup() bool { return it.members > 0 }

// opaquePart returns a rectangle within area in which the item hides all below it.
func (it *item) opaquePart(area image.Rectangle) image.Rectangle {
	if it.color.alpha() != opaque {
		return image.Rectangle{}
	}
	area = area.Intersect(it.bounds)
	for _, m := range it.masks {
		area = m.solidPart(area)
	}
	return area
}

// shownSprite is a visible sprite, and the version of it that was last reported as damage.
type shownSprite struct {
	sprite  *Sprite
	bounds  image.Rectangle
	version uint64
}

func (l *displayList) reset() {
	clear(l.items)
	clear(l.masks)
	clear(l.sprites)
	l.items, l.masks, l.sprites = l.items[:0], l.masks[:0], l.sprites[:0]
}

func (l *displayList) damageChangedSprites(damage *region) {
	for i := range l.sprites {
		if s := &l.sprites[i]; s.version != s.sprite.version {
			s.version = s.sprite.version
			damage.add(s.bounds)
		}
	}
}
