package portal

import (
	"context"
	"errors"
	"net/url"

	"github.com/godbus/dbus/v5"

	"agentik/shell/bus"
)

// ErrUnavailable means that there is no bus, no portal, or none with a file chooser.
var ErrUnavailable = errors.New("the desktop portal has no file chooser")

// ChooseFiles shows the desktop's file dialog and waits for the user. Cancelling gives no paths and no error.
func ChooseFiles(ctx context.Context, title string) ([]string, error) {
	conn, err := bus.Connect(ctx)
	if err != nil {
		return nil, ErrUnavailable
	}
	defer conn.Close()
	const request = "org.freedesktop.portal.Request"
	signals := make(chan *dbus.Signal, 8)
	conn.Signal(signals)
	if conn.AddMatchSignal(dbus.WithMatchInterface(request)) != nil || conn.AddMatchSignal(bus.OwnerChanges(service)...) != nil {
		return nil, ErrUnavailable
	}
	calling, cancel := context.WithTimeout(ctx, bus.CallTimeout)
	defer cancel()
	var handle dbus.ObjectPath
	options := map[string]dbus.Variant{"multiple": dbus.MakeVariant(true)}
	call := conn.Object(service, objectPath).CallWithContext(calling, "org.freedesktop.portal.FileChooser.OpenFile", 0, "", title, options)
	if call.Store(&handle) != nil {
		return nil, ErrUnavailable
	}
	for signal := range signals {
		if signal.Path == handle && signal.Name == request+".Response" {
			return chosenFiles(signal)
		}
		if len(signal.Body) == 3 && signal.Body[0] == service && signal.Body[2] == "" {
			break
		}
	}
	return nil, errors.New("the desktop portal went away")
}

func chosenFiles(response *dbus.Signal) ([]string, error) {
	const chosen, cancelled = 0, 1
	var code uint32
	var results map[string]dbus.Variant
	if err := dbus.Store(response.Body, &code, &results); err != nil || code != chosen && code != cancelled {
		return nil, errors.New("the file chooser failed")
	}
	addresses, _ := results["uris"].Value().([]string)
	var paths []string
	var refusals error
	for _, address := range addresses {
		if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "file" {
			paths = append(paths, parsed.Path)
		} else {
			refusals = errors.Join(refusals, errors.New(address+" is not a local file"))
		}
	}
	return paths, refusals
}
