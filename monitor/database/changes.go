package database

import (
	"time"

	"agentik/monitor"
)

// settling are the pauses after a write at which to read again. A commit becomes visible
// through shared memory, some time after the last write that the kernel announces.
var settling = [...]time.Duration{40 * time.Millisecond, time.Second}

// Changes tells when a database must be read again. Its zero value has never read it.
type Changes struct {
	main, log monitor.File
	changed   time.Time
	settled   int // how many of the settling reads are done
	pace      pace
}

// Due reports whether the database at path has news since it was last read.
func (c *Changes) Due(p *monitor.Probe, path string) bool {
	main, log := p.Stat(path), p.Stat(path+"-wal")
	if log.Size == 0 { // opening it for reading can create an empty log
		log = monitor.File{}
	}
	due := main != c.main || log != c.log
	if due {
		c.main, c.log, c.changed, c.settled = main, log, p.Now, 0
	}
	for ; c.settled < len(settling) && !p.Within(c.changed, settling[c.settled]); c.settled++ {
		due = true
	}
	if due && c.pace.exceeded(p.Now) {
		p.Rest(floodInterval)
	}
	return due
}

// Written is when the database was last written, as of the latest Due.
func (c *Changes) Written() time.Time {
	if c.log.Modified.After(c.main.Modified) {
		return c.log.Modified
	}
	return c.main.Modified
}

// Reset makes the next Due true, after a read that failed or was left out.
func (c *Changes) Reset() { *c = Changes{} }
