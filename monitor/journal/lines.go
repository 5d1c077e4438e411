package journal

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"unsafe"
)

// Lines frames a file as JSON lines. A last line without its newline is not yet a record.
// A line longer than WholeLine is abridged: see MaxString and MaxRecord.
type Lines struct{}

// WholeLine is the length up to which a line is passed on unchanged.
const WholeLine = 256 << 10

// smallRead is enough for the usual append, and keeps the large buffers out of a quiet process.
const smallRead = 16 << 10

var (
	smallBuffers = sync.Pool{New: func() any { return new([smallRead]byte) }}
	largeBuffers = sync.Pool{New: func() any { return new([WholeLine]byte) }}
)

// Read implements Framing.
func (Lines) Read(file io.ReaderAt, from, size int64, visit Visit) (int64, error) {
	if size-from < smallRead {
		buffer := smallBuffers.Get().(*[smallRead]byte)
		defer smallBuffers.Put(buffer)
		return readLines(file, from, size, buffer[:], visit)
	}
	buffer := largeBuffers.Get().(*[WholeLine]byte)
	defer largeBuffers.Put(buffer)
	return readLines(file, from, size, buffer[:], visit)
}

func readLines(file io.ReaderAt, next, size int64, buffer []byte, visit Visit) (int64, error) {
	var long *abridger
	held := 0 // bytes of an unfinished line at the start of the buffer
	// Reads start small, so that a reader who wants one line pays for little more.
	for position, step := next, int64(smallRead); position < size; step = min(2*step, WholeLine) {
		room := min(int64(len(buffer)-held), size-position, step)
		n, err := file.ReadAt(buffer[held:held+int(room)], position)
		if n == 0 {
			return next, ignoreEOF(err)
		}
		position += int64(n)
		rest := buffer[:held+n]
		for searched := held; ; searched = 0 {
			end := bytes.IndexByte(rest[searched:], '\n')
			if end < 0 {
				break
			}
			line, at := rest[:searched+end], next
			rest = rest[len(line)+1:]
			next = position - int64(len(rest))
			if long != nil {
				line, long = long.finish(line), nil
			}
			if !visit(at, trim(line)) {
				return next, nil
			}
		}
		if len(rest) == len(buffer) {
			if long == nil {
				long = &abridger{kept: make([]byte, 0, WholeLine+smallRead)}
			}
			long.write(rest)
			rest = nil
		}
		held = copy(buffer, rest)
	}
	return next, nil
}

// trim drops what editors add. The string shares the buffer: copying each line would double the cost of reading.
func trim(line []byte) string {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	return unsafe.String(unsafe.SliceData(line), len(line))
}

// Align implements Framing.
func (Lines) Align(file io.ReaderAt, at, size int64) (int64, error) {
	if at <= 0 {
		return 0, nil
	}
	found, err := Find(file, at-1, size, []byte{'\n'})
	return min(found+1, size), err
}

// Find returns the offset of the first marker between from and size, or size if there is none.
func Find(file io.ReaderAt, from, size int64, marker []byte) (int64, error) {
	buffer := smallBuffers.Get().(*[smallRead]byte)
	defer smallBuffers.Put(buffer)
	for from+int64(len(marker)) <= size {
		n, err := file.ReadAt(buffer[:min(smallRead, size-from)], from)
		if i := bytes.Index(buffer[:n], marker); i >= 0 {
			return from + int64(i), nil
		}
		if err != nil {
			return size, ignoreEOF(err)
		}
		from += int64(n - len(marker) + 1)
	}
	return size, nil
}

// ignoreEOF lets a file shrink while it is read: the next read notices and starts over.
func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
