// Package jump takes the user to a session's terminal: the one that owns it, or a new one.
// The running app and `agentik focus` share it.
package jump

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"agentik/compositor/focus"
	"agentik/compositor/terminal"
	"agentik/monitor"
)

// ErrNobodyWaits means that there is no session to go to next.
var ErrNobodyWaits = errors.New("no session needs you")

// Request asks for the first of some sessions whose terminal can be proven.
type Request struct {
	Sessions []monitor.Session
	// Switch lets a tmux client be taken from the session that it shows.
	Switch bool
	// AfterFocused starts after the session in the focused window, for a caller with no memory of earlier jumps.
	AfterFocused bool
	// Before may be nil. It is called once a route is proven, before anything changes.
	Before func(context.Context) error
}

// Result says how far a request got.
type Result struct {
	Tried  []monitor.Key // without an error, the last is the one reached
	Caveat string        // empty if the exact pane was reached
	Passed []error       // why each earlier session was passed over
}

// Owner returns the session whose process a subagent runs in.
func Owner(snapshot monitor.Snapshot, session monitor.Session) monitor.Session {
	const deepest = 16 // bad data could make a loop
	for range deepest {
		parent, isChild := session.ParentKey()
		at := slices.IndexFunc(snapshot.Sessions, func(s monitor.Session) bool { return s.Key() == parent })
		if !isChild || at < 0 || !snapshot.Sessions[at].State.Live() {
			break
		}
		session = snapshot.Sessions[at]
	}
	return session
}

// Focus carries out a request.
func Focus(ctx context.Context, desktop focus.Desktop, request Request) (Result, error) {
	var result Result
	sessions := request.Sessions
	if len(sessions) == 0 {
		return result, ErrNobodyWaits
	}
	if err := unprovable(&sessions[0]); err != nil && len(sessions) == 1 {
		return result, named(&sessions[0], err) // true whatever the compositor
	}
	locator, err := desktop.Locator(ctx)
	if err != nil {
		return result, err
	}
	locator.SwitchClient = request.Switch
	if request.AfterFocused {
		sessions = afterFocused(ctx, locator, sessions)
	}
	for _, session := range sessions {
		result.Tried = append(result.Tried, session.Key())
		route, err := routeTo(ctx, locator, &session)
		if err != nil {
			result.Passed = append(result.Passed, named(&session, err))
			continue
		}
		if request.Before != nil {
			if err := request.Before(ctx); err != nil {
				return result, err
			}
		}
		if result.Caveat, err = route.Follow(ctx, desktop.Compositor); err != nil {
			return result, named(&session, err)
		}
		return result, nil
	}
	return result, result.Passed[0]
}

// Notes lists what the user should hear of a jump that was made.
func (r Result) Notes() (notes []string) {
	for _, err := range r.Passed {
		notes = append(notes, err.Error())
	}
	if r.Caveat != "" {
		notes = append(notes, r.Caveat)
	}
	return notes
}

func named(session *monitor.Session, err error) error {
	return fmt.Errorf("cannot focus %s: %w", cmp.Or(session.Project, session.Harness.Name()), err)
}

func routeTo(ctx context.Context, locator *terminal.Locator, session *monitor.Session) (terminal.Route, error) {
	if err := unprovable(session); err != nil {
		return terminal.Route{}, err
	}
	place, err := locator.Locate(ctx, session.PID)
	if err != nil {
		return terminal.Route{}, err
	}
	return place.Route(ctx, locator.Processes)
}

// unprovable says why a session's pid is no way to its terminal, if it is not.
func unprovable(session *monitor.Session) error {
	switch {
	case session.Host != "":
		return fmt.Errorf("remote: it runs on %s", session.Host)
	case !session.State.Live():
		return fmt.Errorf("%w: the session has ended", terminal.ErrExited)
	case session.Ownership == monitor.Ambiguous:
		return fmt.Errorf("%w: several %s processes could own it", terminal.ErrAmbiguous, session.Harness.Name())
	case !session.Ownership.Focusable():
		return fmt.Errorf("%w: no terminal is known to show it", terminal.ErrDetached)
	default:
		return nil
	}
}

func afterFocused(ctx context.Context, locator *terminal.Locator, sessions []monitor.Session) []monitor.Session {
	for i, session := range slices.Backward(sessions) {
		if unprovable(&session) != nil {
			continue
		}
		if place, err := locator.Locate(ctx, session.PID); err == nil && place.InFocusedWindow() && !place.Hidden {
			return slices.Concat(sessions[i+1:], sessions[:i+1])
		}
	}
	return sessions
}
