package agent

import (
	"fmt"
	"time"
)

// Event is one thing that happens in a turn. Events come in order, on the goroutine that called Prompt.
type Event interface{ event() }

// The events of a turn.
type (
	// Taken is a queued message entering the conversation.
	Taken struct{ Message Message }
	// TextDelta is the next piece of the reply.
	TextDelta struct{ Text string }
	// ThinkingDelta is the next piece of the model's reasoning.
	ThinkingDelta struct{ Text string }
	// Replied ends a call of the model, once its message is stored.
	Replied struct{ Message Message }
	// ToolStarted comes before a call is checked, approved or run.
	ToolStarted struct{ Call Block }
	// ToolEnded follows each ToolStarted.
	ToolEnded struct {
		Call   Block
		Result Result
	}
	// Retrying says that the model is called again after Wait. It never follows a part of the reply.
	Retrying struct {
		Cause error
		Wait  time.Duration
	}
	// Compacted says that older messages have given way to a summary.
	Compacted struct{ Summary string }
	// Delegated is an event of a subagent's.
	Delegated struct {
		Subagent string
		Event    Event
	}
)

func (Taken) event()         {}
func (TextDelta) event()     {}
func (ThinkingDelta) event() {}
func (Replied) event()       {}
func (ToolStarted) event()   {}
func (ToolEnded) event()     {}
func (Retrying) event()      {}
func (Compacted) event()     {}
func (Delegated) event()     {}

// Notice is the event as a sentence for the user.
func (r Retrying) Notice() string {
	return fmt.Sprintf("Trying again in %v, since %v", r.Wait, r.Cause)
}

// Notice is the event as a sentence for the user.
func (Compacted) Notice() string { return "The conversation was compacted." }
