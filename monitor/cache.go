package monitor

// releaser is a remembered answer that holds something of the kernel's.
type releaser interface{ release(p *Probe) }

// cache holds answers for as long as each scan asks for them.
type cache[K comparable, V releaser] map[K]*cached[V]

type cached[V any] struct {
	value V
	used  bool
}

// get returns the entry for key, making it if need be.
func (c *cache[K, V]) get(key K, create func() V) V {
	entry := (*c)[key]
	if entry == nil {
		if *c == nil {
			*c = cache[K, V]{}
		}
		entry = &cached[V]{value: create()}
		(*c)[key] = entry
	}
	entry.used = true
	return entry.value
}

func (c cache[K, V]) drop(p *Probe, key K) {
	if entry := c[key]; entry != nil {
		entry.value.release(p)
		delete(c, key)
	}
}

func (c cache[K, V]) sweep(p *Probe) {
	for key, entry := range c {
		if !entry.used {
			c.drop(p, key)
		}
		entry.used = false
	}
}
