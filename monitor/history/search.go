package history

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentik/monitor"
)

// MaxQuery is the longest text, in bytes, that can be searched for.
const MaxQuery = 4096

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

// Search brings the index up to date, and returns at most limit hits. Letter case and the kind of white space do not matter.
func (h History) Search(ctx context.Context, text string, limit int) (Results, error) {
	if len(text) > MaxQuery {
		return Results{}, fmt.Errorf("the text to search for is longer than the limit of %d bytes", MaxQuery)
	}
	needle := fold(nil, monitor.OneLine(text, 3*MaxQuery))
	if len(needle) == 0 {
		return Results{}, errors.New("there is no text to search for")
	}
	if err := registerHolds(); err != nil {
		return Results{}, err
	}
	var f finder
	warnings, err := h.withIndex(ctx, func(s *store, c *catalog, archive *monitor.Archive) error {
		if err := c.update(s, archive, newPassageCollector, h.Progress); err != nil {
			return err
		}
		f = finder{needle: needle, limit: limit, hits: []Hit{}}
		return f.find(s, c)
	})
	f.trim()
	return Results{FormatVersion, warnings, f.hits[:min(len(f.hits), limit)], len(f.hits) > limit}, err
}
