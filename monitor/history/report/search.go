package report

import (
	"time"

	"agentik/monitor"
)

// RoleTitle is the role of a hit in a session's title.
const RoleTitle monitor.Role = "title"

// Hit is one message or title that holds the text.
type Hit struct {
	ID      string          `json:"id"` // of the session
	Harness monitor.Harness `json:"harness"`
	Parent  string          `json:"parent,omitempty"`
	Cwd     string          `json:"cwd,omitempty"`
	Project string          `json:"project,omitempty"`
	Title   string          `json:"title,omitempty"`
	Role    monitor.Role    `json:"role"`
	Time    time.Time       `json:"time,omitzero"`
	Cursor  monitor.Cursor  `json:"cursor"` // of the message in the transcript
	Snippet string          `json:"snippet"`
	Match   [2]int          `json:"match"` // the bytes of Snippet that matched
}

// Key identifies the hit's session.
func (h *Hit) Key() monitor.Key { return monitor.Key{Harness: h.Harness, ID: h.ID} }

// Parts cuts the snippet at both ends of the match.
func (h *Hit) Parts() (before, match, after string) {
	return h.Snippet[:h.Match[0]], h.Snippet[h.Match[0]:h.Match[1]], h.Snippet[h.Match[1]:]
}

// Results is the document that `agentik search --json` prints. Hits come newest first.
type Results struct {
	Version  int               `json:"version"`
	Warnings []monitor.Warning `json:"warnings,omitempty"`
	Hits     []Hit             `json:"hits"`
	More     bool              `json:"more,omitempty"` // older hits were left out
}
