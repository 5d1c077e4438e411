// Package harnesses wires every known harness into a monitor.
package harnesses

import "agentik/monitor"

// Monitor returns a monitor of every harness that options leaves enabled.
func Monitor(options monitor.Options) *monitor.Monitor { return monitor.New(options) }
