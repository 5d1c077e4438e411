package monitor

import "slices"

// ByAge is the order of a snapshot: live sessions first, oldest first, then outcomes, newest first.
func ByAge(a, b *Session) int {
	switch {
	case a.State.Live() && b.State.Live():
		return a.Started.Compare(b.Started)
	case a.State.Live():
		return -1
	case b.State.Live():
		return 1
	default:
		return b.Ended.Compare(a.Ended)
	}
}

// Sort restores a snapshot's order after sessions were added. Those of one age keep their places.
func Sort(sessions []Session) {
	// A session is large, so indexes are sorted, and then each cycle of them is moved once.
	from := make([]int, len(sessions))
	for i := range from {
		from[i] = i
	}
	slices.SortStableFunc(from, func(i, j int) int { return ByAge(&sessions[i], &sessions[j]) })
	for start := range from {
		if from[start] == start {
			continue
		}
		first, at := sessions[start], start
		for from[at] != start {
			next := from[at]
			sessions[at], from[at] = sessions[next], at
			at = next
		}
		sessions[at], from[at] = first, at
	}
}
