package agent

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"
)

// Store keeps a session's entries.
type Store interface {
	// Load returns every entry, oldest first.
	Load() ([]Entry, error)
	// Append keeps one more. An error ends the turn.
	Append(Entry) error
}

// EntryType says which fields of an Entry are set.
type EntryType string

// The entries that an agent writes. Others keep their place in the tree and are passed over.
const (
	MessageEntry    EntryType = "message"      // Message
	ModelEntry      EntryType = "model_change" // ModelID, ModelChoice, ContextWindow
	CompactionEntry EntryType = "compaction"   // Summary, FirstKept, TokensBefore, TokensAfter
)

// Entry is one node of a session's tree.
type Entry struct {
	Type     EntryType `json:"type"`
	ID       string    `json:"id"`
	ParentID string    `json:"parentId,omitempty"`
	Time     time.Time `json:"timestamp"`

	Message       *Message `json:"message,omitempty"`
	ModelID       string   `json:"modelId,omitempty"`
	ModelChoice   string   `json:"modelChoice,omitempty"`   // Model.Choice
	ContextWindow int64    `json:"contextWindow,omitempty"` // Model.Context
	Summary       string   `json:"summary,omitempty"`
	FirstKept     string   `json:"firstKeptEntryId,omitempty"` // empty if the summary covers all before it
	TokensBefore  int64    `json:"tokensBefore,omitempty"`
	TokensAfter   int64    `json:"tokensAfter,omitempty"` // an estimate
}

// Branch returns the path from the root to the newest entry.
// Where a parent is lost, as with a damaged line, the entry before stands in for it.
func Branch(entries []Entry) []Entry {
	index := make(map[string]int, len(entries))
	for i, entry := range entries {
		index[entry.ID] = i
	}
	branch := make([]Entry, 0, len(entries))
	for i := len(entries) - 1; i >= 0; {
		branch = append(branch, entries[i])
		switch parent, known := index[entries[i].ParentID]; {
		case entries[i].ParentID == "":
			i = -1
		case known && parent < i:
			i = parent
		default:
			i--
		}
	}
	slices.Reverse(branch)
	return branch
}

// record stores an entry at the end of the branch, and only then lets it count.
func (a *Agent) record(entry Entry) error {
	entry.ID, entry.ParentID, entry.Time = newID(), a.leaf, time.Now().UTC()
	if a.config.Store != nil {
		if err := a.config.Store.Append(entry); err != nil {
			return err
		}
	}
	a.apply(entry)
	return nil
}

func (a *Agent) recordMessage(message Message) error {
	return a.record(Entry{Type: MessageEntry, Message: &message})
}

// recordModel notes a model, or a size of its context, that differs from the last turn's.
func (a *Agent) recordModel() error {
	model := a.config.Model
	entry := Entry{Type: ModelEntry, ModelID: model.Name, ModelChoice: cmp.Or(model.Choice, model.Name), ContextWindow: model.Context}
	if entry.ModelChoice == a.recordedModel.ModelChoice && entry.ContextWindow == a.recordedModel.ContextWindow {
		return nil
	}
	return a.record(entry)
}

func (a *Agent) apply(entry Entry) {
	a.leaf = entry.ID
	switch {
	case entry.Type == ModelEntry:
		a.recordedModel = entry
	case entry.Type == CompactionEntry:
		a.summary, a.used = entry.Summary, entry.TokensAfter
		first := slices.IndexFunc(a.context, func(kept Entry) bool { return kept.ID == entry.FirstKept })
		if first < 0 {
			first = len(a.context)
		}
		a.context = slices.Clone(a.context[first:])
	case entry.Type == MessageEntry && entry.Message != nil:
		a.context = append(a.context, entry)
		if total := entry.Message.Usage.Total(); total > 0 {
			a.used = total
		} else {
			a.used += estimate(*entry.Message)
		}
	}
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }
