package quota

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentik/monitor"
)

// restateAfter is how often an unchanged figure is saved again. The status line runs several times a second.
const restateAfter = time.Minute

// NoteStatusLine keeps the quota figures of what Claude Code gives its status-line command, and nothing else of it.
func NoteStatusLine(dir string, input []byte, now time.Time) error {
	quotas, _ := load(dir, monitor.Claude)
	changed := false
	for name, window := range gjson.GetBytes(input, "rate_limits").ForEach {
		used := window.Get("used_percentage")
		if used.Type != gjson.Number {
			continue
		}
		seen := Quota{
			Source: monitor.Claude, Provider: monitor.Claude.Name(), Limit: claudeLimit(name.Str),
			Remaining: fraction(1 - used.Num/100), Resets: monitor.Timestamp(window.Get("resets_at")), Observed: now.UTC(),
		}
		if i := sameLimit(quotas, seen.Limit); i < 0 && len(quotas) < maxQuotas {
			quotas, changed = append(quotas, seen), true
		} else if i >= 0 && seen.supersedes(&quotas[i]) {
			quotas[i], changed = seen, true
		}
	}
	if !changed {
		return nil
	}
	slices.SortFunc(quotas, func(a, b Quota) int { return strings.Compare(a.Limit, b.Limit) })
	return save(dir, monitor.Claude, quotas)
}

// supersedes tells news from what an idle session repeats: each reports the figures of its own last reply.
// Within one window, what remains only falls.
func (q *Quota) supersedes(kept *Quota) bool {
	switch {
	case !q.Resets.Equal(kept.Resets):
		return !q.HasReset(q.Observed)
	case kept.Remaining == nil || *q.Remaining < *kept.Remaining:
		return true
	case *q.Remaining > *kept.Remaining:
		return q.Resets.IsZero()
	default:
		return q.Observed.Sub(kept.Observed) >= restateAfter
	}
}

func claudeLimit(name string) string {
	return clean(strings.NewReplacer("five_hour", "5 hours", "seven_day", "7 days", "_", " ").Replace(name), nil)
}
