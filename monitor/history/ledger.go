package history

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"
)

// copied is a call that may be in several journals, with the one that most likely made it.
type copied struct {
	call
	maker *conversation
}

// eachCall visits every stored call once, with the conversation that made it, unless that is hidden.
//
// Most calls have no copy. A first pass finds those that may have one, so that only they are held in memory.
func (c *catalog) eachCall(s *store, visit func(*conversation, *call)) error {
	again, err := repeatedKeys(s)
	if err != nil {
		return err
	}
	copies := map[uint64]copied{}
	err = c.eachRecord(s, func(holder *conversation, record *call) {
		if key := record.key(); again.has(key) {
			copies[key] = copies[key].merge(holder, record)
		} else if !holder.hidden {
			visit(holder, record)
		}
	})
	for _, key := range slices.Sorted(maps.Keys(copies)) {
		if one := copies[key]; !one.maker.hidden {
			visit(one.maker, &one.call)
		}
	}
	return err
}

func repeatedKeys(s *store) (keySet, error) {
	var bytes int
	const size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
	if err := s.each(size, nil, []any{&bytes}, func() error { return nil }); err != nil {
		return nil, err
	}
	// A bit for each stored byte leaves about one key in thirty wrongly suspected.
	once, again := newKeySet(bytes/8), newKeySet(bytes/8)
	var data sql.RawBytes
	return again, s.each("SELECT calls FROM batches", nil, []any{&data}, func() error {
		in := decoder{data: data}
		for key := range in.keys() {
			if once.has(key) {
				again.add(key)
			} else {
				once.add(key)
			}
		}
		return nil
	})
}

func (c *catalog) eachRecord(s *store, visit func(*conversation, *call)) error {
	var number int64
	var data sql.RawBytes
	return s.each("SELECT conversation, calls FROM batches", nil, []any{&number, &data}, func() error {
		i, found := slices.BinarySearchFunc(c.all, number, func(one *conversation, n int64) int { return cmp.Compare(one.number, n) })
		if !found {
			return errDamaged
		}
		return decodeCalls(data, func(record *call) { visit(c.all[i], record) })
	})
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
