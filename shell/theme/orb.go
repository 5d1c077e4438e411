package theme

import (
	"image"
	"image/color"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"agentik/monitor"
	"agentik/orbrender"
	"agentik/shell/raster"
)

// Orb says how a session's orb is drawn.
type Orb struct {
	Session *monitor.Session // nil is the still orb of an empty view
	Size    unit.Dp
	Faint   bool
	Fades   bool // it follows the theme's Fade
}

// Fade is how far orbs that fade are from their full look. It can change between layouts.
type Fade struct{ Transparency, Shrink float32 }

// orbKey is all that decides an orb's pixels. Rows whose orbs look alike share one.
type orbKey struct {
	kind         orbrender.Kind
	ring         bool // the attention ring, in place of the orb
	still, fades bool
	size, scale  float64
	side         int
	ink          color.NRGBA
}

type orb struct {
	raster.Sprite
	frame uint64
	drawn bool
}

var kinds = map[monitor.Work]orbrender.Kind{
	monitor.Working: orbrender.Working, monitor.Searching: orbrender.Searching, monitor.Verifying: orbrender.Verifying,
	monitor.AwaitingInput: orbrender.AwaitingInput, monitor.Connecting: orbrender.Connecting,
	monitor.Integrating: orbrender.Integrating, monitor.Creating: orbrender.Creating,
	monitor.Pausing: orbrender.Pausing, monitor.Planning: orbrender.Planning,
}

// Orb draws an orb, which Animate then keeps moving with no further layout.
func (t *Theme) Orb(o Orb) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		key := orbKey{kind: orbrender.Finished, still: true, fades: o.Fades, size: float64(o.Size), ink: t.Muted}
		if o.Session != nil {
			key.ink = t.Status(o.Session)
		}
		if o.Session != nil && o.Session.State.Live() {
			key.kind, key.still = kinds[o.Session.Work], t.OrbSpeed == 0
		}
		if o.Faint && !t.HighContrast {
			key.ink = Faded(key.ink, 0.55)
		}
		key.side = orbrender.Side(key.size, float64(gtx.Metric.PxPerDp))
		key.scale = float64(gtx.Metric.PxPerDp)
		if o.Session != nil && o.Session.State.NeedsUser() && !o.Faint {
			ring := key
			ring.ring, ring.kind = true, 0
			t.addSprite(gtx.Ops, ring)
			key.scale *= 0.86 // keeps the dots clear of the ring
		}
		t.addSprite(gtx.Ops, key)
		return layout.Dimensions{Size: image.Pt(key.side, key.side)}
	}
}

func (t *Theme) addSprite(ops *op.Ops, key orbKey) {
	sprite := t.orbs[key]
	if sprite == nil {
		sprite = new(orb)
		sprite.Resize(image.Pt(key.side, key.side))
		sprite.SetTint(key.ink)
		t.orbs[key] = sprite
	}
	sprite.frame = t.frame
	sprite.Add(ops)
}

// Animate redraws the orbs of the last layout, and reports whether any of them moves.
func (t *Theme) Animate(now time.Time) (moving bool) {
	// Counting from midnight keeps every view in step, and the number small.
	const day = 24 * time.Hour
	running := (time.Duration(now.UnixNano()) % day).Seconds() * t.OrbSpeed
	for key, sprite := range t.orbs {
		if key.still && sprite.drawn {
			continue
		}
		seconds := running
		if key.still {
			seconds = orbrender.StillSeconds(key.kind, key.size)
		}
		if key.fades {
			key.scale *= float64(1 - t.Fade.Shrink)
			sprite.SetTint(Faded(key.ink, 1-t.Fade.Transparency))
		}
		if key.ring {
			orbrender.AttentionRing(sprite.Redraw(), key.size, key.scale, seconds)
		} else {
			orbrender.Draw(sprite.Redraw(), key.kind, key.size, key.scale, seconds)
		}
		sprite.drawn, moving = true, moving || !key.still
	}
	return moving
}
