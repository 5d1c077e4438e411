package history

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math"

	"agentik/monitor"
)

// batch is a row of the usage store.
type batch struct {
	part  int64
	calls []byte
}

// encodeCalls writes the format of docs/usage.md.
func encodeCalls(calls []call) []byte {
	data := make([]byte, 0, 32*len(calls)+64)
	data = binary.AppendUvarint(data, uint64(len(calls)*keySize))
	for i := range calls {
		data = binary.LittleEndian.AppendUint64(data, calls[i].key())
	}
	var previous call
	for _, c := range calls {
		data = binary.AppendVarint(data, c.time-previous.time)
		for _, count := range [...]int64{c.tokens.Input, c.tokens.Output, c.tokens.CacheRead, c.tokens.CacheWrite, c.requests} {
			data = binary.AppendUvarint(data, uint64(count))
		}
		data = binary.AppendUvarint(data, math.Float64bits(c.cost))
		if c.model == previous.model {
			data = append(data, 0)
		} else {
			data = append(binary.AppendUvarint(data, uint64(len(c.model))+1), c.model...)
		}
		previous = c
	}
	return bytes.Clone(binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))) // it is held, so it must have no spare room
}

// unpacker decodes batches one after another, with no allocation for most.
type unpacker struct {
	call  call
	model string // the latest name, which the next batch is likely to repeat
}

// unpack visits each call of a batch. The call is valid only meanwhile.
func (u *unpacker) unpack(data []byte, visit func(*call)) error {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return errDamaged
	}
	in, c := decoder{data: data[:end]}, &u.call
	*c = call{}
	for keys := in.bytes(in.count()); len(keys) >= keySize; keys = keys[keySize:] {
		c.time += in.signed()
		c.tokens = monitor.Tokens{Input: in.count(), Output: in.count(), CacheRead: in.count(), CacheWrite: in.count()}
		c.requests, c.cost = in.count(), math.Float64frombits(uint64(in.count()))
		if length := in.count(); length > 0 {
			if name := in.bytes(length - 1); string(name) != u.model {
				u.model = string(name)
			}
			c.model = u.model
		}
		if in.failed {
			return errDamaged
		}
		c.id = binary.LittleEndian.Uint64(keys)
		c.id = c.key() // which undoes itself
		visit(c)
	}
	return nil
}

const keySize = 8
