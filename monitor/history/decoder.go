package history

import "encoding/binary"

// decoder reads numbers and strings from a stored value. After a fault it returns zeros.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) count() int64 {
	value, size := binary.Uvarint(d.rest)
	d.skip(size)
	return int64(value)
}

func (d *decoder) signed() int64 {
	value, size := binary.Varint(d.rest)
	d.skip(size)
	return value
}

func (d *decoder) skip(size int) {
	if size <= 0 {
		d.rest, d.failed = nil, true
	} else {
		d.rest = d.rest[size:]
	}
}

func (d *decoder) bytes(length int64) (read []byte) {
	if length < 0 || length > int64(len(d.rest)) {
		d.rest, d.failed = nil, true
		return nil
	}
	read, d.rest = d.rest[:length], d.rest[length:]
	return read
}
