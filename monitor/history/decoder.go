package history

import "encoding/binary"

// decoder reads numbers and strings from a stored value. After a fault it returns zeros.
type decoder struct {
	data   []byte
	at     int
	failed bool
}

func (d *decoder) count() int64 {
	value, size := binary.Uvarint(d.data[d.at:])
	d.skip(size)
	return int64(value)
}

func (d *decoder) signed() int64 {
	value, size := binary.Varint(d.data[d.at:])
	d.skip(size)
	return value
}

func (d *decoder) skip(size int) {
	if d.at += size; size <= 0 {
		d.at, d.failed = len(d.data), true
	}
}

func (d *decoder) bytes(length int64) []byte {
	if length < 0 || length > int64(len(d.data)-d.at) {
		d.skip(0)
		return nil
	}
	d.at += int(length)
	return d.data[d.at-int(length) : d.at]
}
