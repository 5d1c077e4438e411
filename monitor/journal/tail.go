package journal

import (
	"fmt"
	"hash/crc32"
	"io"
)

// Tail is a place in a journal. It knows when the journal is no longer the one it was reading.
// Its zero value is the start of any file.
type Tail struct {
	next  int64  // the boundary after the last record read
	seen  int64  // how far the file has been looked at; no record ends between next and seen
	inode uint64 // with mark, what the file was
	mark  uint32
}

// markedBytes is how much before its place a Tail reads again, to notice a rewrite in place.
const markedBytes = 256

// TailAt returns a Tail that goes on from a boundary.
func TailAt(file File, boundary int64) Tail {
	return Tail{boundary, boundary, file.Inode, markOf(file, boundary)}
}

const tailText = "%d %d %d %d"

// MarshalText lets another process go on from the same place.
func (t Tail) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, tailText, t.next, t.seen, t.inode, t.mark), nil
}

// UnmarshalText undoes MarshalText.
func (t *Tail) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), tailText, &t.next, &t.seen, &t.inode, &t.mark)
	return err
}

// Offset is the boundary after the last record read.
func (t *Tail) Offset() int64 { return t.next }

// Behind is how many bytes of file are still to be looked at.
func (t *Tail) Behind(file File) int64 { return file.Size - t.seen }

// Continues reports whether file still holds what was read. If not, start over with a new Tail.
func (t *Tail) Continues(file File) bool {
	return t.seen == 0 || file.Inode == t.inode && file.Size >= t.seen && markOf(file, t.seen) == t.mark
}

// Read visits the records that have been added, and stops early once it has read budget bytes.
func (t *Tail) Read(file File, framing Framing, budget int64, visit func(at int64, record string)) error {
	if file.Size == t.seen {
		return nil
	}
	// A long line that arrives in pieces is read from its start only once it has ended.
	if _, byLine := framing.(Lines); byLine && t.seen-t.next > smallRead {
		end, err := Find(file, t.seen, file.Size, []byte{'\n'})
		if err != nil {
			return err
		}
		if end == file.Size {
			t.seen, t.mark = end, markOf(file, end)
			return nil
		}
	}
	start, spent := t.next, false
	next, err := framing.Read(file, start, file.Size, func(at int64, record string) bool {
		visit(at, record)
		spent = spent || at+int64(len(record))-start >= budget
		return !spent
	})
	t.next, t.seen = next, file.Size
	if spent || err != nil {
		t.seen = next
	}
	t.inode, t.mark = file.Inode, markOf(file, t.seen)
	return err
}

func markOf(file io.ReaderAt, end int64) uint32 {
	marked := make([]byte, min(end, markedBytes))
	n, _ := file.ReadAt(marked, end-int64(len(marked))) // a short read gives another mark, as it should
	return crc32.ChecksumIEEE(marked[:n])
}
