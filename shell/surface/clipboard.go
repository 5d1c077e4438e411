package surface

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"agentik/shell/wayland"
)

const (
	maxPaste = 16 << 20
	// transferLimit ends a transfer with a program that has stalled.
	transferLimit = 30 * time.Second
)

// textTypes are the names under which programs exchange text, best first.
var textTypes = []string{"text/plain;charset=utf-8", "UTF8_STRING", "text/plain"}

// Copy puts text on the clipboard, where it stays until something replaces it
// or the program ends. Compositors allow it only in answer to a click or a
// key, so call it before closing the surface that received them.
func (d *Display) Copy(text string) { d.seat.clipboard.copy(text) }

type clipboard struct {
	seat      *seat
	device    wayland.DataDevice
	announced *offer // the latest, which the next event puts to use
	selection *offer

	ctx       context.Context
	cancel    context.CancelFunc
	transfers sync.WaitGroup
}

type offer struct {
	*wayland.DataOffer
	types []string
}

func (c *clipboard) init(s *seat) {
	c.seat = s
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.device.OnDataOffer = func(wl *wayland.DataOffer) {
		o := &offer{DataOffer: wl}
		wl.OnOffer = func(mime string) { o.types = append(o.types, mime) }
		c.announced = o
	}
	c.device.OnSelection = func(wl *wayland.DataOffer) {
		c.dropSelection()
		if wl != nil {
			c.selection = c.announced
		}
	}
	c.device.OnEnter = func(_ uint32, _ *wayland.Surface, _, _ wayland.Fixed, dragged *wayland.DataOffer) {
		if dragged != nil {
			dragged.Destroy() // nothing can be dropped on us
		}
	}
}

func (c *clipboard) connect() {
	if !c.device.Exists() && c.seat.wl.Exists() {
		c.seat.display.dataDevices.GetDataDevice(&c.device, &c.seat.wl)
	}
}

func (c *clipboard) disconnect() {
	c.dropSelection()
	c.device.Release()
}

func (c *clipboard) dropSelection() {
	if c.selection != nil {
		c.selection.Destroy()
		c.selection = nil
	}
}

func (c *clipboard) copy(text string) {
	d := c.seat.display
	if c.connect(); !c.device.Exists() {
		d.warn(fmt.Errorf("cannot copy: the compositor has no %s", c.device.Interface()))
		return
	}
	source := new(wayland.DataSource)
	source.OnSend = func(_ string, pipe *os.File) { c.send(text, pipe) }
	source.OnCancelled = source.Destroy
	d.dataDevices.CreateDataSource(source)
	for _, mime := range textTypes {
		source.Offer(mime)
	}
	c.device.SetSelection(source, c.seat.serial)
}

func (c *clipboard) send(text string, blocking *os.File) {
	defer blocking.Close()
	// Only a file that is non-blocking from the start can be interrupted.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		c.seat.display.warn(fmt.Errorf("cannot copy: %w", err))
		return
	}
	_ = unix.SetNonblock(fd, true) // cannot fail on an open descriptor
	pipe := os.NewFile(uintptr(fd), "clipboard")
	c.transfer(pipe, func() {
		_, _ = pipe.WriteString(text) // the reader may stop early
	})
}

// paste calls deliver, on the display's goroutine, with the clipboard's text, which may be none.
func (c *clipboard) paste(deliver func(text string)) {
	d := c.seat.display
	finish := func(text string, err error) {
		if err != nil {
			d.warn(fmt.Errorf("cannot paste: %w", err))
		}
		d.Post(func() { deliver(text) })
	}
	best := slices.IndexFunc(textTypes, func(mime string) bool {
		return c.selection != nil && slices.Contains(c.selection.types, mime)
	})
	if best < 0 {
		finish("", nil)
		return
	}
	r, w, err := os.Pipe()
	if err != nil {
		finish("", err)
		return
	}
	defer w.Close()
	c.selection.Receive(textTypes[best], w)
	c.transfer(r, func() { finish(readText(r)) })
}

func readText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxPaste+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxPaste {
		return "", fmt.Errorf("the clipboard holds more than %d MiB", maxPaste>>20)
	}
	return strings.ReplaceAll(strings.ToValidUTF8(string(data), "\uFFFD"), "\r\n", "\n"), nil
}

// transfer runs job aside, since the pipe's other end may be slow, or be ourselves.
func (c *clipboard) transfer(pipe *os.File, job func()) {
	_ = pipe.SetDeadline(time.Now().Add(transferLimit)) // a regular file has none and needs none
	c.transfers.Go(func() {
		defer pipe.Close()
		defer context.AfterFunc(c.ctx, func() { pipe.Close() })()
		job()
	})
}

func (c *clipboard) stopTransfers() {
	c.cancel()
	c.transfers.Wait()
}
