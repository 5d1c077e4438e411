package raster

import (
	"image"
	"image/color"
	"testing"

	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
)

var black = color.NRGBA{A: 0xff}

func TestLargeRoundedShapesStoreOnlyCorners(t *testing.T) {
	var ops op.Ops
	var r Renderer
	panel := image.Rect(48, 48, 960, 100_000)
	Shadow{Rect: panel, Radius: 40, Blur: 48, Color: black}.Add(&ops)
	paint.FillShape(&ops, black, clip.UniformRRect(panel, 40).Op(&ops))
	paint.FillShape(&ops, black, clip.Stroke{Path: clip.UniformRRect(panel, 40).Path(&ops), Width: 2}.Op())
	r.Load(&ops, image.Pt(1008, 1280))
	if bytes := r.builder.cache.masks.bytes + r.builder.cache.shadows.bytes; bytes > 64<<10 {
		t.Errorf("the masks take %d bytes", bytes)
	}
}

func TestCacheIsBounded(t *testing.T) {
	var ops op.Ops
	var r Renderer
	for frame := range 200 {
		ops.Reset()
		paint.FillShape(&ops, black, clip.Ellipse{Max: image.Pt(200+frame, 100)}.Op(&ops))
		r.Load(&ops, image.Pt(400, 100))
	}
	held := 0
	for _, e := range r.builder.cache.masks.entries {
		held += len(e.value.coverage)
	}
	if held > spareBytes+400*100 {
		t.Errorf("the cache holds %d bytes", held)
	}
}
