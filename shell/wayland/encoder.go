package wayland

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	headerSize = 8
	// maxRequest and maxFiles are what libwayland accepts in one message and in one read.
	maxRequest = 4096
	maxFiles   = 28
	// maxBacklog bounds what is queued for a compositor that has stopped reading.
	maxBacklog = 16 << 20
)

var wire = binary.NativeEndian

// Fixed is a signed 24.8 number.
type Fixed int32

// FixedOf rounds v towards zero.
func FixedOf(v float32) Fixed { return Fixed(v * 256) }

// Float returns the number's value.
func (f Fixed) Float() float32 { return float32(f) / 256 }

// encoder queues requests.
type encoder struct {
	conn  *Conn
	data  []byte
	files []queuedFile
	start int // of the message being written
}

type queuedFile struct {
	fd    int
	start int // of its message, which must not arrive before it
}

func (w *encoder) begin(id uint32, opcode uint16) *encoder {
	w.start = len(w.data)
	w.uint32(id)
	w.uint32(uint32(opcode))
	return w
}

func (w *encoder) end() {
	message := w.data[w.start:]
	wire.PutUint32(message[4:], wire.Uint32(message[4:])|uint32(len(message))<<16)
	switch {
	case len(message) > maxRequest:
		w.conn.fail(fmt.Errorf("a request of %d bytes is over the limit of %d", len(message), maxRequest))
	case len(w.data) > maxBacklog:
		w.conn.fail(fmt.Errorf("the compositor has left %d MiB of requests unread", maxBacklog>>20))
	}
}

func (w *encoder) uint32(v uint32) { w.data = wire.AppendUint32(w.data, v) }
func (w *encoder) int32(v int32)   { w.uint32(uint32(v)) }
func (w *encoder) fixed(v Fixed)   { w.uint32(uint32(v)) }

func (w *encoder) string(s string) {
	s = strings.ReplaceAll(s, "\x00", " ") // a NUL inside is a protocol error; a space keeps byte offsets
	w.uint32(uint32(len(s) + 1))
	w.data = append(w.data, s...)
	w.data = append(w.data, "\x00\x00\x00\x00"[len(s)%4:]...)
}

func (w *encoder) file(f *os.File) {
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		w.conn.fail(fmt.Errorf("pass %s: %w", f.Name(), err))
		return
	}
	w.files = append(w.files, queuedFile{fd: fd, start: w.start})
}

func (w *encoder) pending() bool { return len(w.data) > 0 }

// flush sends until nothing is left or the socket is full.
func (w *encoder) flush(s *socket) error {
	for w.pending() {
		data, files := w.data, w.files
		if len(files) > maxFiles {
			data, files = data[:files[maxFiles].start], files[:maxFiles]
		}
		var fds []int
		for _, f := range files {
			fds = append(fds, f.fd)
		}
		n, err := s.send(data, fds)
		if n == 0 {
			return err
		}
		w.sent(n, len(files))
	}
	return nil
}

// sent drops what has left. Descriptors travel with the first byte of a write, however short.
func (w *encoder) sent(bytes, files int) {
	for _, f := range w.files[:files] {
		unix.Close(f.fd)
	}
	w.data, w.files = slices.Delete(w.data, 0, bytes), slices.Delete(w.files, 0, files)
	for i := range w.files {
		w.files[i].start -= bytes
	}
}

func (w *encoder) discard() { w.sent(len(w.data), len(w.files)) }
