package agent

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"charm.land/fantasy"
	"charm.land/fantasy/providers/anthropic"
	"charm.land/fantasy/schema"
)

var interrupted = Result{Output: "The agent stopped before this call returned. It may or may not have had its effect.", Failed: true}

// request is the conversation as providers demand it: no empty message, and one result for each call.
func (a *Agent) request() fantasy.Call {
	call := fantasy.Call{Tools: a.offeredTools()}
	add := func(message Message) {
		if converted := convert(message, a.config.Model.Name); len(converted.Content) > 0 {
			call.Prompt = append(call.Prompt, converted)
		}
	}
	if a.config.Instructions != "" {
		call.Prompt = append(call.Prompt, cached(fantasy.NewSystemMessage(a.config.Instructions)))
	}
	if a.summary != "" {
		add(Say("The earlier part of this conversation was replaced by this summary:\n\n" + a.summary))
	}
	var unanswered []Block
	for i, entry := range a.context {
		message := *entry.Message
		if i+1 < len(a.context) && rejected(a.context[i+1].Message.ErrorStatus) {
			message = withoutImages(message)
		}
		if message.Role == ToolResult {
			if i := slices.IndexFunc(unanswered, func(open Block) bool { return open.ID == message.ToolCallID }); i >= 0 {
				unanswered = slices.Delete(unanswered, i, i+1)
				add(message)
			}
			continue
		}
		for _, open := range unanswered {
			add(resultOf(open, interrupted))
		}
		unanswered = message.Calls()
		add(message)
	}
	if last := len(call.Prompt) - 1; last >= 0 {
		call.Prompt[last] = cached(call.Prompt[last])
	}
	return call
}

func (a *Agent) offeredTools() (offered []fantasy.Tool) {
	for _, tool := range a.config.Tools {
		offered = append(offered, fantasy.FunctionTool{Name: tool.Name, Description: tool.Description, InputSchema: schema.ToMap(tool.Schema)})
	}
	return offered
}

func rejected(status int) bool {
	return slices.Contains([]int{
		http.StatusBadRequest, http.StatusNotFound, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity,
	}, status)
}

// withoutImages keeps an image that the model would not take from failing every later turn too.
func withoutImages(message Message) Message {
	message.Content = slices.Clone(message.Content)
	for i, block := range message.Content {
		if block.Type == ImageBlock {
			message.Content[i] = Block{Type: TextBlock, Text: "[an image, left out since the provider rejected this message]"}
		}
	}
	return message
}

// cached marks the end of a prefix for Anthropic to cache. Other providers need no mark.
func cached(message fantasy.Message) fantasy.Message {
	message.ProviderOptions = fantasy.ProviderOptions{
		anthropic.Name: &anthropic.ProviderCacheControlOptions{CacheControl: anthropic.CacheControl{Type: "ephemeral"}},
	}
	return message
}

func convert(message Message, model string) fantasy.Message {
	if message.Role == ToolResult {
		result := message.Result()
		part := fantasy.ToolResultPart{ToolCallID: message.ToolCallID, Output: fantasy.ToolResultOutputContentText{Text: result.Output}}
		if result.Failed {
			part.Output = fantasy.ToolResultOutputContentError{Error: errors.New(result.Output)}
		}
		return fantasy.Message{Role: fantasy.MessageRoleTool, Content: []fantasy.MessagePart{part}}
	}
	converted := fantasy.Message{Role: fantasy.MessageRoleUser}
	if message.Role == Assistant {
		converted.Role = fantasy.MessageRoleAssistant
	}
	for _, block := range message.Content {
		switch {
		case block.Type == TextBlock && strings.TrimSpace(block.Text) != "":
			converted.Content = append(converted.Content, fantasy.TextPart{Text: block.Text})
		case block.Type == ImageBlock:
			converted.Content = append(converted.Content, fantasy.FilePart{Data: block.Data, MediaType: block.MimeType})
		case block.Type == CallBlock:
			part := fantasy.ToolCallPart{ToolCallID: block.ID, ToolName: block.Name, Input: string(block.Arguments)}
			converted.Content = append(converted.Content, part)
		case block.Type == ThinkingBlock && message.Model == model: // a signature holds for one model only
			converted.Content = append(converted.Content, reasoning(block))
		}
	}
	return converted
}

func reasoning(block Block) fantasy.ReasoningPart {
	signed := &anthropic.ReasoningOptionMetadata{Signature: block.Signature}
	if block.Redacted {
		signed = &anthropic.ReasoningOptionMetadata{RedactedData: block.Signature}
	}
	return fantasy.ReasoningPart{Text: block.Thinking, ProviderOptions: fantasy.ProviderOptions{anthropic.Name: signed}}
}
