package database

import (
	"testing"
	"time"
)

func TestAFloodOfWritesIsReadAtAnIntervalAndABurstAtOnce(t *testing.T) {
	var reader pace
	now := time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)
	// flood writes every 10 ms, and counts the reads, and those before the first rest.
	flood := func(length time.Duration) (reads, prompt int) {
		for end := now.Add(length); now.Before(end); now = now.Add(10 * time.Millisecond) {
			reads++
			if reader.exceeded(now) {
				now = now.Add(floodInterval)
			} else if prompt == reads-1 {
				prompt++
			}
		}
		return reads, prompt
	}
	for _, pause := range []time.Duration{0, 10 * time.Second, -time.Hour} {
		now = now.Add(pause)
		if reads, prompt := flood(time.Minute); prompt < 25 || reads < 200 || reads > 270 {
			t.Errorf("after a pause of %v, a minute's flood was read %d times, the first %d at once", pause, reads, prompt)
		}
	}
}
