package main

import (
	"bytes"
	"encoding/binary"
	"net"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"agentik/internal/bench"
	"agentik/internal/swaytest"
)

// tap relays one client to the compositor and notes its frames, so that every program is timed alike.
type tap struct {
	socket string
	// layerFrames and cardFrames get the time of each frame on a layer surface and on a subsurface.
	layerFrames, cardFrames chan time.Time
	frames                  atomic.Int64

	interfaces map[uint32]string
	roles      map[uint32]chan time.Time
	attached   map[uint32]bool
}

func newTap(t swaytest.T, compositor string) *tap {
	p := &tap{
		socket: filepath.Join(bench.Scratch(t), "wayland"), layerFrames: make(chan time.Time, 1), cardFrames: make(chan time.Time, 1),
		interfaces: map[uint32]string{1: "wl_display"}, roles: map[uint32]chan time.Time{}, attached: map[uint32]bool{},
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: p.socket})
	bench.Check(t, err)
	server, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: compositor})
	bench.Check(t, err)
	go func() {
		defer listener.Close()
		if client, err := listener.AcceptUnix(); err == nil {
			go relay(server, client, func(data []byte) []byte { return nil })
			relay(client, server, p.read)
		}
	}()
	return p
}

// relay copies bytes and descriptors. look returns what it could not use yet.
func relay(from, to *net.UnixConn, look func([]byte) []byte) {
	defer to.Close()
	data, control := make([]byte, 1<<16), make([]byte, 1024)
	var unread []byte
	for {
		length, controlLength, _, _, err := from.ReadMsgUnix(data, control)
		if err != nil || length == 0 {
			return
		}
		unread = look(append(unread, data[:length]...))
		if _, _, err := to.WriteMsgUnix(data[:length], control[:controlLength], nil); err != nil {
			return
		}
		messages, _ := syscall.ParseSocketControlMessage(control[:controlLength])
		for _, message := range messages {
			descriptors, _ := syscall.ParseUnixRights(&message)
			for _, descriptor := range descriptors {
				syscall.Close(descriptor)
			}
		}
	}
}

func (p *tap) read(data []byte) []byte {
	const header = 8
	for len(data) >= header {
		size := int(binary.NativeEndian.Uint32(data[4:]) >> 16)
		if len(data) < size {
			break
		}
		p.request(binary.NativeEndian.Uint32(data), binary.NativeEndian.Uint32(data[4:])&0xffff, data[header:size])
		data = data[size:]
	}
	return data
}

func (p *tap) request(object, opcode uint32, args []byte) {
	arg := func(index int) uint32 { return binary.NativeEndian.Uint32(args[4*index:]) }
	type call struct {
		on     string
		opcode uint32
	}
	switch (call{p.interfaces[object], opcode}) {
	case call{"wl_display", 1}:
		p.interfaces[arg(0)] = "wl_registry"
	case call{"wl_registry", 0}:
		name, _, _ := bytes.Cut(args[8:], []byte{0})
		p.interfaces[arg(len(args)/4-1)] = string(name)
	case call{"wl_compositor", 0}:
		p.interfaces[arg(0)] = "wl_surface"
	case call{"zwlr_layer_shell_v1", 0}:
		p.roles[arg(1)] = p.layerFrames
	case call{"wl_subcompositor", 1}:
		p.roles[arg(1)] = p.cardFrames
	case call{"wl_surface", 0}: // destroy
		delete(p.interfaces, object)
		delete(p.roles, object)
	case call{"wl_surface", 1}: // attach
		p.attached[object] = arg(0) != 0
	case call{"wl_surface", 6}: // commit
		if p.attached[object] {
			p.frames.Add(1)
			select {
			case p.roles[object] <- time.Now():
			default:
			}
		}
		delete(p.attached, object)
	}
}
