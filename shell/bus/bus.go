// Package bus keeps a connection to the session bus. Having none is not an error.
package bus

import (
	"context"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	// CallTimeout bounds every call, so that a frozen service holds nothing up.
	CallTimeout = 10 * time.Second

	firstRetry = 250 * time.Millisecond
	lastRetry  = 4 * time.Minute
)

// Connect opens a private connection that ends with ctx. It never starts a bus.
func Connect(ctx context.Context) (*dbus.Conn, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx), dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		return nil, err
	}
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// Keep calls use with a connection, and again with a new one whenever use returns because the
// bus went away. It gives up on a bus that stays away, or that was never there.
func Keep(ctx context.Context, use func(*dbus.Conn)) {
	for wait := lastRetry; ; wait *= 2 {
		if conn, err := Connect(ctx); err == nil {
			use(conn)
			conn.Close()
			wait = firstRetry
		} else if wait >= lastRetry {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// OwnerChanges matches the signal that says that a service came, went or restarted.
func OwnerChanges(service string) []dbus.MatchOption {
	return []dbus.MatchOption{
		dbus.WithMatchSender("org.freedesktop.DBus"), dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, service),
	}
}
