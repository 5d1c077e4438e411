package raster_test

import (
	"image"
	"image/color"
	"testing"

	"gioui.org/op"
	"gioui.org/op/paint"

	"agentik/orbrender"
	"agentik/shell/canvas/canvastest"
	"agentik/shell/raster"
)

// The sheet has a column for each kind and the ring, and a row for each size and scale.
func TestOrbsAsSprites(t *testing.T) {
	const column = 72
	rows := []struct{ size, scale float64 }{{20, 1}, {32, 1}, {20, 2}, {32, 2}, {64, 1}}
	canvastest.Golden(t, "orbs", render(image.Pt(11*column, 268), func(ops *op.Ops) {
		paint.Fill(ops, ink)
		y := 8
		for _, row := range rows {
			side := orbrender.Side(row.size, row.scale)
			add := func(place int) *image.Alpha {
				sprite := new(raster.Sprite)
				sprite.Resize(image.Pt(side, side))
				sprite.SetTint(color.NRGBA{R: 0x8a, G: 0xb8, B: 0xff, A: 0xff})
				defer op.Offset(image.Pt(place*column+(column-side)/2, y)).Push(ops).Pop()
				sprite.Add(ops)
				return sprite.Redraw()
			}
			for kind := range orbrender.Finished + 1 {
				orbrender.Draw(add(int(kind)), kind, row.size, row.scale, 1.3)
			}
			orbrender.AttentionRing(add(10), row.size, row.scale, 1.3)
			y += side + 8
		}
	}))
}
