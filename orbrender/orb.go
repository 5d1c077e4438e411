// Package orbrender draws Agentik's orbs into alpha masks. An orb is a function
// of its kind, its size and the time: there is no state and no clock, and after
// the first use of a kind and size, drawing allocates nothing.
//
// The nine work animations follow the design and constants of Thinking Orbs
// (MIT, Copyright (c) 2026 Jakub Antalik). The finished orb and the two rings
// follow the Agentik plugin for Noctalia (MIT).
package orbrender

import (
	"image"
	"math"
)

// Kind is an animation.
type Kind uint8

// The nine work states, and the orb of a session that has ended.
const (
	Working Kind = iota
	Searching
	Verifying
	AwaitingInput
	Connecting
	Integrating
	Creating
	Pausing
	Planning
	Finished

	kindCount
)

var kindNames = [kindCount]string{
	"working", "searching", "verifying", "awaiting_input", "connecting",
	"integrating", "creating", "pausing", "planning", "finished",
}

// String returns the name of the kind's work state.
func (k Kind) String() string { return kindNames[k] }

// Side returns the side in pixels of the square mask that holds an orb of a logical size.
func Side(size, scale float64) int { return int(math.Round(size * scale)) }

// Draw replaces the contents of dst with an orb, centred. The logical size picks
// the level of detail, and scale is the number of pixels to a logical one.
func Draw(dst *image.Alpha, kind Kind, size, scale, seconds float64) {
	m := modelFor(kind, detailFor(size))
	var s scene
	m.compose(&s, m.rate*seconds)
	s.paint(newSheet(dst), size*scale/m.size)
}

// StillSeconds returns the moment at which to freeze an orb when motion is reduced.
func StillSeconds(kind Kind, size float64) float64 {
	const stillPhase = 0.6
	return stillPhase / styles[kind][detailFor(size)].rate
}
