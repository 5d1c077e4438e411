// Package wallclocktest fakes a setting of the clock, which package time has no call for.
package wallclocktest

import (
	"time"
	"unsafe"

	"agentik/internal/wallclock"
)

// Set moves the wall clock of a reading of time.Now by whole seconds, and leaves its monotonic clock alone.
func Set(reading time.Time, by time.Duration) time.Time {
	const nanosecondBits = 30 // below the seconds, in a Time's first word
	moved := reading
	*(*int64)(unsafe.Pointer(&moved)) += int64(by/time.Second) << nanosecondBits
	if wallclock.Jump(reading, moved) != by {
		panic("wallclocktest: not a reading of time.Now, or package time has changed its layout")
	}
	return moved
}
