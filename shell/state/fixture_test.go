package state

import (
	"testing"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
	"agentik/shell/state/statetest"
)

var (
	session = statetest.Session
	key     = statetest.Key
)

// fixture is a model on a fake clock.
type fixture struct {
	*Model
	t   *testing.T
	now time.Time
}

func observing(t *testing.T, sessions ...monitor.Session) *fixture {
	f := &fixture{New(settings.Default()), t, statetest.Now}
	f.observe(sessions...)
	return f
}

func (f *fixture) observe(sessions ...monitor.Session) []Notification {
	return f.Observe(statetest.Of(sessions...), f.now)
}

func (f *fixture) change(edit func(*settings.Settings)) {
	next := *f.Settings()
	edit(&next)
	f.SetSettings(next)
}

// after moves the clock on, drawing a frame whenever the face asks for one.
func (f *fixture) after(length time.Duration) Face {
	const frame = 10 * time.Millisecond
	for end := f.now.Add(length); ; {
		face := f.Face(f.now)
		if !f.now.Before(end) {
			return face
		}
		f.now = f.now.Add(frame)
	}
}

func (f *fixture) wantShown(after time.Duration, id string, opacity float32) {
	f.t.Helper()
	if face := f.after(after); face.Session.ID != id || face.Opacity != opacity {
		f.t.Fatalf("the pill shows %s at %v, want %s at %v", face.Session.ID, face.Opacity, id, opacity)
	}
}

func on() *bool { return new(true) }
