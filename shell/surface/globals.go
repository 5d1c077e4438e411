package surface

import (
	"fmt"

	"agentik/shell/wayland"
)

// globals are the compositor's services. Those that it lacks ignore requests.
type globals struct {
	registry      wayland.Registry
	compositor    wayland.Compositor
	subcompositor wayland.Subcompositor
	shm           wayland.Shm
	layerShell    wayland.LayerShell

	viewporter       wayland.Viewporter
	fractionalScales wayland.FractionalScaleManager
	xdgOutputs       wayland.XdgOutputManager
	cursorShapes     wayland.CursorShapeManager
	dataDevices      wayland.DataDeviceManager
	textInputs       wayland.TextInputManager
}

// service is a global with the versions that we can speak. An oldest version of 0 makes it optional.
type service struct {
	object interface {
		wayland.Object
		Version() uint32
	}
	oldest, newest uint32
}

func (g *globals) services() []service {
	return []service{
		{&g.compositor, 4, 4},
		{&g.subcompositor, 1, 1},
		{&g.shm, 1, 1},
		{&g.layerShell, 1, 4},
		{&g.viewporter, 0, 1},
		{&g.fractionalScales, 0, 1},
		{&g.xdgOutputs, 0, 3},
		{&g.cursorShapes, 0, 1},
		{&g.dataDevices, 0, 3},
		{&g.textInputs, 0, 1},
	}
}

// discover takes two round trips: one lists the globals, one describes the outputs.
func (d *Display) discover() error {
	d.registry.OnGlobal = d.addGlobal
	d.registry.OnGlobalRemove = func(name uint32) {
		d.removeOutput(name)
		d.seat.remove(name)
	}
	d.conn.Display().GetRegistry(&d.registry)
	if err := d.conn.Roundtrip(); err != nil {
		return connectionError(err)
	}
	if !d.layerShell.Exists() {
		return ErrNoLayerShell
	}
	for _, s := range d.services() {
		if s.object.Version() < s.oldest {
			return fmt.Errorf("the compositor does not support %s version %d", s.object.Interface(), s.oldest)
		}
	}
	if err := d.conn.Roundtrip(); err != nil {
		return connectionError(err)
	}
	return nil
}

func (d *Display) addGlobal(name uint32, iface string, version uint32) {
	switch iface {
	case "wl_output":
		d.addOutput(name, version)
	case "wl_seat":
		d.seat.add(name, version)
	}
	for _, s := range d.services() {
		if s.object.Interface() == iface && s.object.Version() == 0 {
			d.registry.Bind(name, s.object, min(version, s.newest))
		}
	}
	for _, o := range d.outputs { // globals come in any order
		if !o.xdg.Exists() {
			d.xdgOutputs.GetXdgOutput(&o.xdg, &o.wl)
		}
	}
}
