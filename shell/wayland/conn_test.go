package wayland

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"
)

var forever time.Time

func TestFullSocketLosesNoByteAndNoDescriptor(t *testing.T) {
	conn, server := connect(t)
	must(t, unix.SetsockoptInt(conn.socket.fd, unix.SOL_SOCKET, unix.SO_SNDBUF, 1))
	var offer DataOffer
	bind(conn, &offer, 1)
	const count = 100
	mime := func(i int) string { return strings.Repeat("x", i*37) }
	for i := range count {
		file, err := MemoryFile(i) // its size tells it from the others
		must(t, err)
		offer.Receive(mime(i), file)
		file.Close()
	}
	if conn.Flush(); !conn.out.pending() {
		t.Fatal("the socket never filled, so nothing is tested")
	}

	served := make(chan error, 1)
	go func() {
		defer server.Close()
		for i := -2; i < count; i++ { // get_registry and bind come first
			_, _, args, err := server.request()
			if i < 0 {
				continue
			}
			if want := message(0, 0, words(mime(i))...)[headerSize:]; err != nil || !bytes.Equal(args, want) {
				served <- errors.Join(fmt.Errorf("request %d is damaged", i), err)
				return
			}
			if len(server.files) <= i {
				served <- fmt.Errorf("request %d came before its descriptor", i)
				return
			}
			if info, err := server.files[i].Stat(); err != nil || info.Size() != int64(i) {
				served <- fmt.Errorf("request %d has the wrong descriptor", i)
				return
			}
		}
		served <- nil
	}()
	for conn.Dispatch(forever) == nil {
	}
	must(t, <-served)
	if len(server.files) != count {
		t.Errorf("got %d descriptors, want %d", len(server.files), count)
	}
}

func TestEventsSurviveAnySplit(t *testing.T) {
	conn, server := connect(t)
	var registry Registry
	conn.Display().GetRegistry(&registry)
	rapid.Check(t, func(rt *rapid.T) {
		var got []string
		registry.OnGlobal = func(_ uint32, name string, _ uint32) { got = append(got, name) }
		names := rapid.SliceOfN(rapid.StringN(0, 3000, 9000), 1, 5).Draw(rt, "names")
		var stream []byte
		for _, name := range names {
			stream = append(stream, message(registry.id, 0, slices.Concat([]uint32{1}, words(name), []uint32{1})...)...)
		}
		for len(stream) > 0 {
			n := rapid.IntRange(1, min(len(stream), readSize)).Draw(rt, "piece")
			server.send(stream[:n])
			stream = stream[n:]
			must(t, conn.Dispatch(forever))
		}
		if !slices.Equal(got, names) {
			rt.Fatalf("got %q, want %q", got, names)
		}
	})
}

func TestDescriptorForADestroyedObjectIsClosedAndNotMisdelivered(t *testing.T) {
	conn, server := connect(t)
	keyboard := Keyboard{OnKeymap: func(_ KeyboardKeymapFormat, file *os.File, _ uint32) {
		defer file.Close()
		fmt.Fprint(file, "delivered")
	}}
	bind(conn, &keyboard, 7)
	oldID := keyboard.id
	keyboard.Release()
	bind(conn, &keyboard, 7)

	for _, event := range []struct {
		id   uint32
		want string
	}{{oldID, ""}, {keyboard.id, "delivered"}} {
		r, w, err := os.Pipe()
		must(t, err)
		server.send(message(event.id, 0, 1, 0), w)
		w.Close()
		must(t, conn.Dispatch(forever))
		must(t, r.SetDeadline(time.Now().Add(10*time.Second)))
		if got, err := io.ReadAll(r); err != nil || string(got) != event.want {
			t.Errorf("object %d: read %q, %v; want %q and the end", event.id, got, err, event.want)
		}
		r.Close()
	}
}

func TestProtocolErrorIsReportedEvenIfAWriteFailsFirst(t *testing.T) {
	conn, server := connect(t)
	var surface Surface
	bind(conn, &surface, 4)
	server.send(message(1, 0, append([]uint32{surface.id, 2}, words("bad size")...)...))
	server.Close()
	var got *ProtocolError
	if err := conn.Roundtrip(); !errors.As(err, &got) || *got != (ProtocolError{"wl_surface", 2, "bad size"}) {
		t.Errorf("got %v", err)
	}
}

func TestHangUp(t *testing.T) {
	conn, server := connect(t)
	server.Close()
	if err := conn.Roundtrip(); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestMalformedEvents(t *testing.T) {
	const keyboardID = 3
	for name, data := range map[string][]byte{
		"size below a header": make([]byte, headerSize),
		"unknown opcode":      message(1, 9),
		"missing argument":    message(1, 1),
		"overlong string":     message(1, 0, 1, 0, 0xffffffff),
		"missing descriptor":  message(keyboardID, 0, 1, 0),
	} {
		conn, server := connect(t)
		bind(conn, new(Keyboard), 7)
		server.send(data)
		if err := conn.Dispatch(forever); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestRequestsThatCannotBeSentAreDropped(t *testing.T) {
	conn, _ := connect(t)
	var absent Viewporter
	var viewport Viewport
	var old Surface
	bind(conn, &old, 3)
	conn.Flush()

	absent.GetViewport(&viewport, &old)
	viewport.SetDestination(1, 1)
	old.DamageBuffer(0, 0, 1, 1) // since version 4
	if conn.out.pending() || viewport.Exists() {
		t.Errorf("queued %v", conn.out.data)
	}
}

func TestOversizedRequestIsRefused(t *testing.T) {
	conn, _ := connect(t)
	var source DataSource
	bind(conn, &source, 1)
	source.Offer(strings.Repeat("x", maxRequest))
	if err := conn.Dispatch(forever); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("got %v", err)
	}
}

func TestWakeAndDeadlineEndTheWait(t *testing.T) {
	conn, _ := connect(t)
	conn.Wake()
	must(t, conn.Dispatch(forever))
	go conn.Wake()
	must(t, conn.Dispatch(forever))
	deadline := time.Now().Add(5 * time.Millisecond)
	must(t, conn.Dispatch(deadline))
	if time.Now().Before(deadline) {
		t.Error("an old wake-up ended a later wait")
	}
}

func TestAFrameReusesItsIDAndDoesNotAllocate(t *testing.T) {
	conn, server := connect(t)
	var surface Surface
	bind(conn, &surface, 4)
	frames, id := 0, surface.id+1
	callback := Callback{OnDone: func(uint32) { frames++ }}
	reply := append(message(id, 0, 0), message(1, 1, id)...)
	sink := make([]byte, readSize)
	const runs = 50
	allocations := testing.AllocsPerRun(runs-1, func() {
		surface.Frame(&callback)
		surface.Commit()
		_, _ = server.Write(reply)
		_ = conn.Dispatch(forever)
		_, _ = server.UnixConn.Read(sink)
	})
	if allocations != 0 || frames != runs {
		t.Errorf("%v allocations a frame, %d of %d frames", allocations, frames, runs)
	}
}

func FuzzEvents(f *testing.F) {
	f.Add(message(1, 0, append([]uint32{2, 2}, words("error")...)...))
	f.Add(slices.Concat(message(3, 0, firstServerID), message(firstServerID, 0, words("text/plain")...), message(3, 5, firstServerID)))
	f.Add(slices.Concat(message(1, 1, 4), message(4, 1, 0, 0, 4, 0)))
	f.Fuzz(func(t *testing.T, data []byte) {
		conn := &Conn{objects: newObjects()}
		conn.in.conn = conn
		conn.display.OnDeleteID = conn.objects.release
		for _, o := range []Object{&conn.display, new(Registry), new(DataDevice), new(Keyboard), new(Callback)} {
			conn.create(o, 1)
		}
		conn.in.data = slices.Clone(data)
		conn.in.dispatch()
		if rest := conn.in.data; conn.err == nil && len(rest) >= headerSize && int(wire.Uint32(rest[4:])>>16) <= len(rest) {
			t.Errorf("a whole event was left: %v", rest)
		}
	})
}
