package gemini

import (
	"io"

	"github.com/tidwall/gjson"

	"agentik/monitor/journal"
)

// maxDocument bounds an old chat file, which can only be read whole.
const maxDocument = 64 << 20

// wholeDocument frames {"sessionId": …, "messages": […]} as the object itself and then each message.
type wholeDocument struct{}

func records(file io.ReaderAt, size int64) ([]gjson.Result, error) {
	if size > maxDocument {
		return nil, nil
	}
	content, err := io.ReadAll(io.NewSectionReader(file, 0, size))
	if err != nil || !gjson.ValidBytes(content) { // it is being rewritten
		return nil, err
	}
	document := gjson.ParseBytes(content)
	found := []gjson.Result{{Raw: document.Get("@ugly").Raw}}
	for _, message := range document.Get("messages").ForEach {
		found = append(found, message)
	}
	return found, nil
}

func (wholeDocument) Read(file io.ReaderAt, from, size int64, visit journal.Visit) (int64, error) {
	all, err := records(file, size)
	if len(all) == 0 {
		return from, err
	}
	stopped := false
	for _, record := range all {
		if at := int64(record.Index); at >= from && stopped {
			return at, nil
		} else if at >= from {
			stopped = !visit(at, record.Raw)
		}
	}
	// The next message will start where the closing brackets are now.
	last := all[len(all)-1]
	return max(from, min(int64(last.Index+len(last.Raw)), size)), nil
}

// Align returns at itself: Read starts with the first message after any offset.
func (wholeDocument) Align(_ io.ReaderAt, at, size int64) (int64, error) {
	return min(max(at, 0), size), nil
}
