package state

import (
	"cmp"
	"slices"
	"strings"

	"agentik/internal/settings"
	"agentik/monitor"
)

// ItemKind says what an entry of a list is.
type ItemKind uint8

// The entries of a list.
const (
	ItemSession ItemKind = iota
	ItemSubagent
	ItemGroup
	ItemHeading
)

// GroupID identifies a project.
type GroupID struct{ Host, Cwd string }

// Group is a project that has several sessions.
type Group struct {
	ID     GroupID
	Counts Counts
}

// Item is one entry of the Sessions or the Attention list. It is small, since a list is made anew at every change.
type Item struct {
	Session   *monitor.Session // of a session or a subagent
	Title     string           // of a group or a heading
	Group     *Group           // of a group
	Subagents int

	Kind    ItemKind
	Folded  bool // a group's sessions, or a session's subagents, are hidden
	InGroup bool
	Joined  bool // it continues the card of the item before it
}

// SessionList is the Sessions tab: live sessions by project, then recent outcomes.
func (m *Model) SessionList(filter string) []Item {
	sessions := matching(m.live, filter)
	if m.settings.AttentionOnly {
		sessions = slices.DeleteFunc(sessions, func(s *monitor.Session) bool { return !s.State.NeedsUser() })
	}
	slices.SortStableFunc(sessions, m.order)
	var projects []GroupID
	members := map[GroupID][]*monitor.Session{}
	for _, session := range sessions {
		project := GroupID{session.Host, cmp.Or(session.Cwd, session.ID)}
		if members[project] == nil {
			projects = append(projects, project)
		}
		members[project] = append(members[project], session)
	}
	items := make([]Item, 0, len(sessions))
	for _, project := range projects {
		items = m.appendProject(items, project, members[project], filter != "")
	}
	if m.settings.AttentionOnly {
		return items
	}
	return m.appendSection(items, "Recent outcomes", matching(m.outcomes, filter))
}

func (m *Model) order(a, b *monitor.Session) int {
	if m.settings.Sort == settings.SortAttention {
		rank := func(s *monitor.Session) int {
			if s.State == monitor.Running {
				return 4
			}
			return m.urgency(s)
		}
		if byRank := rank(a) - rank(b); byRank != 0 {
			return byRank
		}
	}
	return a.Started.Compare(b.Started)
}

func (m *Model) appendProject(items []Item, project GroupID, sessions []*monitor.Session, filtered bool) []Item {
	grouped := len(sessions) > 1
	if grouped {
		folded := m.foldedGroups[project] && !m.settings.Presentation && !filtered
		items = append(items, Item{
			Kind: ItemGroup, Title: sessions[0].Project, Group: &Group{project, m.count(sessions)}, Folded: folded,
		})
		if folded {
			return items
		}
	}
	for _, session := range sessions {
		items = m.appendSession(items, session, grouped)
	}
	return items
}

func (m *Model) appendSession(items []Item, session *monitor.Session, grouped bool) []Item {
	children, open := m.children[session.Key()], m.openParents[session.Key()]
	items = append(items, Item{Session: session, Subagents: len(children), Folded: !open, InGroup: grouped, Joined: grouped})
	if open {
		for _, child := range children {
			items = append(items, Item{Kind: ItemSubagent, Session: child, Joined: true})
		}
	}
	return items
}

func (m *Model) appendSection(items []Item, title string, sessions []*monitor.Session) []Item {
	if len(sessions) > 0 {
		items = append(slices.Grow(items, 1+len(sessions)), Item{Kind: ItemHeading, Title: title})
	}
	for _, session := range sessions {
		items = m.appendSession(items, session, false)
	}
	return items
}

// AttentionList is the Attention tab: blocked before waiting, and within each the highlighted
// session and then the longest idle.
func (m *Model) AttentionList(highlight monitor.Key, filter string) []Item {
	var blocked, waiting []*monitor.Session
	for _, session := range matching(m.live, filter) {
		switch session.State {
		case monitor.Blocked:
			blocked = append(blocked, session)
		case monitor.Waiting:
			waiting = append(waiting, session)
		}
	}
	highlighted := m.sessions[highlight]
	longestIdle := func(a, b *monitor.Session) int {
		switch highlighted {
		case a:
			return -1
		case b:
			return 1
		}
		return a.LastActivity.Compare(b.LastActivity)
	}
	slices.SortStableFunc(blocked, longestIdle)
	slices.SortStableFunc(waiting, longestIdle)
	return m.appendSection(m.appendSection(nil, "Blocked", blocked), "Waiting", waiting)
}

// matching copies the sessions that show every word of the filter somewhere.
func matching(sessions []*monitor.Session, filter string) []*monitor.Session {
	words := strings.Fields(strings.ToLower(filter))
	return slices.DeleteFunc(slices.Clone(sessions), func(s *monitor.Session) bool {
		if len(words) == 0 {
			return false
		}
		shown := strings.ToLower(strings.Join([]string{
			s.Project, s.Title, s.Model, s.Branch, s.Host, s.Harness.Name(), s.Harness.Badge(),
			s.Task, s.Prompt, s.Question.Text, string(s.State), Status(s),
		}, "\n"))
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(shown, word) })
	})
}

// ToggleGroup folds or unfolds a project.
func (m *Model) ToggleGroup(project GroupID) { toggle(m.foldedGroups, project); m.revision++ }

// ToggleSubagents shows or hides a session's subagents.
func (m *Model) ToggleSubagents(parent monitor.Key) { toggle(m.openParents, parent); m.revision++ }

func toggle[K comparable](set map[K]bool, key K) {
	if set[key] {
		delete(set, key)
	} else {
		set[key] = true
	}
}
