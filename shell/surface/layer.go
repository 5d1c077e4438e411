package surface

import "image"

const (
	allEdges = Top | Bottom | Left | Right
	// overBarsZone is the exclusive zone of a surface that does not make way for bars.
	overBarsZone = -1
)

// layerState is what a layer surface asks of the compositor.
type layerState struct {
	layer    Layer
	anchor   Edges
	margin   Margin
	size     image.Point
	overBars bool
	keyboard Keyboard
}

// shape is where the content is, in logical pixels of the layer surface.
type shape struct {
	area   image.Point
	bounds image.Rectangle
	scale  scale
}

func (s *Surface) takesKeyboard() bool { return s.requested.keyboard != KeyboardNone }

// screen returns the surface's output, or the best guess while that is unknown.
func (s *Surface) screen() *output {
	switch {
	case s.output != nil:
		return s.output
	case len(s.display.outputs) > 0:
		return s.display.outputs[0]
	}
	return &output{integerScale: 1}
}

func (s *Surface) scale() scale {
	switch {
	case s.preferred > 0:
		return s.preferred
	case s.fractional.Exists():
		return s.screen().exactScale()
	}
	return scale(s.screen().integerScale) * unscaled
}

func (s *Surface) wantedState() layerState {
	p := s.config.Placement
	if s.config.Modal {
		layer := LayerOverlay
		if p.Layer == LayerTop { // no lower layer can have the keyboard to itself
			layer = LayerTop
		}
		return layerState{layer: layer, anchor: allEdges, overBars: p.OverBars, keyboard: KeyboardExclusive}
	}
	screen := s.screen().size()
	state := layerState{p.Layer, p.Anchor, p.Margin, p.fit(screen, s.scale()), p.OverBars, p.Keyboard}
	// Only the compositor knows how much room the bars leave.
	if p.Size.X <= 0 {
		state.size.X, state.anchor = 0, state.anchor|Left|Right
	}
	if p.Size.Y <= 0 && p.MaxHeight <= 0 {
		state.size.Y, state.anchor = 0, state.anchor|Top|Bottom
	}
	const onDemandSince = 4
	if p.Keyboard == KeyboardOnDemand && s.display.layerShell.Version() < onDemandSince {
		state.keyboard = KeyboardNone // it would be taken for exclusive
	}
	return state
}

func (s *Surface) wantedShape() shape {
	wanted := shape{area: s.granted, bounds: image.Rectangle{Max: s.granted}, scale: s.scale()}
	if s.config.Modal {
		wanted.bounds = s.config.place(s.granted, wanted.scale)
	}
	return wanted
}

// refit follows a change of placement, output or scale.
func (s *Surface) refit() {
	if s.closed() {
		return
	}
	if state := s.wantedState(); state != s.requested {
		s.request(state)
	}
	if s.configured() && s.wantedShape() != s.shape {
		s.mustCommit = true
	}
}

func grantedSize(width, height uint32) image.Point {
	return image.Pt(max(1, int(width)), max(1, int(height)))
}

func (s *Surface) drawn() bool { return s.shape != shape{} }

func (s *Surface) configured() bool { return s.granted != image.Point{} }

func (s *Surface) request(state layerState) {
	s.requested = state
	s.display.seat.update() // a keyboard must exist before it can enter
	var zone int32
	if state.overBars {
		zone = overBarsZone
	}
	m := state.margin
	s.layer.SetLayer(state.layer)
	s.layer.SetAnchor(state.anchor)
	s.layer.SetMargin(int32(m.Top), int32(m.Right), int32(m.Bottom), int32(m.Left))
	s.layer.SetSize(uint32(state.size.X), uint32(state.size.Y))
	s.layer.SetExclusiveZone(zone)
	s.layer.SetKeyboardInteractivity(state.keyboard)
	s.root.Commit()
}
