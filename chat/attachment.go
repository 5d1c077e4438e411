package chat

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// Limits on one message.
const (
	MaxAttachments     = 8
	MaxAttachmentSize  = 16 << 20
	MaxAttachmentsSize = 32 << 20
	MaxText            = 4 << 20 // bytes
)

// Attachment is a file that goes with a message. It is read only when the message is sent.
type Attachment struct {
	Path string `json:"path"` // absolute
	Size int64  `json:"size"`
}

// Name is the file's own name.
func (a Attachment) Name() string { return filepath.Base(a.Path) }

// Attach returns the message with one more file, or says why that cannot be sent.
// A file that it already holds is not added twice.
func (m Message) Attach(path string) (Message, error) {
	path, err := filepath.Abs(path)
	if err != nil || holds(m.Attachments, path) {
		return m, err
	}
	info, err := os.Stat(path)
	if err := checkFile(path, info, err); err != nil {
		return m, err
	}
	grown := m
	grown.Attachments = append(slices.Clip(m.Attachments), Attachment{path, info.Size()})
	if err := grown.checkLimits(); err != nil {
		return m, err
	}
	return grown, nil
}

// Detach returns the message without a file.
func (m Message) Detach(path string) Message {
	m.Attachments = slices.DeleteFunc(slices.Clone(m.Attachments), func(a Attachment) bool { return a.Path == path })
	return m
}

func holds(attachments []Attachment, path string) bool {
	return slices.ContainsFunc(attachments, func(a Attachment) bool { return a.Path == path })
}

func (m Message) checkLimits() error {
	var total int64
	for _, attachment := range m.Attachments {
		total += attachment.Size
	}
	switch {
	case len(m.Text) > MaxText:
		return fmt.Errorf("the message is longer than the limit of %d MiB: attach it as a file", MaxText>>20)
	case len(m.Attachments) > MaxAttachments:
		return fmt.Errorf("a message takes at most %d files", MaxAttachments)
	case total > MaxAttachmentsSize:
		return fmt.Errorf("the files of a message may hold %d MiB in all", MaxAttachmentsSize>>20)
	}
	return nil
}

func checkFile(path string, info fs.FileInfo, err error) error {
	switch {
	case err != nil:
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err
		}
		return fmt.Errorf("cannot attach %s: %w", path, err)
	case !info.Mode().IsRegular():
		return fmt.Errorf("cannot attach %s: it is not a regular file", path)
	case info.Size() > MaxAttachmentSize:
		return fmt.Errorf("cannot attach %s: it is larger than the limit of %d MiB", path, MaxAttachmentSize>>20)
	}
	return nil
}

// read checks the file again, since it may have changed after it was attached.
func (a Attachment) read() ([]byte, error) {
	file, err := os.OpenFile(a.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe must not hang the chat
	if err != nil {
		return nil, checkFile(a.Path, nil, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err := checkFile(a.Path, info, err); err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(file, MaxAttachmentSize+1))
	if err == nil && len(content) > MaxAttachmentSize {
		err = errors.New("it grew past the limit while it was read")
	}
	if err != nil {
		return nil, checkFile(a.Path, nil, err)
	}
	return content, nil
}
