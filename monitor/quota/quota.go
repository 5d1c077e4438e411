// Package quota says what remains of each subscription's limits.
//
// Only a provider, a plan, a limit, what remains, its reset and the provider's notes are ever kept or shown.
package quota

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"agentik/monitor"
)

const (
	formatVersion = 1
	maxText       = 160
	maxQuotas     = 200
	maxDocument   = 4 << 20
)

// Quota is one window of one limit.
type Quota struct {
	Source   monitor.Harness `json:"source"` // who reported it
	Provider string          `json:"provider"`
	Account  int             `json:"account,omitempty"` // counts from 1 where a provider has several
	Plan     string          `json:"plan,omitempty"`
	Limit    string          `json:"limit"`
	// Remaining is a fraction of the limit; nil if the provider does not say.
	Remaining *float64  `json:"remaining,omitempty"`
	Amount    string    `json:"amount,omitempty"` // what remains, where the unit is not a percentage
	Resets    time.Time `json:"resets,omitzero"`
	Notes     []string  `json:"notes,omitempty"`
	Observed  time.Time `json:"observed"`
}

// HasReset reports whether the window has ended since it was observed, so that its figure no longer holds.
func (q *Quota) HasReset(now time.Time) bool { return !q.Resets.IsZero() && !q.Resets.After(now) }

// Holder names the provider, the account's number and the plan.
func (q *Quota) Holder() string {
	name := q.Provider
	if q.Account > 0 {
		name += fmt.Sprintf(" #%d", q.Account)
	}
	if q.Plan != "" {
		name += " · " + q.Plan
	}
	return name
}

// Left says what remains.
func (q *Quota) Left(now time.Time) string {
	switch {
	case q.HasReset(now):
		return "reset since"
	case q.Amount != "":
		return q.Amount + " left"
	case q.Remaining == nil:
		return "not reported"
	default:
		return fmt.Sprintf("%.0f%% left", *q.Remaining*100)
	}
}

// Report is the document that `agentik quotas --json` prints, and the format of the caches.
type Report struct {
	Version  int               `json:"version"`
	Warnings []monitor.Warning `json:"warnings,omitempty"`
	Quotas   []Quota           `json:"quotas"`
}

// Reader gathers quotas from every source.
type Reader struct {
	Monitor  *monitor.Monitor
	Dir      string // for the caches
	OMP      OMP
	Now      time.Time
	NoClaude bool
}

// Read returns the latest figures. A source that fails becomes a warning.
func (r Reader) Read(ctx context.Context) Report {
	report := Report{Version: formatVersion, Quotas: []Quota{}}
	add := func(source monitor.Harness, quotas []Quota, err error) {
		report.Quotas = append(report.Quotas, quotas...)
		if err != nil {
			report.Warnings = append(report.Warnings, monitor.Warning{Source: string(source), Message: err.Error()})
		}
	}
	if !r.NoClaude {
		quotas, _ := load(r.Dir, monitor.Claude)
		add(monitor.Claude, quotas, nil)
	}
	quotas, err := readCodex(r.Monitor.Archive(ctx, monitor.Codex).Stored)
	add(monitor.Codex, quotas, err)
	quotas, err = r.OMP.read(ctx, r.Dir, r.Now)
	add(monitor.OMP, quotas, err)
	return report
}

func cacheFile(dir string, source monitor.Harness) string {
	return filepath.Join(dir, "quotas-"+string(source)+".json")
}

// load returns a source's cached quotas and when they were saved. A cache that cannot be used is as none.
func load(dir string, source monitor.Harness) ([]Quota, time.Time) {
	var cached Report
	text, readErr := os.ReadFile(cacheFile(dir, source))
	info, statErr := os.Stat(cacheFile(dir, source))
	if errors.Join(readErr, statErr) != nil || json.Unmarshal(text, &cached) != nil || cached.Version != formatVersion {
		return nil, time.Time{}
	}
	return cached.Quotas, info.ModTime()
}

func save(dir string, source monitor.Harness, quotas []Quota) error {
	text, err := json.Marshal(Report{Version: formatVersion, Quotas: quotas})
	if err = cmp.Or(err, os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	return renameio.WriteFile(cacheFile(dir, source), text, 0o600)
}

// fraction keeps a share between none and all, without the noise of its arithmetic.
func fraction(share float64) *float64 {
	const steps = 1e6
	return new(float64(int(min(max(share, 0), 1)*steps+0.5)) / steps)
}

func windowName(length time.Duration) string {
	const day = 24 * time.Hour
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{day, "day"}, {time.Hour, "hour"}, {time.Minute, "minute"}} {
		if count := length / unit.length; length == unit.length {
			return "1 " + unit.name
		} else if count > 0 && length%unit.length == 0 {
			return fmt.Sprintf("%d %ss", count, unit.name)
		}
	}
	return "Limit"
}

func sameLimit(quotas []Quota, limit string) int {
	return slices.IndexFunc(quotas, func(q Quota) bool { return q.Limit == limit })
}
