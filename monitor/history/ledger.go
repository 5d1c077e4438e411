package history

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
)

// copied is a call that may be in several journals, with the one that most likely made it.
type copied struct {
	call
	maker *conversation
}

// hold keeps a batch in memory, in place of the one with its number.
func (c *conversation) hold(added batch) {
	for i, held := range slices.Backward(c.batches) {
		if held.part == added.part {
			c.batches[i] = added
			return
		}
	}
	c.batches = append(c.batches, added)
}

// readBatches brings every stored call into memory, still packed in some 30 bytes.
func (c *catalog) readBatches(s *store) error {
	var number int64
	var row batch
	return s.each("SELECT conversation, part, calls FROM batches", nil, []any{&number, &row.part, &row.calls}, func() error {
		holder := c.numbered(number)
		if holder == nil {
			return errDamaged
		}
		holder.batches = append(holder.batches, row)
		return nil
	})
}

// eachCall visits every call that is in memory once, with the conversation that made it, unless that is hidden.
//
// Most calls have no copy. A first pass finds those that may have one, so that only they are unpacked and kept.
func (c *catalog) eachCall(visit func(*conversation, *call)) error {
	again, copies := c.repeatedKeys(), map[uint64]copied{}
	var calls unpacker
	for _, holder := range c.all {
		for _, packed := range holder.batches {
			if err := calls.unpack(packed.calls, func(record *call) {
				if key := record.key(); again.has(key) {
					copies[key] = copies[key].merge(holder, record)
				} else if !holder.hidden {
					visit(holder, record)
				}
			}); err != nil {
				return err
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(copies)) {
		if one := copies[key]; !one.maker.hidden {
			visit(one.maker, &one.call)
		}
	}
	return nil
}

func (c *catalog) repeatedKeys() keySet {
	bytes := 0
	for _, holder := range c.all {
		for _, packed := range holder.batches {
			bytes += len(packed.calls)
		}
	}
	// Two bits for each stored byte leave about one key in fifty wrongly suspected.
	once, again := newKeySet(bytes/4), newKeySet(bytes/4)
	for _, holder := range c.all {
		for _, packed := range holder.batches {
			in := decoder{data: packed.calls}
			for keys := in.bytes(in.count()); len(keys) >= keySize; keys = keys[keySize:] {
				if key := binary.LittleEndian.Uint64(keys); once.has(key) {
					again.add(key)
				} else {
					once.add(key)
				}
			}
		}
	}
	return again
}

// merge keeps the fullest record, since a count grows while a reply streams, and the earliest time.
func (c copied) merge(holder *conversation, record *call) copied {
	if c.maker == nil {
		return copied{*record, holder}
	}
	first := min(c.time, record.time)
	if cmp.Or(cmp.Compare(record.tokens.Total(), c.tokens.Total()), cmp.Compare(record.requests, c.requests)) > 0 {
		c.call = *record
	}
	if c.time = first; holder.likelierMaker(c.maker, first) {
		c.maker = holder
	}
	return c
}

// likelierMaker decides between two journals that hold a call without marking it as a copy. A file that
// was there when the call was made outranks one that came later. Else the one that fell silent first made it.
func (c *conversation) likelierMaker(rival *conversation, called int64) bool {
	const writeLag = 1000 // milliseconds
	wasThere := func(one *conversation) bool { return one.created > 0 && one.created <= called+writeLag }
	if wasThere(c) != wasThere(rival) {
		return wasThere(c)
	}
	return cmp.Or(cmp.Compare(c.lastCall, rival.lastCall), cmp.Compare(c.modified, rival.modified), cmp.Compare(c.id, rival.id)) < 0
}

// keySet may hold keys that were never added, but never lacks one that was.
type keySet []byte

func newKeySet(size int) keySet { return make(keySet, size+1) }

func (s keySet) place(key uint64) (*byte, byte) {
	key ^= key >> 32
	return &s[uint64(uint32(key))*uint64(len(s))>>32], 1 << (key >> 1 & 7)
}

func (s keySet) add(key uint64) {
	cell, bit := s.place(key)
	*cell |= bit
}

func (s keySet) has(key uint64) bool {
	cell, bit := s.place(key)
	return *cell&bit != 0
}
