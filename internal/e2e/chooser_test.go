package e2e

import (
	"net/url"
	"testing"

	"github.com/godbus/dbus/v5"
)

// fakeChooser answers as a portal whose user has picked one file.
type fakeChooser struct {
	conn *dbus.Conn
	path string
}

func (c fakeChooser) OpenFile(string, string, map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
	const request = "/org/freedesktop/portal/desktop/request/1_0/t"
	chosen := map[string]dbus.Variant{"uris": dbus.MakeVariant([]string{(&url.URL{Scheme: "file", Path: c.path}).String()})}
	if err := c.conn.Emit(request, "org.freedesktop.portal.Request.Response", uint32(0), chosen); err != nil {
		return "", dbus.MakeFailedError(err)
	}
	return request, nil
}

func TestFilesAreChosenThroughThePortal(t *testing.T) {
	d := startChat(t)
	_, conn := startBus(t, d)
	chooser := fakeChooser{conn, d.Write("100% é.txt", "hello")}
	d.Check(conn.Export(chooser, "/org/freedesktop/portal/desktop", "org.freedesktop.portal.FileChooser"))
	_, err := conn.RequestName("org.freedesktop.portal.Desktop", 0)
	d.Check(err)
	d.Key("Tab", "Return")
	d.waitDraft(chooser.path)
	d.WaitPanel()
}
