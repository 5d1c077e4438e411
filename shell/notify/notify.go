// Package notify shows desktop notifications. With no bus or no daemon it does nothing.
package notify

import (
	"context"
	"html"
	"maps"
	"slices"
	"sync"

	"github.com/godbus/dbus/v5"

	"agentik/internal/plain"
	"agentik/monitor"
	"agentik/shell/bus"
	"agentik/shell/state"
)

const (
	service    = "org.freedesktop.Notifications"
	objectPath = "/org/freedesktop/Notifications"

	// The actions only navigate.
	actionOpen  = "default"
	actionFocus = "focus"
)

// Notifier keeps at most one notification for each session.
type Notifier struct {
	// OnOpen is called, on Run's goroutine, when the user clicks a session's notification.
	OnOpen func(monitor.Key)
	// OnFocus is called likewise when the user asks for the session's terminal.
	OnFocus func(monitor.Key)

	mutex   sync.Mutex // guards pending
	pending map[monitor.Key]state.Notification
	wake    chan struct{}

	conn    *dbus.Conn
	signals chan *dbus.Signal
	shown   map[monitor.Key]bubble
}

// bubble identifies a notification. Ids start again when the daemon does.
type bubble struct {
	daemon string
	id     uint32
}

// New returns a notifier that connects when it first has something to show.
func New() *Notifier {
	return &Notifier{pending: map[monitor.Key]state.Notification{}, wake: make(chan struct{}, 1), shown: map[monitor.Key]bubble{}}
}

// Send never blocks. If the daemon is slow, a session's newest notification wins.
func (n *Notifier) Send(notifications []state.Notification) {
	if len(notifications) == 0 {
		return
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, notification := range notifications {
		n.pending[notification.Session] = notification
	}
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

// Run talks to the daemon until ctx ends.
func (n *Notifier) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-n.wake:
			n.mutex.Lock()
			batch := slices.Collect(maps.Values(n.pending))
			clear(n.pending)
			n.mutex.Unlock()
			for _, notification := range batch {
				n.deliver(ctx, notification)
			}
		case signal, connected := <-n.signals:
			if connected {
				n.handle(ctx, signal)
			} else {
				n.conn, n.signals = nil, nil
				clear(n.shown)
			}
		}
	}
}

func (n *Notifier) connect(ctx context.Context) bool {
	if n.conn != nil {
		return true
	}
	conn, err := bus.Connect(ctx)
	if err != nil {
		return false
	}
	n.conn, n.signals = conn, make(chan *dbus.Signal, 8)
	conn.Signal(n.signals)
	return conn.AddMatchSignal(dbus.WithMatchInterface(service)) == nil
}

func (n *Notifier) deliver(ctx context.Context, notification state.Notification) {
	if notification.Withdraw {
		n.withdraw(ctx, notification.Session)
		return
	}
	if !n.connect(ctx) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, bus.CallTimeout)
	defer cancel()
	var capabilities []string
	var next bubble
	if n.conn.Object(service, objectPath).CallWithContext(ctx, service+".GetCapabilities", 0).Store(&capabilities) != nil ||
		n.conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetNameOwner", 0, service).Store(&next.daemon) != nil {
		return
	}
	if earlier := n.shown[notification.Session]; earlier.daemon == next.daemon {
		next.id = earlier.id
	}
	// The summary is always literal. The body is markup exactly when the daemon says so.
	body := plain.Line(notification.Body, 240)
	if slices.Contains(capabilities, "body-markup") {
		body = html.EscapeString(body)
	}
	const lowUrgency, normalUrgency, defaultTimeout = byte(0), byte(1), int32(-1)
	hints := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant("agentik"), "urgency": dbus.MakeVariant(lowUrgency)}
	if notification.Urgent {
		hints["urgency"] = dbus.MakeVariant(normalUrgency)
	}
	actions := []string{actionOpen, "Open"}
	if notification.Focusable {
		actions = append(actions, actionFocus, "Focus terminal")
	}
	call := n.conn.Object(next.daemon, objectPath).CallWithContext(ctx, service+".Notify", 0,
		"Agentik", next.id, "agentik", plain.Line(notification.Summary, 100), body, actions, hints, defaultTimeout)
	if call.Store(&next.id) == nil {
		n.shown[notification.Session] = next
	}
}

func (n *Notifier) withdraw(ctx context.Context, session monitor.Key) {
	if shown, found := n.shown[session]; found {
		delete(n.shown, session)
		n.conn.Object(shown.daemon, objectPath).CallWithContext(ctx, service+".CloseNotification", dbus.FlagNoReplyExpected, shown.id)
	}
}

func (n *Notifier) handle(ctx context.Context, signal *dbus.Signal) {
	for session, shown := range n.shown {
		if len(signal.Body) < 2 || signal.Sender != shown.daemon || signal.Body[0] != shown.id {
			continue
		}
		switch signal.Name {
		case service + ".NotificationClosed":
			delete(n.shown, session)
		case service + ".ActionInvoked":
			n.withdraw(ctx, session) // some daemons leave the bubble up
			if signal.Body[1] == actionFocus {
				n.OnFocus(session)
			} else {
				n.OnOpen(session)
			}
		}
	}
}
