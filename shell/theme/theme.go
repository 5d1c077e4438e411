// Package theme holds the colours, type and small widgets that every view shares.
package theme

import (
	"image"
	"image/color"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/widget"

	"agentik/shell/typeset"
)

// Look is everything that settings and the desktop decide about a view's appearance.
type Look struct {
	Palette
	Font string
	// OrbSpeed scales the orbs' time. Zero is Reduce motion.
	OrbSpeed float64
}

// Theme draws one view. It owns that view's fonts and caches, which are freed with it.
type Theme struct {
	Look
	Fonts typeset.Fonts
	Fade  Fade

	labels            cache[labelKey, *typeset.Paragraph]
	icons             cache[iconKey, *widget.Icon]
	controls          map[ID]*control
	orbs              map[orbKey]*orb
	frame             uint64
	later             []func()
	tip               tip
	typing, wasTyping bool
	// Each takes the focus when it is next drawn.
	focus       ID
	focusEditor *widget.Editor
}

// New returns a theme that has loaded nothing yet.
func New(look Look) *Theme {
	t := &Theme{controls: map[ID]*control{}, orbs: map[orbKey]*orb{}}
	t.SetLook(look)
	return t
}

// SetLook changes the appearance from the next frame on.
func (t *Theme) SetLook(look Look) {
	if look.Font != t.Fonts.Family {
		t.Fonts.Family, t.labels = look.Font, cache[labelKey, *typeset.Paragraph]{}
	}
	t.Look = look
}

// Motion is the length of a transition: as designed, or zero under Reduce motion.
func (t *Theme) Motion(designed time.Duration) time.Duration {
	if t.OrbSpeed == 0 {
		return 0
	}
	return designed
}

// Frame wraps a view's whole layout. What the user's input asked for runs after it, so that
// a frame never shows half of a change.
func (t *Theme) Frame(gtx layout.Context, view func()) {
	t.frame++
	t.tip.text, t.wasTyping, t.typing = "", t.typing, false
	view()
	for id, control := range t.controls {
		if control.frame != t.frame {
			delete(t.controls, id)
		}
	}
	for key, orb := range t.orbs {
		if orb.frame != t.frame {
			delete(t.orbs, key)
		}
	}
	for len(t.later) > 0 {
		run := t.later[0]
		t.later = t.later[1:]
		run()
		gtx.Execute(op.InvalidateCmd{})
	}
}

// Later runs f when the frame's layout is over, and then lays out again.
func (t *Theme) Later(f func()) { t.later = append(t.later, f) }

type labelKey struct {
	text  string
	style TextStyle
	color color.NRGBA
	width int
	scale float32
}

type iconKey struct {
	icon  *Icon
	size  image.Point
	color color.NRGBA
}

// cache keeps between one and two generations of its most recently used values.
type cache[K comparable, V any] struct{ young, old map[K]V }

func (c *cache[K, V]) get(key K, build func() V) V {
	const generation = 160
	value, found := c.young[key]
	if found {
		return value
	}
	if value, found = c.old[key]; !found {
		value = build()
	}
	if c.young == nil || len(c.young) >= generation {
		c.old, c.young = c.young, map[K]V{}
	}
	c.young[key] = value
	return value
}
