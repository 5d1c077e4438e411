package quota

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"agentik/monitor"
)

const (
	codexRollouts = 64
	codexEnd      = 128 << 10
	// codexBudget bounds the search further back, where large records such as images fill a rollout's end.
	codexBudget = 64 << 20
)

// readCodex takes each limit from the latest request that reported it, among the latest rollouts.
func readCodex(rollouts []*monitor.Stored) (quotas []Quota, fault error) {
	slices.SortFunc(rollouts, func(a, b *monitor.Stored) int { return b.Modified.Compare(a.Modified) })
	latest, observed := map[string][]Quota{}, map[string]time.Time{}
	found := false
	out := &monitor.Emitter{Want: monitor.KindQuota, Handle: func(e *monitor.Event) {
		found = true
		id, limit := clean(e.Quota.Limit, nil), windowName(e.Quota.Window)
		if e.Time.Before(observed[id]) || latest[id] == nil && len(latest) == maxQuotas {
			return
		}
		if id != "codex" {
			limit += " · " + id
		}
		if e.Time.After(observed[id]) || sameLimit(latest[id], limit) >= 0 {
			latest[id], observed[id] = nil, e.Time
		}
		latest[id] = append(latest[id], Quota{
			Source: monitor.Codex, Provider: monitor.Codex.Name(), Plan: clean(e.Quota.Plan, nil), Limit: limit,
			Remaining: fraction(1 - e.Quota.UsedPercent/100), Resets: e.Quota.Resets, Observed: e.Time,
		})
	}}
	budget := int64(codexBudget)
	for _, rollout := range rollouts[:min(len(rollouts), codexRollouts)] {
		found = false
		for length := int64(codexEnd); ; length *= 8 {
			if err := rollout.ReadEnd(length, out); err != nil && !errors.Is(err, fs.ErrNotExist) {
				fault = errors.New("a rollout could not be read, so its figures may be old")
			}
			if budget -= min(length, rollout.Size); found || length >= rollout.Size || budget < 0 || rollout.Modified.Before(observed["codex"]) {
				break
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(latest)) {
		quotas = append(quotas, latest[id]...)
	}
	return quotas, fault
}
