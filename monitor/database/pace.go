package database

import "time"

// OpenCode commits at every line that a command prints, and a read costs milliseconds.
// So after a burst of reads, the next ones keep an interval.
const (
	burstReads    = 25
	floodInterval = 250 * time.Millisecond
)

// pace is a leaky bucket of reads. Its zero value is empty.
type pace struct {
	last time.Time
	debt time.Duration
}

// exceeded counts a read, and reports whether the burst is used up.
func (p *pace) exceeded(now time.Time) bool {
	const allowed = burstReads * floodInterval
	repaid := now.Sub(p.last).Abs() // the clock may have been set back
	p.last, p.debt = now, max(min(p.debt, allowed+floodInterval)-repaid, 0)+floodInterval
	return p.debt > allowed
}
