package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"charm.land/fantasy"
)

const (
	bytesPerToken = 4
	imageTokens   = 1500
	maxKept       = 20_000 // tokens of recent messages that a compaction leaves as they are
	maxQuoted     = 2000   // characters of a call or a result that the summary is made from

	summaryInstructions = "Summarise this conversation between a user and a coding agent, so that the agent can go on without it. " +
		"Keep the user's goals and constraints, decisions, files touched, errors met and what remains to do. Reply with the summary alone."
)

// ErrNothingToCompact means that the conversation is no more than its latest message.
var ErrNothingToCompact = errors.New("there is nothing to compact")

func estimate(message Message) (tokens int64) {
	for _, block := range message.Content {
		tokens += int64(len(block.Text)+len(block.Thinking)+len(block.Arguments))/bytesPerToken + 1
		if block.Type == ImageBlock {
			tokens += imageTokens
		}
	}
	return tokens
}

func estimateAll(entries []Entry) (tokens int64) {
	for _, entry := range entries {
		tokens += estimate(*entry.Message)
	}
	return tokens
}

// estimateWith is the size of a request that holds this summary and these messages.
func (a *Agent) estimateWith(summary string, kept []Entry) int64 {
	offered, _ := json.Marshal(a.offeredTools()) // they hold only plain values
	return int64(len(a.config.Instructions)+len(offered)+len(summary))/bytesPerToken + estimateAll(kept)
}

// replyWithinContext compacts when the context is nearly full, and when the provider says that it is.
func (a *Agent) replyWithinContext(ctx context.Context) (Message, error) {
	if size := a.config.Model.Context; size > 0 && a.used > size*4/5 {
		if err := a.Compact(ctx); err != nil && !errors.Is(err, ErrNothingToCompact) {
			return Message{}, err
		}
	}
	reply, err := a.complete(ctx, a.request(), a.emit)
	if overflowed(err) && a.Compact(ctx) == nil {
		return a.complete(ctx, a.request(), a.emit)
	}
	return reply, err
}

func overflowed(err error) bool {
	failure, known := errors.AsType[*ModelError](err)
	return known && failure.Overflow
}

// Compact replaces the older messages with the model's summary of them. The store keeps them all.
func (a *Agent) Compact(ctx context.Context) error {
	cut := a.cut()
	if cut == 0 {
		return ErrNothingToCompact
	}
	summary, err := a.summarise(ctx, a.context[:cut])
	if err != nil {
		return fmt.Errorf("compact the conversation: %w", err)
	}
	entry := Entry{Type: CompactionEntry, Summary: summary, TokensBefore: a.used, TokensAfter: a.estimateWith(summary, a.context[cut:])}
	if cut < len(a.context) {
		entry.FirstKept = a.context[cut].ID
	}
	if err := a.record(entry); err != nil {
		return err
	}
	a.emit(Compacted{summary})
	return nil
}

// cut is where the kept messages begin. It never parts a result from its call, and keeps a prompt that awaits its reply.
func (a *Agent) cut() int {
	total := estimateAll(a.context)
	cut, room := len(a.context), min(maxKept, total/4, cmp.Or(a.config.Model.Context, total)/4)
	for i := len(a.context) - 1; i >= 0; i-- {
		message := a.context[i].Message
		awaitsReply := i == len(a.context)-1 && message.Role == User
		if room -= estimate(*message); room < 0 && !awaitsReply {
			break
		}
		if message.Role != ToolResult {
			cut = i
		}
	}
	return cut
}

func (a *Agent) summarise(ctx context.Context, entries []Entry) (string, error) {
	var text strings.Builder
	text.WriteString(a.summary)
	for _, entry := range entries {
		if message := entry.Message; message.Role == ToolResult {
			fmt.Fprintf(&text, "\n\n[result] %.*s", maxQuoted, message.Text())
		} else {
			fmt.Fprintf(&text, "\n\n[%s] %s", message.Role, message.Text())
		}
		for _, call := range entry.Message.Calls() {
			fmt.Fprintf(&text, "\n[call] %s %.*s", call.Name, maxQuoted, call.Arguments)
		}
	}
	const leastRoom = 4000
	room := min(text.Len(), int(cmp.Or(a.config.Model.Context, 128_000))*bytesPerToken/2)
	for ; ; room /= 2 {
		prompt := fantasy.Prompt{fantasy.NewSystemMessage(summaryInstructions), fantasy.NewUserMessage(Abridge(text.String(), room))}
		reply, err := a.complete(ctx, fantasy.Call{Prompt: prompt}, func(Event) {})
		switch {
		case overflowed(err) && room > leastRoom:
		case err == nil && strings.TrimSpace(reply.Text()) == "":
			return "", errors.New("the model's summary is empty")
		default:
			return reply.Text(), err
		}
	}
}

// Abridge keeps about limit bytes of a text, from its start and its end.
func Abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head := limit / 4
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", text[:head], len(text)-limit, text[len(text)-limit+head:]), "")
}
