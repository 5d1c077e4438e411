package server

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"agentik/chat/agent"
)

// content is one block of a prompt.
type content struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Data     []byte `json:"data"`
	MimeType string `json:"mimeType"`
	URI      string `json:"uri"`
	Resource struct {
		URI  string  `json:"uri"`
		Text *string `json:"text"`
	} `json:"resource"`
}

func messageOf(blocks []content) (agent.Message, error) {
	message := agent.Message{Role: agent.User}
	for _, block := range blocks {
		converted := agent.Block{Type: agent.TextBlock, Text: block.Text}
		switch {
		case block.Type == "text":
		case block.Type == "image":
			converted = agent.Block{Type: agent.ImageBlock, Data: block.Data, MimeType: block.MimeType}
		case block.Type == "resource" && block.Resource.Text != nil:
			converted.Text = fmt.Sprintf("<file path=%q>\n%s\n</file>", pathOf(block.Resource.URI), *block.Resource.Text)
		case block.Type == "resource" || block.Type == "resource_link":
			converted.Text = "Attached: " + pathOf(block.URI+block.Resource.URI)
		default:
			return message, fmt.Errorf("content of the type %q is not supported", block.Type)
		}
		if len(converted.Data) > 0 || strings.TrimSpace(converted.Text) != "" {
			message.Content = append(message.Content, converted)
		}
	}
	if len(message.Content) == 0 {
		return message, errors.New("the prompt is empty")
	}
	return message, nil
}

func pathOf(uri string) string {
	if parsed, err := url.Parse(uri); err == nil && parsed.Scheme == "file" {
		return parsed.Path
	}
	return uri
}
