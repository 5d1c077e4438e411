// Package report holds the documents that history answers with. The panel reads them from a child
// process, and so links no database.
package report

import (
	"fmt"

	"agentik/monitor"
)

// FormatVersion is the version of the JSON documents of this package.
const FormatVersion = 1

// Total sums calls.
type Total struct {
	Tokens   monitor.Tokens `json:"tokens"`
	Requests int64          `json:"requests"`
	// CostUSD covers the Priced requests: those whose cost is recorded, or whose prices the user gave.
	CostUSD float64 `json:"cost_usd,omitempty"`
	Priced  int64   `json:"priced_requests,omitempty"`
}

// Add takes another total in.
func (t *Total) Add(u Total) {
	*t = Total{t.Tokens.Plus(u.Tokens), t.Requests + u.Requests, t.CostUSD + u.CostUSD, t.Priced + u.Priced}
}

// Cost writes the cost, with a plus if some requests have no price. It is empty if none has one.
func (t Total) Cost() string {
	switch {
	case t.Priced == 0:
		return ""
	case t.Priced < t.Requests:
		return fmt.Sprintf("$%.2f+", t.CostUSD)
	default:
		return fmt.Sprintf("$%.2f", t.CostUSD)
	}
}

// Row is the total of one day, project, model, harness or session.
type Row struct {
	Key     string          `json:"key"`
	Harness monitor.Harness `json:"harness,omitempty"` // of a session
	Project string          `json:"project,omitempty"` // of a session
	Total
}

// Usage is the document that `agentik usage --json` prints. Days are in order; other rows come largest first.
type Usage struct {
	Version  int               `json:"version"`
	Warnings []monitor.Warning `json:"warnings,omitempty"`
	Rows     []Row             `json:"rows"`
}
