package panel

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"

	"agentik/monitor"
	"agentik/shell/state"
	"agentik/shell/state/statetest"
)

func reading(t *testing.T, messages []monitor.Message) *fixture {
	f := show(t, state.TabSessions, statetest.Busy())
	f.messages = messages
	f.open(state.PageActivity, "agentik")
	return f
}

func numbered(count int) []monitor.Message {
	var messages []monitor.Message
	for i := range count {
		messages = append(messages, said(monitor.RoleAssistant, fmt.Sprint("message ", i)))
	}
	return messages
}

func (f *fixture) stream(text string) {
	f.messages = append(f.messages, said(monitor.RoleAssistant, text))
	snapshot := statetest.Busy()
	snapshot.Sessions[0].Reply = text
	f.model.Observe(snapshot, f.Now)
	f.Refresh()
	f.settle()
}

func TestThinkingAndToolsAreFolded(t *testing.T) {
	f := reading(t, conversation()[:3])
	f.wantHidden("Rounding, probably.", "vet: unreachable code")
	f.Click("Thinking")
	f.Click("bash")
	f.wantShown("Rounding, probably.", "vet: unreachable code", "Failed")
}

func TestLinksOpenOnAClickAndCodeIsCopied(t *testing.T) {
	f := reading(t, conversation())
	f.wantHidden("file:///etc/passwd")
	f.Click("https://tax.test/rule")
	f.wantAction(state.OpenLink{URL: "https://tax.test/rule"})
	f.Click("Copy")
	f.wantAction(state.Copy{Text: "@@ cart.go\n-\ttotal += round(tax)\n+\ttotal += tax"})
}

func TestSelectionSpansMessages(t *testing.T) {
	f := reading(t, numbered(5))
	f.Drag(f.Bounds("message 1").Min.Add(image.Pt(0, 8)), f.Bounds("message 3").Max.Sub(image.Pt(2, 8)))
	f.Press("C", key.ModCtrl)
	f.wantAction(state.Copy{Text: "message 1\nmessage 2\nmessage 3"})
	word := f.Bounds("message 4").Min.Add(image.Pt(20, 8))
	f.ClickAt(word)
	f.ClickAt(word)
	f.Press("C", key.ModCtrl)
	f.wantAction(state.Copy{Text: "message"})
	f.Press("A", key.ModCtrl)
	f.Press("C", key.ModCtrl)
	f.wantAction(state.Copy{Text: "message 0\nmessage 1\nmessage 2\nmessage 3\nmessage 4"})
}

func TestFollowsTheStreamUnlessScrolledUp(t *testing.T) {
	f := reading(t, numbered(200))
	f.messages = append(f.messages, numbered(170)...)
	f.stream("first news")
	f.wantShown("first news")
	f.Scroll(-200)
	at := f.Bounds("message 155")
	f.stream("second news")
	if f.Has("second news") || f.Bounds("message 155") != at {
		t.Fatal("the text moved under the reader")
	}
	f.Click("Latest")
	f.stream("third news")
	f.wantShown("second news", "third news")
}

func TestOlderPagesLoadOnDemandWithoutAJump(t *testing.T) {
	f := reading(t, numbered(3000))
	opening := f.pages
	if f.Advance(time.Second); opening > 2 || len(f.loads) > 0 {
		t.Fatalf("%d pages to open, %d more at rest", opening, len(f.loads))
	}
	for scrolls := 0; !f.Has("message 0"); scrolls++ {
		f.Scroll(-2000)
		before := strings.Join(f.Labels(), "|")
		reachedTop := f.view.current().screen.(*transcriptPage).reader.list.Position.First == 0
		for len(f.loads) > 0 {
			f.settle()
		}
		if after := strings.Join(f.Labels(), "|"); after != before && !reachedTop || scrolls > 200 {
			t.Fatalf("loading moved the text from %s to %s", before, after)
		}
	}
	f.Press(key.NameEnd)
	f.settle()
	f.wantShown("message 2999")
}

func TestLookingAtATranscriptMarksItSeen(t *testing.T) {
	f := show(t, state.TabSessions, statetest.Of(statetest.Session("a", monitor.Running)))
	done := statetest.Session("a", monitor.Waiting)
	done.Reply = "Done. All tests pass."
	f.model.Observe(statetest.Of(done), f.Now)
	f.Refresh()
	f.wantShown("New", "All tests pass.")
	f.Click("a")
	f.Click("Back")
	f.wantHidden("New", "All tests pass.")
}

func TestToolActivityShowsOnlyWhatTheHarnessReported(t *testing.T) {
	f := show(t, state.TabAttention, statetest.Busy())
	f.open(state.PageTools, "agentik")
	f.wantShown("Running", "Done", "Failed", "Unknown")
	f.Click("read")
	f.wantShown("module agentik")
}

func TestAHugeMessageLaysOutOnlyWhatIsVisible(t *testing.T) {
	f := reading(t, []monitor.Message{said(monitor.RoleAssistant, strings.Repeat("word ", 2<<20)+strings.Repeat("w", 5000)+" end")})
	reader := f.view.current().screen.(*transcriptPage).reader
	if f.wantShown("end"); len(reader.drawn) > 8 {
		t.Fatalf("%d of %d rows were laid out", len(reader.drawn), len(reader.rows))
	}
}
