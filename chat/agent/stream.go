package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"charm.land/fantasy"
	"charm.land/fantasy/providers/anthropic"
)

const maxReply = 16 << 20

// stream makes one call. With an error it returns what had arrived.
func stream(ctx context.Context, model fantasy.LanguageModel, call fantasy.Call, emit func(Event)) (Message, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	silence := time.AfterFunc(maxSilence, func() { stop(fmt.Errorf("the provider sent nothing for %v", maxSilence)) })
	defer silence.Stop()
	parts, err := model.Stream(ctx, call)
	if err != nil {
		return Message{}, err
	}
	reply, size := draft{Role: Assistant, Content: []Block{}}, 0
	for part := range parts {
		silence.Reset(maxSilence)
		if size += len(part.Delta) + len(part.ToolCallInput); size > maxReply {
			return Message{}, fmt.Errorf("the reply is longer than the limit of %d MiB", maxReply>>20)
		}
		switch part.Type {
		case fantasy.StreamPartTypeError:
			reply.seal()
			return reply.Message, cmp.Or(context.Cause(ctx), part.Error)
		case fantasy.StreamPartTypeFinish:
			err := reply.finish(part)
			return reply.Message, err
		default:
			reply.add(part, emit)
		}
	}
	return Message{}, fantasy.NewIncompleteStreamError()
}

// draft is a reply that is still arriving.
type draft struct {
	Message
	open Block
	text strings.Builder // of open
}

func (d *draft) add(part fantasy.StreamPart, emit func(Event)) {
	switch part.Type {
	case fantasy.StreamPartTypeTextDelta:
		d.extend(TextBlock, part.Delta)
		emit(TextDelta{part.Delta})
	case fantasy.StreamPartTypeReasoningDelta:
		if part.Delta != "" {
			d.extend(ThinkingBlock, part.Delta)
			emit(ThinkingDelta{part.Delta})
		}
	case fantasy.StreamPartTypeReasoningEnd:
		if signed, is := part.ProviderMetadata[anthropic.Name].(*anthropic.ReasoningOptionMetadata); is {
			d.extend(ThinkingBlock, "")
			d.open.Signature, d.open.Redacted = cmp.Or(signed.RedactedData, signed.Signature), signed.RedactedData != ""
			d.seal()
		}
	case fantasy.StreamPartTypeToolCall:
		d.seal()
		d.Content = append(d.Content, callOf(part))
	}
}

func callOf(part fantasy.StreamPart) Block {
	call := Block{Type: CallBlock, ID: part.ID, Name: part.ToolCallName, Arguments: json.RawMessage("{}")}
	// Where a server gives no ids, fantasy numbers each reply's calls from zero.
	if call.ID == "" || strings.HasPrefix(call.ID, "tool-call-") {
		call.ID = "call_" + newID()
	}
	if input := strings.TrimSpace(part.ToolCallInput); strings.HasPrefix(input, "{") && json.Valid([]byte(input)) {
		call.Arguments = json.RawMessage(input)
	} else {
		call.Malformed = input
	}
	return call
}

func (d *draft) extend(kind BlockType, text string) {
	if d.open.Type != kind {
		d.seal()
		d.open.Type = kind
	}
	d.text.WriteString(text)
}

func (d *draft) seal() {
	switch d.open.Type {
	case TextBlock:
		d.open.Text = d.text.String()
	case ThinkingBlock:
		d.open.Thinking = d.text.String()
	default:
		return
	}
	d.Content, d.open = append(d.Content, d.open), Block{}
	d.text.Reset()
}

func (d *draft) finish(part fantasy.StreamPart) error {
	d.seal()
	d.Usage = Usage{part.Usage.InputTokens, part.Usage.OutputTokens, part.Usage.CacheReadTokens, part.Usage.CacheCreationTokens}
	switch {
	case part.FinishReason == fantasy.FinishReasonContentFilter:
		return errors.New("the provider's content filter stopped the reply")
	case part.FinishReason == fantasy.FinishReasonError:
		return &fantasy.ProviderError{Message: "the provider gave up before the reply ended", TransientError: true}
	case len(d.Calls()) > 0:
		d.StopReason = UsesTool
	case part.FinishReason == fantasy.FinishReasonLength:
		d.StopReason = TooLong
	default:
		d.StopReason = Stopped
	}
	return nil
}
