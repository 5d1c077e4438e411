package agent

import (
	"encoding/json"
	"strings"
)

// Role says who a message is from.
type Role string

// The roles, as Pi's journals spell them.
const (
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "toolResult"
)

// StopReason is why the model stopped.
type StopReason string

// The reasons, as Pi's journals spell them.
const (
	Stopped  StopReason = "stop"
	UsesTool StopReason = "toolUse"
	TooLong  StopReason = "length"
	Aborted  StopReason = "aborted"
	Errored  StopReason = "error"
)

// Message is one message of a conversation. Its JSON is that of Pi's journals.
type Message struct {
	Role    Role    `json:"role"`
	Content []Block `json:"content"`

	// Of the assistant.
	Model        string     `json:"model,omitempty"`
	Usage        Usage      `json:"usage,omitzero"`
	StopReason   StopReason `json:"stopReason,omitempty"`
	ErrorMessage string     `json:"errorMessage,omitempty"`
	ErrorStatus  int        `json:"errorStatus,omitempty"`

	// Of a tool's result.
	ToolCallID string `json:"toolCallId,omitempty"`
	ToolName   string `json:"toolName,omitempty"`
	IsError    *bool  `json:"isError,omitempty"`
}

// Usage counts the tokens of one call. Input excludes the cached ones.
type Usage struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
}

// Total is how full the context was after the call.
func (u Usage) Total() int64 { return u.Input + u.Output + u.CacheRead + u.CacheWrite }

// BlockType says which fields of a Block are set.
type BlockType string

// The kinds of block.
const (
	TextBlock     BlockType = "text"     // Text
	ThinkingBlock BlockType = "thinking" // Thinking, Signature, Redacted
	ImageBlock    BlockType = "image"    // Data, MimeType
	CallBlock     BlockType = "toolCall" // ID, Name, Arguments, Malformed
)

// Block is one part of a message.
type Block struct {
	Type      BlockType       `json:"type"`
	Text      string          `json:"text,omitempty"`
	Thinking  string          `json:"thinking,omitempty"`
	Signature string          `json:"thinkingSignature,omitempty"`
	Redacted  bool            `json:"redacted,omitempty"` // Signature holds the encrypted thinking
	Data      []byte          `json:"data,omitempty"`
	MimeType  string          `json:"mimeType,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Malformed string          `json:"malformedArguments,omitempty"` // what the model sent in place of a JSON object
}

// Say returns a user's message of plain text.
func Say(text string) Message {
	return Message{Role: User, Content: []Block{{Type: TextBlock, Text: text}}}
}

// Text joins the message's blocks of text.
func (m Message) Text() string {
	var texts []string
	for _, block := range m.Content {
		if block.Type == TextBlock {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Calls returns the tool calls that the message makes.
func (m Message) Calls() []Block {
	var calls []Block
	for _, block := range m.Content {
		if block.Type == CallBlock {
			calls = append(calls, block)
		}
	}
	return calls
}

// Result returns what a ToolResult message reports.
func (m Message) Result() Result {
	return Result{Output: m.Text(), Failed: m.IsError != nil && *m.IsError}
}

func resultOf(call Block, result Result) Message {
	return Message{
		Role: ToolResult, ToolCallID: call.ID, ToolName: call.Name, IsError: &result.Failed,
		Content: []Block{{Type: TextBlock, Text: result.Output}},
	}
}
