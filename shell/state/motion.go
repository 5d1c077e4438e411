package state

import "time"

// Motion is the length of a transition: as designed, or zero under Reduce motion.
func (m *Model) Motion(designed time.Duration) time.Duration {
	if m.ReduceMotion() {
		return 0
	}
	return designed
}

// OrbSpeed scales the orbs' time. Zero means still.
func (m *Model) OrbSpeed() float64 {
	switch {
	case m.ReduceMotion():
		return 0
	case m.settings.Presentation:
		return 0.5
	default:
		return 1
	}
}

// Progress is how far a transition of the given length has got, from 0 to 1.
func Progress(elapsed, length time.Duration) float32 {
	if elapsed >= length {
		return 1
	}
	return max(0, float32(elapsed)/float32(length))
}

// EaseOut starts fast and settles with no bounce.
func EaseOut(progress float32) float32 {
	rest := 1 - progress
	return 1 - rest*rest*rest
}

// within reports whether now lies in a span of time. One that has not begun is over, too:
// the clock has been set back, and waiting for it could take hours.
func within(start time.Time, length time.Duration, now time.Time) bool {
	return !now.Before(start) && now.Before(start.Add(length))
}
