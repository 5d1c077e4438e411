package panel

import (
	"fmt"
	"image"
	"testing"
	"time"

	"gioui.org/io/pointer"
	"gioui.org/layout"

	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/state/statetest"
)

// swipe puts a finger down, moves it down by some pixels, and lets it rest before lifting it.
func (f *fixture) swipe(from image.Point, down int) {
	touch := func(kind pointer.Kind, moved int) {
		at := layout.FPt(from.Add(image.Pt(0, moved)))
		f.Canvas.Pointer(f.Now, pointer.Event{Kind: kind, Source: pointer.Touch, PointerID: 1, Position: at})
		f.Refresh()
		f.Advance(200 * time.Millisecond)
	}
	touch(pointer.Press, 0)
	for _, moved := range []int{down / 8, down / 2, down, down} {
		touch(pointer.Move, moved)
	}
	touch(pointer.Release, down)
}

func TestAFingerScrollsAndTapsButSelectsNothing(t *testing.T) {
	var crowd []monitor.Session
	for i := range 30 {
		crowd = append(crowd, statetest.Session(fmt.Sprint("s", i), monitor.Running))
	}
	f := show(t, state.TabSessions, statetest.Of(crowd...))
	for i := range 60 {
		f.messages = append(f.messages, said(monitor.RoleAssistant, fmt.Sprintf("Message %d.", i)))
	}
	f.swipe(f.Bounds("s6").Min, -300)
	f.wantHidden("s0", "Back")
	f.swipe(f.Bounds("s9").Min, 0)
	f.settle()
	f.wantShown("About s9", "Message 59.")
	f.swipe(f.Bounds("Message 48.").Min, 300)
	f.wantHidden("Message 59.")
	if selected := f.view.current().screen.(*transcriptPage).reader.selection; selected.anchor != selected.head {
		t.Fatalf("selected %+v", selected)
	}
}
