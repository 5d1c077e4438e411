package shell

import (
	"image"
	"image/color"
	"image/draw"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/canvas"
	"agentik/shell/panel"
	"agentik/shell/pill"
	"agentik/shell/state"
)

// Screenshot draws the pill above the open panel, with no compositor. answer serves the tabs that ask for history.
func Screenshot(snapshot monitor.Snapshot, chosen settings.Settings, tab state.Tab, scale float32, answer func(state.Inquire)) *image.RGBA {
	const margin, gap = 16, 8
	now := time.Now()
	model := state.New(chosen)
	model.Observe(snapshot, now)
	look := lookOf(model, appearance{})
	ignore := func(state.Action) {}
	pixels := func(x, y int) image.Point { return image.Pt(int(float32(x)*scale), int(float32(y)*scale)) }
	render := func(view canvas.View, size image.Point) *canvas.Canvas {
		drawn := canvas.New(view)
		drawn.Resize(size, scale)
		drawn.Frame(now)
		return drawn
	}

	const width = panel.Width + 2*panel.ShadowRoom
	capsule := render(pill.New(model, look, ignore), pixels(width, pill.Height))
	view := panel.New(model, look, panel.Hanging, state.Place{Tab: tab}, func(action state.Action) {
		if inquiry, asks := action.(state.Inquire); asks {
			answer(inquiry)
		}
	})
	card := render(view, pixels(width, panel.MaxHeight+2*panel.ShadowRoom))
	cardAt := pixels(0, margin+pill.Height+gap-panel.ShadowRoom)
	picture := image.NewRGBA(image.Rectangle{Max: pixels(width, panel.ShadowRoom).Add(image.Pt(0, cardAt.Y+card.Solid().Max.Y))})
	wallpaper := color.RGBA{R: 0xb9, G: 0xc6, B: 0xd9, A: 0xff}
	if look.Dark {
		wallpaper = color.RGBA{R: 0x33, G: 0x40, B: 0x5a, A: 0xff}
	}
	draw.Draw(picture, picture.Bounds(), image.NewUniform(wallpaper), image.Point{}, draw.Src)
	draw.Draw(picture, picture.Bounds().Add(cardAt), card.Image(), image.Point{}, draw.Over)
	draw.Draw(picture, picture.Bounds().Add(pixels(0, margin)), capsule.Image(), image.Point{}, draw.Over)
	return picture
}
