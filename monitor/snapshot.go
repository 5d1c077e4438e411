package monitor

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

const (
	// StaleAfter is how long a source may fail before its sessions are marked stale.
	StaleAfter = 15 * time.Second
	// RecentFor is how long an ended session stays in a snapshot.
	RecentFor = 10 * time.Minute
	// MaxRecent is how many ended top-level sessions a snapshot holds.
	MaxRecent = 8
	// FormatVersion is the version of a Snapshot's JSON form.
	FormatVersion = 1
)

// Snapshot is everything known at one moment. It is never changed once published.
// Its JSON form is the versioned document that `agentik sessions --json` prints.
type Snapshot struct {
	// Sessions holds the live sessions, oldest first, then the ended ones, newest first.
	// Subagents are entries of the same list, with Parent set.
	Sessions []Session
	Warnings []Warning
}

// Warning is a lasting fault of one source. That source's last good sessions stay in the snapshot.
type Warning struct {
	Source      string    `json:"source"` // a harness, or a remote host
	Message     string    `json:"message"`
	Since       time.Time `json:"since,omitzero"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	Stale       bool      `json:"stale,omitempty"`
}

type document struct {
	Version  int       `json:"version"`
	Warnings []Warning `json:"warnings"`
	Sessions []Session `json:"sessions"`
}

func (s Snapshot) document() document {
	doc := document{FormatVersion, s.Warnings, s.Sessions}
	if doc.Warnings == nil {
		doc.Warnings = []Warning{}
	}
	if doc.Sessions == nil {
		doc.Sessions = []Session{}
	}
	return doc
}

// MarshalJSON returns the versioned document. Both lists are always present.
func (s Snapshot) MarshalJSON() ([]byte, error) { return json.Marshal(s.document()) }

// WriteJSON writes the versioned document as one line.
func (s Snapshot) WriteJSON(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(s.document())
}

// UnmarshalJSON reads the versioned document and refuses other versions.
func (s *Snapshot) UnmarshalJSON(data []byte) error {
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return err
	}
	if doc.Version != FormatVersion {
		return fmt.Errorf("session list has version %d, and this Agentik reads version %d", doc.Version, FormatVersion)
	}
	*s = Snapshot{doc.Sessions, doc.Warnings}
	return nil
}

// ErrNoSession means that no known session has the given id or key.
var ErrNoSession = errors.New("no such session")

// Find returns the session whose id is, or alone starts with, prefix.
func (s Snapshot) Find(prefix string) (Session, error) {
	var exact, partial []int
	for i := range s.Sessions {
		switch id := s.Sessions[i].ID; {
		case id == prefix:
			exact = append(exact, i)
		case prefix != "" && strings.HasPrefix(id, prefix):
			partial = append(partial, i)
		}
	}
	matches := exact
	if len(matches) == 0 {
		matches = partial
	}
	switch len(matches) {
	case 0:
		return Session{}, fmt.Errorf("%w: %q", ErrNoSession, prefix)
	case 1:
		return s.Sessions[matches[0]], nil
	default:
		return Session{}, fmt.Errorf("%q matches %d sessions: give more of the id", prefix, len(matches))
	}
}

// WithHistory returns the snapshot followed by the ended sessions of history that it lacks.
func (s Snapshot) WithHistory(history Snapshot) Snapshot {
	listed := make(map[Key]bool, len(s.Sessions))
	for i := range s.Sessions {
		listed[s.Sessions[i].Key()] = true
	}
	s.Sessions = slices.Clip(s.Sessions)
	for _, old := range history.Sessions {
		if !old.State.Live() && !listed[old.Key()] {
			s.Sessions = append(s.Sessions, old)
		}
	}
	return s
}
