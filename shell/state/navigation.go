package state

import (
	"fmt"
	"slices"
	"strings"

	"agentik/monitor"
)

// Tab is one of the panel's top-level views.
type Tab string

// The tabs.
const (
	TabSessions  Tab = "sessions"
	TabAttention Tab = "attention"
	TabChat      Tab = "chat"
	TabUsage     Tab = "usage"
	TabQuotas    Tab = "quotas"
	TabSettings  Tab = "settings"
)

// Tabs lists them from left to right.
var Tabs = []Tab{TabSessions, TabAttention, TabChat, TabUsage, TabQuotas, TabSettings}

// ParseTab reads a tab's name. The empty name is the first tab.
func ParseTab(name string) (Tab, error) {
	if name == "" {
		return TabSessions, nil
	}
	if tab := Tab(strings.ToLower(name)); slices.Contains(Tabs, tab) {
		return tab, nil
	}
	return "", fmt.Errorf("no tab is named %q; the tabs are %v", name, Tabs)
}

// Page is a view that opens over a tab.
type Page uint8

// The pages.
const (
	PageNone     Page = iota
	PageSession       // the transcript, with whatever may be done in the session
	PageActivity      // the transcript, read-only
	PageTools
	PageKeys
	PagePicker
	PageRequest
	PageRequestLog
	PageSearch
)

// Place is where the panel is, or should open.
type Place struct {
	Tab     Tab
	Page    Page
	Session monitor.Key         // the page's session, or the one that the Attention tab highlights
	Opening monitor.PageRequest // where a transcript opens
}

// Title is the tab's label.
func (t Tab) Title() string { return capitalised(string(t)) }

// Title heads a page that has no session to name.
func (p Page) Title() string {
	switch p {
	case PageTools:
		return "Live tool activity"
	case PageRequestLog:
		return "Request history"
	case PageRequest:
		return "Request"
	case PageSearch:
		return "Search all history"
	case PageKeys:
		return "Keys"
	default:
		return "Transcript"
	}
}
