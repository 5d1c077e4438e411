package e2e

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"

	"agentik/internal/swaytest"
	"agentik/monitor"
)

// startBus runs a private session bus that can start no service.
func startBus(t *testing.T, d *Desk) (*Process, *dbus.Conn) {
	swaytest.Need(t, "dbus-daemon")
	socket := filepath.Join(d.Stage.Home, "bus")
	config := d.Write("bus.conf", `<busconfig><type>session</type><listen>unix:path=`+socket+`</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	_ = os.Remove(socket) // left by a bus that was killed
	daemon := d.Background(d.Program("dbus-daemon", "--nofork", "--config-file", config))
	var conn *dbus.Conn
	d.Wait("the bus", func() (connected bool) {
		var err error
		conn, err = dbus.Connect("unix:path=" + socket)
		return err == nil
	})
	t.Cleanup(func() { conn.Close() })
	return daemon, conn
}

func TestNotificationsAreEscapedWithdrawnAndOpenTheSession(t *testing.T) {
	swaytest.Need(t, "mako")
	d := NewDesk(t, bin)
	_, conn := startBus(t, d)
	bubbleColor, corner := color.RGBA{0x11, 0x55, 0x22, 0xff}, image.Rect(900, 0, 1280, 300)
	d.Background(d.Program("mako", "--background-color", "#115522"))
	mako := conn.Object("org.freedesktop.Notifications", "/fr/emersion/Mako")
	var listed []map[string]dbus.Variant
	list := func() bool { return mako.Call("fr.emersion.Mako.ListNotifications", 0).Store(&listed) == nil }
	d.Wait("mako", list)
	d.Configure("notify = true\nnotify_cooldown = 0\n")
	agent := d.Agent(monitor.OMP, "a&b")
	d.Start()
	d.Wait("the session", func() bool { return len(d.Sessions().Sessions) == 1 })

	agent.Ask("Use <b>bold</b>?")
	d.Wait("the notification", func() bool { return list() && len(listed) == 1 })
	if summary, body := listed[0]["summary"].Value(), listed[0]["body"].Value(); summary != "a&b: Blocked" || body != "Use &lt;b&gt;bold&lt;/b&gt;?" {
		t.Fatalf("summary %q, body %q", summary, body)
	}
	agent.Result("yes")
	d.WaitGone("the notification to be withdrawn", corner, bubbleColor)
	agent.Ask("Which?")
	d.WaitFor("a notification with the project's name", corner, bubbleColor)
	d.Configure("notify = true\nnotify_cooldown = 0\nprivacy = true\n")
	d.WaitGone("privacy to withdraw it", corner, bubbleColor)
	agent.Result("this")
	agent.Finish("Done.")
	d.ClickIn(d.WaitFor("the second notification", corner, bubbleColor))
	d.Wait("the session's page", func() bool { return d.Find(BelowPill, Dark.Panel).Dy() > 600 })
}

type fakePortal struct{ scheme atomic.Uint32 }

func (p *fakePortal) ReadAll([]string) (map[string]map[string]dbus.Variant, *dbus.Error) {
	return map[string]map[string]dbus.Variant{"org.freedesktop.appearance": {
		"color-scheme": dbus.MakeVariant(p.scheme.Load()),
		"accent-color": dbus.MakeVariant(struct{ R, G, B float64 }{0.4, 0, 0.6}),
	}}, nil
}

func TestTheLookFollowsThePortalEvenAfterTheBusRestarts(t *testing.T) {
	const dark, light, path, settings = 1, 2, "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings"
	d := NewDesk(t, bin)
	portal := new(fakePortal)
	serve := func(scheme uint32) (*Process, *dbus.Conn) {
		daemon, conn := startBus(t, d)
		portal.scheme.Store(scheme)
		d.Check(conn.Export(portal, path, settings))
		_, err := conn.RequestName("org.freedesktop.portal.Desktop", 0)
		d.Check(err)
		return daemon, conn
	}
	daemon, conn := serve(light)
	app := d.Start()
	d.Do("panel-open", "settings")
	d.WaitFor("a light pill", PillStrip, Light.Panel)
	d.WaitFor("switches in the accent", BelowPill, color.RGBA{0x66, 0, 0x99, 0xff})
	portal.scheme.Store(dark)
	d.Check(conn.Emit(path, settings+".SettingChanged", "org.freedesktop.appearance", "color-scheme", dbus.MakeVariant(uint32(dark))))
	d.WaitPanel()
	daemon.Kill()
	serve(light)
	d.WaitNoPanel()
	if strings.Contains(app.Said(), "agentik:") {
		t.Fatal(app.Said())
	}
}
