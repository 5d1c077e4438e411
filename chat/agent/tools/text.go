package tools

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"
)

// The model is shown a file as UTF-8 with LF line ends and no byte order mark. Its changes go back in the file's own form.

var errNotUTF8 = errors.New("the file is not in UTF-8, and this would garble it: edit only its ASCII text, or convert it first")

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// endsLinesWithCR holds for a file with carriage returns and no line feed. In any other, a lone one is text.
func endsLinesWithCR(file []byte) bool {
	return bytes.IndexByte(file, '\n') < 0 && bytes.IndexByte(file, '\r') >= 0
}

// lines yields a file's lines without their ends.
func lines(file []byte) iter.Seq[[]byte] {
	if endsLinesWithCR(file) {
		file = bytes.ReplaceAll(file, []byte("\r"), []byte("\n"))
	}
	return func(yield func([]byte) bool) {
		for line := range bytes.Lines(bytes.TrimPrefix(file, []byte(byteOrderMark))) {
			if !yield(bytes.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

// withLineEndsOf gives fresh text the line ends that most of the file's lines have.
func withLineEndsOf(file, fresh string) string {
	switch {
	case endsLinesWithCR([]byte(file)):
		return strings.ReplaceAll(withLF(fresh), "\n", "\r")
	case 2*strings.Count(file, "\r\n") > strings.Count(file, "\n"):
		return strings.ReplaceAll(withLF(fresh), "\n", "\r\n")
	default:
		return fresh
	}
}

func overwrite(file, fresh string) (string, error) {
	if !utf8.ValidString(file) && strings.Contains(fresh, string(utf8.RuneError)) {
		return "", errNotUTF8
	}
	if strings.HasPrefix(file, byteOrderMark) {
		fresh = byteOrderMark + strings.TrimPrefix(fresh, byteOrderMark)
	}
	return withLineEndsOf(file, fresh), nil
}

// replace finds a passage whatever its line ends, and leaves the rest of the file as it is.
func replace(file, old, fresh string, all bool) (string, error) {
	shown, old, fresh := withLF(file), withLF(old), withLineEndsOf(file, fresh)
	if endsLinesWithCR([]byte(file)) {
		old = withLineEndsOf(file, old)
	}
	switch count := strings.Count(shown, old); {
	case old == "":
		return "", errors.New("old_text is empty")
	case !utf8.ValidString(file) && strings.ContainsFunc(old+fresh, func(r rune) bool { return r >= utf8.RuneSelf }):
		return "", errNotUTF8
	case count == 0:
		return "", errors.New("old_text is not in the file")
	case count > 1 && !all:
		return "", fmt.Errorf("old_text occurs %d times: include more of its surroundings", count)
	case len(file)+count*(len(fresh)-len(old)) > maxFile:
		return "", fmt.Errorf("the file would pass the limit of %d MiB", maxFile>>20)
	}
	var out strings.Builder
	for at := strings.Index(shown, old); at >= 0; at = strings.Index(shown, old) {
		out.WriteString(file[:offsetOf(file, at)] + fresh)
		file, shown = file[offsetOf(file, at+len(old)):], shown[at+len(old):]
	}
	return out.String() + file, nil
}

// offsetOf turns an offset in withLF(file) into one in the file.
func offsetOf(file string, shown int) (offset int) {
	for range shown {
		if strings.HasPrefix(file[offset:], "\r\n") {
			offset++
		}
		offset++
	}
	return offset
}
