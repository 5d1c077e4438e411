package surface

import (
	"image"

	"agentik/shell/wayland"
)

// blank is a transparent surface, which is there to take clicks.
type blank struct {
	wl       wayland.Surface
	viewport wayland.Viewport
	buffer   *wayland.Buffer
	size     image.Point
}

func (b *blank) create(g *globals) {
	g.compositor.CreateSurface(&b.wl)
	g.viewporter.GetViewport(&b.viewport, &b.wl)
}

// cover commits the surface at a size.
func (b *blank) cover(shm *wayland.Shm, size image.Point) error {
	if size != b.size {
		pixels := size
		if b.viewport.Exists() {
			pixels = image.Pt(1, 1)
		}
		buffer := new(wayland.Buffer)
		file, err := share(shm, buffer, pixels)
		if err != nil {
			return err
		}
		file.Close() // all zeros, and never mapped here
		b.viewport.SetDestination(int32(size.X), int32(size.Y))
		b.wl.Attach(buffer, 0, 0)
		b.wl.DamageBuffer(0, 0, int32(pixels.X), int32(pixels.Y))
		if b.buffer != nil {
			defer b.buffer.Destroy()
		}
		b.buffer, b.size = buffer, size
	}
	b.wl.Commit()
	return nil
}

func (b *blank) destroy() {
	b.viewport.Destroy()
	b.wl.Destroy()
	if b.buffer != nil {
		b.buffer.Destroy()
	}
}

// backdrop is the layer surface of which a modal view is a subsurface. Only one surface with
// both the keyboard and every click behaves alike on sway, labwc and Hyprland.
type backdrop struct {
	blank
	child wayland.Subsurface
}

// adopt must follow the layer surface's first commit: sway 1.7 never repaints an older subsurface.
func (b *backdrop) adopt(g *globals, content *wayland.Surface) {
	g.subcompositor.GetSubsurface(&b.child, content, &b.wl)
	b.child.SetDesync() // so that a frame needs no commit of the backdrop
}

// show covers an area of the given size, with the content at origin.
func (b *backdrop) show(shm *wayland.Shm, size, origin image.Point) error {
	b.child.SetPosition(int32(origin.X), int32(origin.Y))
	return b.cover(shm, size)
}

func (b *backdrop) destroy() {
	b.child.Destroy()
	b.blank.destroy()
}
