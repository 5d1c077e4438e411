package state

import (
	"cmp"
	"slices"
	"time"

	"agentik/chat"
	"agentik/monitor"
	"agentik/shell/markdown"
)

// maxEntries bounds the messages held. Those far from the reader are dropped and read again on demand.
const maxEntries = 600

// Entry is a message, ready to draw.
type Entry struct {
	monitor.Message
	Blocks []markdown.Block
}

// LoadedPage is a page whose messages have been parsed.
type LoadedPage struct {
	Page    monitor.Page // without its Messages
	Entries []Entry
	Err     error
	Found   *monitor.Session // for a session that the snapshot lacks
}

// Transcript is the part of one conversation that is in memory.
type Transcript struct {
	Session monitor.Key
	Entries []Entry
	Err     error
	Found   *monitor.Session // a session from history, which the snapshot lacks
	Version uint64           // changes with Entries

	window  monitor.Page
	opening monitor.PageRequest
	opened  bool
	reading bool
	// stamp is the session as it was when its newest messages were last asked for.
	stamp Stamp
}

// Stamp changes when a transcript may have.
type Stamp struct {
	chat     chat.ChatID
	version  uint64
	activity time.Time
	state    monitor.State
	tokens   monitor.Tokens
	tools    int
	reply    string
}

// Stamp describes a session's transcript as it is now.
func (m *Model) Stamp(key monitor.Key) Stamp {
	if held, isChat := m.chats.ChatOf(key); isChat {
		return Stamp{chat: held.ID, version: held.Version}
	}
	session := m.sessions[key]
	if session == nil {
		return Stamp{}
	}
	return Stamp{
		activity: session.LastActivity, state: session.State, tokens: session.Tokens,
		tools: len(session.Tools), reply: session.Reply,
	}
}

// NewTranscript returns a transcript that opens with the given page.
func NewTranscript(session monitor.Key, opening monitor.PageRequest) *Transcript {
	return &Transcript{Session: session, opening: opening}
}

// Opened reports whether the first page has come.
func (t *Transcript) Opened() bool { return t.opened }

// HasOlder reports whether messages lie before those held.
func (t *Transcript) HasOlder() bool { return t.window.HasOlder }

// HasNewer reports whether messages lie after those held.
func (t *Transcript) HasNewer() bool { return t.window.HasNewer }

// Reach says which ends of the held messages the reader is close to.
type Reach struct{ Oldest, Newest bool }

// Need returns the page to read next, if any. An unchanged session needs none.
func (t *Transcript) Need(current Stamp, reach Reach) (LoadPage, bool) {
	if current.chat != t.stamp.chat && !t.reading {
		t.JumpTo(t.opening) // a chat's cursors are not the journal's
	}
	changed := current != t.stamp
	var request monitor.PageRequest
	switch {
	case t.reading || t.Err != nil && !changed:
		return LoadPage{}, false
	case !t.opened:
		request, t.stamp = t.opening, current
	case t.window.HasNewer && reach.Newest, !t.window.HasNewer && changed:
		request, t.stamp = monitor.PageRequest{Direction: monitor.From, Cursor: t.window.Next}, current
	case t.window.HasOlder && reach.Oldest:
		request = monitor.PageRequest{Direction: monitor.Before, Cursor: t.window.Start}
	default:
		return LoadPage{}, false
	}
	t.reading = true
	return LoadPage{Transcript: t, Request: request}, true
}

// Retry forgets a failure, so that the page is asked for again.
func (t *Transcript) Retry() { t.Err, t.stamp = nil, Stamp{chat: t.stamp.chat} }

// JumpTo reads the transcript afresh from another page.
func (t *Transcript) JumpTo(opening monitor.PageRequest) {
	t.opening, t.opened, t.Err = opening, false, nil
}

// Apply takes in the answer to a request that Need returned.
func (t *Transcript) Apply(request monitor.PageRequest, loaded LoadedPage) {
	t.reading, t.Err, t.Found = false, loaded.Err, cmp.Or(loaded.Found, t.Found)
	page := loaded.Page
	switch {
	case loaded.Err != nil, !t.opened && request != t.opening:
		return
	case !t.opened:
		t.Entries, t.window, t.opened = loaded.Entries, page, true
	case page.Revision != t.window.Revision:
		t.JumpTo(monitor.PageRequest{})
	case request.Direction == monitor.Before:
		t.Entries = slices.Concat(loaded.Entries, t.Entries)
		t.window.Start, t.window.HasOlder = page.Start, page.HasOlder
		t.dropNewest()
	default:
		t.Entries = append(t.Entries[:t.firstAt(page.Start)], loaded.Entries...)
		t.window.Next, t.window.HasNewer = page.Next, page.HasNewer
		t.dropOldest()
	}
	t.Version++
}

// firstAt is the index of the first entry at or after a cursor.
func (t *Transcript) firstAt(cursor monitor.Cursor) int {
	index, _ := slices.BinarySearchFunc(t.Entries, cursor, func(e Entry, at monitor.Cursor) int { return int(e.ID.At - at) })
	return index
}

func (t *Transcript) dropNewest() {
	if len(t.Entries) > maxEntries {
		cut := t.Entries[maxEntries].ID.At
		t.Entries = slices.Clone(t.Entries[:t.firstAt(cut)])
		t.window.Next, t.window.HasNewer = min(cut, t.window.Next), true
	}
}

func (t *Transcript) dropOldest() {
	if len(t.Entries) > maxEntries {
		cut := t.Entries[len(t.Entries)-maxEntries].ID.At
		t.Entries = slices.Clone(t.Entries[t.firstAt(cut):])
		t.window.Start, t.window.HasOlder = cut, true
	}
}
