package raster

// differ finds where two display lists paint differently.
type differ struct {
	first map[uint64]int // the earliest old item with each key that is still unclaimed
	next  []int          // for each old item, the next with the same key, or -1
}

// compare pairs equal items without ever crossing two pairs, and damages all
// the others. A pixel outside the damage thus sees the same items in the same order.
func (d *differ) compare(before, after []item, damage *region) {
	for len(before) > 0 && len(after) > 0 && before[0].key == after[0].key {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1].key == after[len(after)-1].key {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	d.index(before)
	passed := 0
	for i := range after {
		match := d.claim(after[i].key, passed)
		if match < 0 {
			damageItems(after[i:i+1], damage)
			continue
		}
		damageItems(before[passed:match], damage)
		passed = match + 1
	}
	damageItems(before[passed:], damage)
}

func (d *differ) index(items []item) {
	if d.first == nil {
		d.first = make(map[uint64]int)
	}
	clear(d.first)
	d.next = resized(d.next, len(items))
	for i := len(items) - 1; i >= 0; i-- {
		d.next[i] = -1
		if later, ok := d.first[items[i].key]; ok {
			d.next[i] = later
		}
		d.first[items[i].key] = i
	}
}

// claim returns the earliest old item with the key at or after from, or -1.
func (d *differ) claim(key uint64, from int) int {
	i, ok := d.first[key]
	if !ok {
		return -1
	}
	for i >= 0 && i < from {
		i = d.next[i]
	}
	d.first[key] = i
	return i
}

func damageItems(items []item, damage *region) {
	for i := range items {
		if !items[i].isGroup() { // its members' keys speak for a group
			damage.add(items[i].bounds)
		}
	}
}

// resized returns s with length n and unspecified contents, reusing its memory if it can.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
