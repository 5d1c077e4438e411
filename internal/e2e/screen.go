package e2e

import (
	"image"
	"image/color"

	"agentik/internal/swaytest"
	"agentik/shell/theme"
)

// The palettes that Agentik draws with when nothing else is set.
var (
	Dark  = theme.NewPalette(theme.Seed{Dark: true})
	Light = theme.NewPalette(theme.Seed{})
)

// PillStrip and BelowPill are where the pill and the panel lie by default.
var (
	PillStrip = image.Rect(0, 0, swaytest.Width, 38)
	BelowPill = image.Rect(0, 38, swaytest.Width, swaytest.Height)
)

// Find returns the bounds of a colour within an area of the screen.
func (d *Desk) Find(area image.Rectangle, want color.Color) image.Rectangle {
	shot := d.Screenshot().(interface {
		SubImage(image.Rectangle) image.Image
	})
	return swaytest.Find(shot.SubImage(area), want)
}

// WaitFor waits until a colour shows within an area, and returns its bounds.
func (d *Desk) WaitFor(what string, area image.Rectangle, want color.Color) (found image.Rectangle) {
	d.t.Helper()
	d.Wait(what, func() bool {
		found = d.Find(area, want)
		return !found.Empty()
	})
	return found
}

// WaitGone waits until a colour has left an area.
func (d *Desk) WaitGone(what string, area image.Rectangle, unwanted color.Color) {
	d.t.Helper()
	d.Wait(what, func() bool { return d.Find(area, unwanted).Empty() })
}

// WaitPanel waits for the dark panel in its default place, and returns its bounds.
func (d *Desk) WaitPanel() image.Rectangle {
	d.t.Helper()
	return d.WaitFor("the panel to open", BelowPill, Dark.Panel)
}

// WaitNoPanel waits until that panel has closed.
func (d *Desk) WaitNoPanel() {
	d.t.Helper()
	d.WaitGone("the panel to close", BelowPill, Dark.Panel)
}

// ClickIn clicks the middle of a rectangle.
func (d *Desk) ClickIn(area image.Rectangle) {
	middle := area.Min.Add(area.Max).Div(2)
	d.Click(middle.X, middle.Y)
}
