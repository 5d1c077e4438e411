package wayland

import (
	"errors"
	"fmt"
	"os"
	"slices"
)

// ErrMalformed means that the compositor sent something that is not Wayland.
var ErrMalformed = errors.New("malformed event")

const readSize = 4096

// decoder turns received bytes into calls of handlers.
type decoder struct {
	conn  *Conn
	data  []byte     // received and not yet dispatched
	files []*os.File // likewise

	// The event in hand:
	target    Object
	destroyed bool   // its target is gone, on our side
	args      []byte // what is left to read of it
	taken     int    // how many of files are its own
	delivered bool
}

// space returns room for the next read.
func (r *decoder) space() []byte {
	r.data = slices.Grow(r.data, readSize)
	return r.data[len(r.data):cap(r.data)]
}

func (r *decoder) received(n int, files []*os.File) {
	r.data = r.data[:len(r.data)+n]
	r.files = append(r.files, files...)
}

// dispatch handles every whole event, and keeps a partial one for later.
func (r *decoder) dispatch() {
	rest := r.data
	for len(rest) >= headerSize && r.conn.err == nil {
		id, word := wire.Uint32(rest), wire.Uint32(rest[4:])
		size := int(word >> 16)
		if size < headerSize {
			r.conn.fail(fmt.Errorf("%w: its size is %d", ErrMalformed, size))
			break
		}
		if size > len(rest) {
			break
		}
		r.event(id, uint16(word), rest[headerSize:size])
		rest = rest[size:]
	}
	r.data = r.data[:copy(r.data, rest)]
}

func (r *decoder) event(id uint32, opcode uint16, args []byte) {
	r.target = r.conn.objects.find(id)
	if r.target == nil {
		return // libwayland ignores these too
	}
	r.destroyed, r.args, r.taken, r.delivered = r.target.base().id != id, args, 0, false
	r.target.dispatch(opcode, r)
	if !r.delivered {
		closeAll(r.files[:r.taken])
	}
	r.files, r.target = slices.Delete(r.files, 0, r.taken), nil
}

func (r *decoder) deliverable() bool { return !r.destroyed && r.conn.err == nil }

// deliver reports whether the handler may run, and if so gives it the event's files.
func (r *decoder) deliver() bool {
	r.delivered = r.deliverable()
	return r.delivered
}

func (r *decoder) malformed(why string) {
	r.conn.fail(fmt.Errorf("%w for %s: %s", ErrMalformed, r.target.Interface(), why))
}

func (r *decoder) unknown() { r.malformed("unknown opcode") }

func (r *decoder) uint32() uint32 {
	if len(r.args) < 4 {
		r.malformed("an argument is missing")
		return 0
	}
	v := wire.Uint32(r.args)
	r.args = r.args[4:]
	return v
}

func (r *decoder) int32() int32 { return int32(r.uint32()) }
func (r *decoder) fixed() Fixed { return Fixed(r.uint32()) }

// array returns bytes that are valid until the handler returns.
func (r *decoder) array() []byte {
	size := uint64(r.uint32())
	padded := (size + 3) &^ 3
	if padded > uint64(len(r.args)) {
		r.malformed("an argument is longer than its event")
		return nil
	}
	v := r.args[:size]
	r.args = r.args[padded:]
	return v
}

func (r *decoder) string() string {
	terminated := r.array()
	if len(terminated) == 0 {
		return ""
	}
	return string(terminated[:len(terminated)-1])
}

func (r *decoder) file() *os.File {
	if r.taken == len(r.files) {
		r.malformed("a file descriptor is missing")
		return nil
	}
	r.taken++
	return r.files[r.taken-1]
}

// existing reads a reference, which is nil if the object is null or already destroyed.
func existing[T Object](r *decoder) (object T) {
	id := r.uint32()
	if found := r.conn.objects.find(id); found != nil && found.base().id == id {
		object, _ = found.(T)
	}
	return object
}

// announced reads the id of an object that the compositor has created.
func announced[T Object](r *decoder, object T, version uint32) T {
	id := r.uint32()
	if id < firstServerID {
		r.malformed("a new object has a client's id")
		return object
	}
	*object.base() = proxy{conn: r.conn, id: id, version: version}
	r.conn.objects.server[id] = object
	return object
}

func (r *decoder) discard() {
	closeAll(r.files)
	r.files = nil
}

func closeAll(files []*os.File) {
	for _, f := range files {
		f.Close()
	}
}
