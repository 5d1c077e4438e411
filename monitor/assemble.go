package monitor

import (
	"cmp"
	"slices"
)

// maxNesting bounds the chain from a subagent to its top-level session, which bad data could make a loop.
const maxNesting = 16

// assemble makes one snapshot of the sources' reports.
func assemble(reports []report, excluded Exclusions, scope Scope) Snapshot {
	var snapshot Snapshot
	var all []*Session
	byKey := map[Key]*Session{}
	for _, r := range reports {
		if r.warning.Message != "" {
			snapshot.Warnings = append(snapshot.Warnings, r.warning)
		}
		for i := range r.sessions {
			all = append(all, &r.sessions[i])
			byKey[r.sessions[i].Key()] = &r.sessions[i]
		}
	}
	slices.SortFunc(all, listOrder)

	// top returns the outermost known ancestor, or nil if the session or an ancestor is excluded.
	top := func(s *Session) *Session {
		for range maxNesting {
			if excluded.Covers(s.Cwd) {
				return nil
			}
			parent := byKey[Key{s.Host, s.Harness, s.Parent}]
			if parent == nil {
				break
			}
			s = parent
		}
		return s
	}
	recent := map[*Session]bool{}
	for _, s := range all {
		if !s.State.Live() && s.Parent == "" && len(recent) < MaxRecent && top(s) != nil {
			recent[s] = true
		}
	}
	for _, s := range all {
		if root := top(s); root != nil && (scope == All || s.State.Live() || root.State.Live() || recent[root]) {
			snapshot.Sessions = append(slices.Grow(snapshot.Sessions, len(all)-len(snapshot.Sessions)), *s)
		}
	}
	return snapshot
}

func listOrder(a, b *Session) int {
	return cmp.Or(ByAge(a, b), cmp.Compare(a.Harness, b.Harness), cmp.Compare(a.ID, b.ID))
}
