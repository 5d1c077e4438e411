package bench

import (
	"image"
	"time"

	"agentik/shell/canvas"
	"agentik/shell/panel"
	"agentik/shell/raster"
	"agentik/shell/state"
	"agentik/shell/theme"
)

// Scale is that of a Panel.
const Scale = 2

// Panel is the real view, drawn into two buffers in turn as on a compositor.
type Panel struct {
	*canvas.Canvas
	buffers [2]*raster.Buffer
}

// NewPanel opens a dark panel at a place.
func NewPanel(model *state.Model, at state.Place, act func(state.Action)) *Panel {
	look := theme.Look{Palette: theme.NewPalette(theme.Seed{Dark: true}), OrbSpeed: 1}
	p := &Panel{Canvas: canvas.New(panel.New(model, look, panel.Hanging, at, act))}
	size := image.Pt(panel.Width+2*panel.ShadowRoom, panel.MaxHeight+2*panel.ShadowRoom).Mul(Scale)
	p.Resize(size, Scale)
	for i := range p.buffers {
		p.buffers[i] = raster.NewBuffer(make([]byte, size.X*size.Y*raster.BytesPerPixel), size)
	}
	return p
}

// Draw lays out and paints one frame.
func (p *Panel) Draw(now time.Time) {
	p.Invalidate()
	p.Frame(now)
	p.Paint(p.buffers[0])
	p.buffers[0], p.buffers[1] = p.buffers[1], p.buffers[0]
}
