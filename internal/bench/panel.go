package bench

import (
	"image"
	"time"

	"gioui.org/f32"
	"gioui.org/io/pointer"
	"gioui.org/layout"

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

// Scroll moves the list under the middle of the panel by logical pixels.
func (p *Panel) Scroll(now time.Time, down float32) {
	p.Pointer(now, pointer.Event{
		Kind: pointer.Scroll, Source: pointer.Mouse, Position: layout.FPt(p.Size().Div(2)), Scroll: f32.Pt(0, down*Scale),
	})
}

// TimeFrames draws frames at 60 Hz, as they would come on a screen, and prints what they cost.
func TimeFrames(what string, count int, draw func(frame int)) {
	var costs []time.Duration
	ticks := time.NewTicker(Frame)
	defer ticks.Stop()
	for frame := range count {
		<-ticks.C
		began := time.Now()
		draw(frame)
		costs = append(costs, time.Since(began))
	}
	FrameCosts(what, costs)
}

// FrameCosts prints the median, and the p99 beside its goal.
func FrameCosts(what string, costs []time.Duration) {
	Figure(what+", median", Percentile(costs, 0.5), "ms")
	Ratio(what+", p99", Percentile(costs, 0.99), "ms", "a frame", Milliseconds(Frame), 1.0/3)
}
