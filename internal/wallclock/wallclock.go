// Package wallclock lets this process's moments be compared with times that others wrote down,
// although the clock may have been set, or the machine suspended, in between.
package wallclock

import "time"

// Jump is how much further the wall clock has moved than time has passed, between two readings of time.Now.
func Jump(before, now time.Time) time.Duration {
	return now.Round(0).Sub(before.Round(0)) - now.Sub(before)
}

// Since reports whether a written time lies after an earlier reading of time.Now. One in the
// future does not: it was written before the clock was set back.
func Since(written, earlier, now time.Time) bool {
	return !written.After(now) && written.After(earlier.Round(0).Add(Jump(earlier, now)))
}
