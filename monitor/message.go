package monitor

import "time"

// Role says who or what a transcript message is from.
type Role string

// The roles of a transcript.
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleThinking  Role = "thinking"
	RoleTool      Role = "tool"
	RoleNotice    Role = "notice" // an error, an interruption or a compaction
)

// Cursor is a position in a transcript. Later positions are greater.
type Cursor int64

// MessageID identifies a message within one transcript, and orders it.
type MessageID struct {
	At   Cursor // the record that holds the message
	Part int    // its place within the record
}

// Message is one entry of a transcript.
type Message struct {
	ID   MessageID
	Role Role
	Text string // Markdown for the assistant; empty for a tool
	Time time.Time
	Tool ToolOp // for RoleTool
	// Continues means that Text goes on from the message before, which grew too long.
	Continues bool
}

// Direction says which side of a cursor a page lies on.
type Direction uint8

// The pages that can be asked for.
const (
	Latest Direction = iota // the end of the transcript; the cursor is ignored
	Before                  // what ends at the cursor: pass Page.Start for the next older page
	From                    // what starts at the cursor: pass Page.Next, or the position of a search hit
)

// PageRequest asks for part of a transcript. Its zero value asks for the latest page.
type PageRequest struct {
	Direction Direction
	Cursor    Cursor
	Limit     int // about how many messages; zero means DefaultPageSize
}

// DefaultPageSize is the number of messages in a page when no limit is given.
const DefaultPageSize = 50

// Page is a run of messages, oldest first.
//
// To follow a transcript, ask for From Next whenever the session changes, drop the messages
// already held whose ID.At is at or after the new page's Start, and append the page. Next lies
// before any tool call that still awaits its result, so the call comes again once it has one.
type Page struct {
	Messages []Message
	Start    Cursor
	Next     Cursor
	HasOlder bool
	HasNewer bool
	// Revision changes when the harness rewrites the journal. Cursors of another revision mean
	// nothing: ask for Latest again.
	Revision uint64
}
