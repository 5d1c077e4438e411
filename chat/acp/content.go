package acp

import (
	"net/url"
)

// Content is one block of a prompt.
type Content struct {
	Type     string    `json:"type"`
	Text     string    `json:"text,omitempty"`
	Data     []byte    `json:"data,omitempty"`
	MimeType string    `json:"mimeType,omitempty"`
	URI      string    `json:"uri,omitempty"`
	Name     string    `json:"name,omitempty"`
	Title    string    `json:"title,omitempty"`
	Resource *resource `json:"resource,omitempty"`
}

type resource struct {
	URI      string `json:"uri"`
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
}

// Text is the user's own words.
func Text(text string) Content { return Content{Type: "text", Text: text} }

// Image needs Capabilities.Images.
func Image(mimeType string, data []byte) Content {
	return Content{Type: "image", MimeType: mimeType, Data: data}
}

// Embedded is a text file's content. It needs Capabilities.Embedding.
func Embedded(path, text string) Content {
	return Content{Type: "resource", Resource: &resource{fileURI(path), "text/plain", text}}
}

// Link names a file for the agent to read. Its name is the whole path, as omp shows the model nothing else.
func Link(path string) Content {
	return Content{Type: "resource_link", URI: fileURI(path), Name: path, Title: path}
}

func fileURI(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }
