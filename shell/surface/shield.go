package surface

import (
	"image"
	"slices"

	"agentik/shell/wayland"
)

// shield covers a whole output while a modal surface is open. It takes the clicks that the
// backdrop cannot: those on bars, which the backdrop leaves free, and on other outputs.
type shield struct {
	blank
	layer wayland.LayerSurface
}

// raiseShields puts them one layer under the modal surface, since within a layer the order is the compositor's.
func (s *Surface) raiseShields() {
	d := s.display
	for _, o := range d.outputs {
		sh := new(shield)
		sh.create(&d.globals)
		sh.layer.OnConfigure = func(serial, width, height uint32) {
			sh.layer.AckConfigure(serial)
			if err := sh.cover(&d.shm, grantedSize(width, height)); err != nil {
				s.fail(err)
			}
		}
		// A rule that keeps the view out of screencasts must not match, or it would black out every output.
		d.layerShell.GetLayerSurface(&sh.layer, &sh.wl, &o.wl, LayerTop, "shield-"+s.config.Namespace)
		sh.layer.SetAnchor(allEdges)
		sh.layer.SetExclusiveZone(overBarsZone)
		sh.wl.Commit()
		s.shields = append(s.shields, sh)
	}
}

func (s *Surface) destroyShields() {
	for _, sh := range s.shields {
		sh.layer.Destroy()
		sh.destroy()
	}
	s.shields = nil
}

func (s *Surface) shieldOf(wl *wayland.Surface) *shield {
	if i := slices.IndexFunc(s.shields, func(sh *shield) bool { return &sh.wl == wl }); i >= 0 {
		return s.shields[i]
	}
	return nil
}

// awaitPointer holds the first frame back until the compositor has said where the pointer is.
// Wayland has no way to ask, but it enters a shield: on sway 1.10 once the backdrop is mapped too.
func (s *Surface) awaitPointer() {
	if err := s.backdrop.cover(&s.display.shm, s.granted); err != nil {
		s.fail(err)
		return
	}
	s.awaiting = true
	s.display.Sync(func() {
		s.awaiting = false
		at := s.display.seat.mouse.at
		if sh := s.shieldOf(at.wl); sh != nil && !s.drawn() && s.onBar(at.position.Round(), sh.size) {
			s.config.centerX = at.position.Round().X
		}
	})
}

// onBar reports whether a point of an output is on a bar along the edge that the surface keeps to.
func (s *Surface) onBar(point, output image.Point) bool {
	bars, anchor := output.Y-s.granted.Y, s.config.Anchor
	if output.X != s.granted.X {
		return false // another output, or one with a bar at its side
	}
	return anchor&Top != 0 && point.Y < bars || anchor&Bottom != 0 && point.Y >= output.Y-bars
}
