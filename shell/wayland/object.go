package wayland

// Object is any protocol object.
type Object interface {
	Interface() string
	base() *proxy
	dispatch(opcode uint16, r *decoder)
}

// proxy ties an object to its connection. The zero value does not exist yet.
type proxy struct {
	conn    *Conn
	id      uint32
	version uint32
}

// Exists reports whether the object has been created and not yet destroyed.
func (p *proxy) Exists() bool { return p.id != 0 }

// Version returns the version at which the object, or its ancestor, was bound.
func (p *proxy) Version() uint32 { return p.version }

func (p *proxy) base() *proxy { return p }

// dispatch serves the interfaces that have no events.
func (p *proxy) dispatch(_ uint16, r *decoder) { r.unknown() }

// request starts a message, or returns nil if it must be dropped.
func (p *proxy) request(opcode uint16, since uint32) *encoder {
	if !p.Exists() || p.version < since || p.conn.err != nil {
		return nil
	}
	return p.conn.out.begin(p.id, opcode)
}

// forget frees the object for reuse. Its old id stays in the table until the
// compositor releases it, because events in flight may carry descriptors.
func (p *proxy) forget() { p.id = 0 }

func (c *Conn) create(o Object, version uint32) uint32 {
	id := c.objects.add(o)
	*o.base() = proxy{conn: c, id: id, version: version}
	return id
}

// firstServerID is where the ids that the compositor allots begin.
const firstServerID = 0xff000000

// objects maps ids to objects.
type objects struct {
	client []Object
	free   []uint32
	server map[uint32]Object
}

func newObjects() objects {
	return objects{client: make([]Object, 1, 64), server: map[uint32]Object{}}
}

func (t *objects) add(o Object) uint32 {
	if last := len(t.free) - 1; last >= 0 {
		id := t.free[last]
		t.free, t.client[id] = t.free[:last], o
		return id
	}
	t.client = append(t.client, o)
	return uint32(len(t.client) - 1)
}

func (t *objects) find(id uint32) Object {
	if id < uint32(len(t.client)) {
		return t.client[id]
	}
	return t.server[id]
}

func (t *objects) release(id uint32) {
	o := t.find(id)
	if o == nil || id >= firstServerID {
		return
	}
	if o.base().id == id {
		o.base().forget()
	}
	t.client[id], t.free = nil, append(t.free, id)
}
