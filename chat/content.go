package chat

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"agentik/chat/acp"
)

var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// content turns a message into what the agent has agreed to take. No file is left out.
func (r *run) content(ctx context.Context, message Message) ([]acp.Content, error) {
	r.chat.engine.mu.Lock()
	can, model := r.chat.can, r.chat.settings.Model.Current
	r.chat.engine.mu.Unlock()
	var content []acp.Content
	if strings.TrimSpace(message.Text) != "" {
		content = append(content, acp.Text(message.Text))
	}
	var read Message
	image := ""
	for _, attachment := range message.Attachments {
		data, err := attachment.read()
		if err == nil {
			read.Attachments = append(read.Attachments, Attachment{Size: int64(len(data))})
			err = read.checkLimits()
		}
		if err != nil {
			return nil, ownError{err}
		}
		switch mimeType := http.DetectContentType(data); {
		case slices.Contains(imageTypes, mimeType):
			image = attachment.Name()
			content = append(content, acp.Image(mimeType, data))
		case can.Embedding && len(data) > 0 && utf8.Valid(data) && !bytes.ContainsRune(data, 0):
			if r.profile.namelessResources {
				content = append(content, acp.Text("The file "+attachment.Path+":"))
			}
			content = append(content, acp.Embedded(attachment.Path, string(data)))
		default:
			content = append(content, acp.Link(attachment.Path))
		}
	}
	switch {
	case image == "":
	case !can.Images:
		return nil, fmt.Errorf("takes no images: remove %s", image)
	case r.profile.listModels != nil && !r.modelSees(ctx, model):
		return nil, ownError{fmt.Errorf("the model %s takes no images: remove %s or choose another model", model, image)}
	}
	return content, nil
}

// modelSees asks a harness that would drop an image without a word.
func (r *run) modelSees(ctx context.Context, model string) bool {
	output, _ := r.query(ctx, r.profile.listModels...) // a failure leaves the model unlisted
	sees, listed := r.profile.seesImages(string(output), model)
	if !listed {
		r.Notice("Agentik could not learn whether " + model + " takes images. If it does not, it will not see them.")
	}
	return sees || !listed
}

// ompSeesImages reads `omp models --json`.
func ompSeesImages(list, model string) (sees, listed bool) {
	for _, entry := range gjson.Get(list, "models").Array() {
		if entry.Get("selector").Str == model {
			return entry.Get(`input.#(=="image")`).Exists(), true
		}
	}
	return false, false
}

// openCodeSeesImages reads `opencode models --verbose`: each model's name on a line, then its JSON.
func openCodeSeesImages(list, model string) (sees, listed bool) {
	_, entry, _ := strings.Cut("\n"+list, "\n"+model+"\n")
	image := gjson.Get(gjson.Parse(entry).Raw, "capabilities.input.image")
	return image.Bool(), image.Exists()
}
