package surface

import (
	"image"

	"agentik/shell/wayland"
)

// Config describes a surface.
type Config struct {
	// Namespace is the name that compositors' layer rules match.
	Namespace string
	// Output names the screen. If it is empty the compositor chooses, usually the focused one.
	Output string
	// Modal puts the surface on the overlay layer, or on request the top one, with the keyboard to itself,
	// above a transparent backdrop that catches clicks. Keyboard does not apply.
	Modal bool
	Placement

	// OnDismiss is called when a modal surface sees a press outside its view's solid rectangle.
	OnDismiss func()
	// OnClosed is called when anything but Close ends the surface:
	// [ErrNoOutput], [ErrClosed], a [PanicError] or a lack of memory.
	OnClosed func(error)
}

// Placement is what can change while a surface is open. Lengths are in logical pixels.
type Placement struct {
	Layer Layer
	// Anchor holds the edges that the surface keeps to. Between opposite edges, or with neither, it is centred.
	Anchor Edges
	Margin Margin
	// Size shrinks to fit the output. A length of 0 fills the space between the margins.
	Size image.Point
	// MaxHeight, if positive, is the greatest share of the output's height.
	MaxHeight float32
	// OverBars measures from the output's edges, not from the area that bars leave free.
	OverBars bool
	// NearPointer opens a modal surface by the pointer, if that is on a bar along an anchored edge.
	NearPointer bool
	Keyboard    Keyboard

	centerX int // if positive, where a modal surface's middle goes, as far as it fits
}

// Layer is a level of the compositor's stack.
type Layer = wayland.LayerShellLayer

// The layers from the back. Windows lie between LayerBottom and LayerTop.
const (
	LayerBackground = wayland.LayerShellLayerBackground
	LayerBottom     = wayland.LayerShellLayerBottom
	LayerTop        = wayland.LayerShellLayerTop
	LayerOverlay    = wayland.LayerShellLayerOverlay
)

// Edges is a set of an output's edges.
type Edges = wayland.LayerSurfaceAnchor

// The edges.
const (
	Top    = wayland.LayerSurfaceAnchorTop
	Bottom = wayland.LayerSurfaceAnchorBottom
	Left   = wayland.LayerSurfaceAnchorLeft
	Right  = wayland.LayerSurfaceAnchorRight
)

// Keyboard says when a surface has the keyboard.
type Keyboard = wayland.LayerSurfaceKeyboardInteractivity

// The keyboard modes.
const (
	KeyboardNone      = wayland.LayerSurfaceKeyboardInteractivityNone
	KeyboardOnDemand  = wayland.LayerSurfaceKeyboardInteractivityOnDemand
	KeyboardExclusive = wayland.LayerSurfaceKeyboardInteractivityExclusive
)

// Margin is the distance from each edge.
type Margin struct{ Top, Right, Bottom, Left int }

// fit returns the size that the surface gets in an area.
func (p Placement) fit(area image.Point, s scale) image.Point {
	size := image.Pt(
		fitLength(p.Size.X, area.X-max(0, p.Margin.Left+p.Margin.Right)),
		fitLength(p.Size.Y, area.Y-max(0, p.Margin.Top+p.Margin.Bottom)),
	)
	if p.MaxHeight > 0 {
		size.Y = fitLength(size.Y, int(p.MaxHeight*float32(area.Y)))
	}
	return image.Pt(s.snap(size.X), s.snap(size.Y))
}

func fitLength(wanted, room int) int {
	if wanted <= 0 || wanted > room {
		return max(1, room)
	}
	return wanted
}

// place puts a modal surface's content in an area, by the layer shell's rules.
func (p Placement) place(area image.Point, s scale) image.Rectangle {
	size := p.fit(area, s)
	spare := area.Sub(size)
	x := offset(p.Anchor&Left != 0, p.Anchor&Right != 0, p.Margin.Left, p.Margin.Right, spare.X)
	y := offset(p.Anchor&Top != 0, p.Anchor&Bottom != 0, p.Margin.Top, p.Margin.Bottom, spare.Y)
	if p.centerX > 0 {
		x = max(p.Margin.Left, min(p.centerX-size.X/2, spare.X-p.Margin.Right))
	}
	reach := p.reach(area)
	last := reach.Max.Sub(size)
	origin := image.Pt(max(reach.Min.X, min(x, last.X)), max(reach.Min.Y, min(y, last.Y)))
	return image.Rectangle{Min: origin, Max: origin.Add(size)}
}

// reach is an area with its negative margins, which let a shadow hang over the edge.
func (p Placement) reach(area image.Point) image.Rectangle {
	m := p.Margin
	return image.Rect(min(0, m.Left), min(0, m.Top), area.X-min(0, m.Right), area.Y-min(0, m.Bottom))
}

func offset(toStart, toEnd bool, startMargin, endMargin, spare int) int {
	switch {
	case toStart && toEnd:
		return (spare + startMargin - endMargin) / 2
	case toStart:
		return startMargin
	case toEnd:
		return spare - endMargin
	}
	return spare / 2
}
