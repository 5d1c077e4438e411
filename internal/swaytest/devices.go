package swaytest

import (
	"time"

	"agentik/shell/wayland"
)

// devices is the client that gives the headless seat a pointer and a keyboard.
type devices struct {
	t            T
	conn         *wayland.Conn
	started      time.Time
	seat         wayland.Seat
	inputMethods wayland.InputMethodManager
	pointer      wayland.VirtualPointer
	keyboard     wayland.VirtualKeyboard
	layout       string
	extraKeysyms []string
}

func connectDevices(t T, socket string) *devices {
	t.Helper()
	conn, err := wayland.Dial(socket)
	check(t, err)
	t.Cleanup(conn.Close)
	d := &devices{t: t, conn: conn, started: time.Now(), layout: "us"}
	var (
		registry  wayland.Registry
		pointers  wayland.VirtualPointerManager
		keyboards wayland.VirtualKeyboardManager
	)
	registry.OnGlobal = func(name uint32, iface string, _ uint32) {
		for _, global := range []wayland.Object{&d.seat, &d.inputMethods, &pointers, &keyboards} {
			if global.Interface() == iface {
				registry.Bind(name, global, 1)
			}
		}
	}
	conn.Display().GetRegistry(&registry)
	d.sync()
	pointers.CreateVirtualPointer(&d.seat, &d.pointer)
	keyboards.CreateVirtualKeyboard(&d.seat, &d.keyboard)
	d.sendKeymap()
	d.sync()
	return d
}

// sync returns once the compositor has handled everything sent so far.
func (d *devices) sync() {
	d.t.Helper()
	check(d.t, d.conn.Roundtrip())
}

func (d *devices) now() uint32 { return uint32(time.Since(d.started).Milliseconds()) }
