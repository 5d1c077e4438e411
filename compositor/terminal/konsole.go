package terminal

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"sync"

	"github.com/godbus/dbus/v5"

	"agentik/compositor"
)

// konsoleTab finds the tab only when it is shown: with one window, the answer changes no decision.
func konsoleTab(place Place) tab {
	return tab{show: func(ctx context.Context) error {
		if err := selectKonsoleTab(ctx, place); err != nil {
			return fmt.Errorf("%w in Konsole: %w", errNoPane, err)
		}
		return nil
	}}
}

func selectKonsoleTab(ctx context.Context, place Place) error {
	ctx, cancel := context.WithTimeout(ctx, compositor.CallTimeout)
	defer cancel()
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.Auth(nil); err != nil {
		return err
	}
	if err := conn.Hello(); err != nil {
		return err
	}
	service, err := busNameOf(conn, place.owner.PID)
	if err != nil {
		return err
	}
	for _, windowPath := range childObjects(conn.Object(service, "/Windows")) {
		window := conn.Object(service, windowPath)
		var sessions []string
		if err := window.Call("org.kde.konsole.Window.sessionList", 0).Store(&sessions); err != nil {
			return err
		}
		for _, session := range sessions {
			var pid int32
			id, _ := strconv.ParseInt(session, 10, 32)
			object := conn.Object(service, dbus.ObjectPath(fmt.Sprint("/Sessions/", id)))
			if object.Call("org.kde.konsole.Session.processId", 0).Store(&pid) == nil && hasProcess(place.inside, int(pid)) {
				return window.Call("org.kde.konsole.Window.setCurrentSession", 0, int32(id)).Err
			}
		}
	}
	return errors.New("none of its tabs runs the agent")
}

// busNameOf finds Konsole's name, which has the pid in it unless one process serves all windows.
func busNameOf(conn *dbus.Conn, pid int) (string, error) {
	for _, name := range []string{"org.kde.konsole-" + strconv.Itoa(pid), "org.kde.konsole"} {
		var owner uint32
		if conn.BusObject().Call("org.freedesktop.DBus.GetConnectionUnixProcessID", 0, name).Store(&owner) == nil && int(owner) == pid {
			return name, nil
		}
	}
	return "", fmt.Errorf("process %d is not on the session bus", pid)
}

// childObjects lists the numbered objects below one.
func childObjects(parent dbus.BusObject) (children []dbus.ObjectPath) {
	var description string
	_ = parent.Call("org.freedesktop.DBus.Introspectable.Introspect", 0).Store(&description) // no answer, no children
	for _, match := range childNode().FindAllStringSubmatch(description, -1) {
		children = append(children, dbus.ObjectPath(path.Join(string(parent.Path()), match[1])))
	}
	return children
}

var childNode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<node name="(\d+)"`) })
