package state

import (
	"errors"
	"testing"

	"pgregory.net/rapid"

	"agentik/monitor"
	"agentik/shell/state/statetest"
)

func loaded(page monitor.Page, err error) LoadedPage {
	result := LoadedPage{Page: page, Err: err}
	for _, message := range page.Messages {
		result.Entries = append(result.Entries, Entry{Message: message})
	}
	return result
}

func TestTranscriptHoldsABoundedRunWithNoGaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		messages := make([]monitor.Message, rapid.IntRange(0, 3*maxEntries).Draw(t, "messages"))
		var watched Stamp
		transcript := NewTranscript(key("a"), monitor.PageRequest{})
		read := func(reach Reach, most int) {
			for load, needed := transcript.Need(watched, reach); needed; load, needed = transcript.Need(watched, reach) {
				transcript.Apply(load.Request, loaded(statetest.Page(messages, load.Request), nil))
				if most--; most == 0 {
					return
				}
			}
		}
		for range rapid.IntRange(1, 8).Draw(t, "steps") {
			messages = append(messages, make([]monitor.Message, rapid.IntRange(0, 70).Draw(t, "new"))...)
			watched.version++
			up := rapid.Bool().Draw(t, "up")
			read(Reach{Oldest: up, Newest: !up}, rapid.IntRange(1, 15).Draw(t, "pages"))
			for i, entry := range transcript.Entries {
				if entry.ID.At != transcript.Entries[0].ID.At+monitor.Cursor(i) || i >= maxEntries {
					t.Fatalf("entry %d is %v", i, entry.ID)
				}
			}
		}
		read(Reach{Newest: true}, -1)
		if last := len(transcript.Entries) - 1; last >= 0 && int(transcript.Entries[last].ID.At) != len(messages)-1 {
			t.Fatalf("ends at %v of %d", transcript.Entries[last].ID, len(messages))
		}
	})
}

func TestTranscriptRereadsARewrittenJournalAndDoesNotRetryByItself(t *testing.T) {
	var watched Stamp
	transcript := NewTranscript(key("a"), monitor.PageRequest{})
	answer := func(want monitor.Direction, page monitor.Page, err error) {
		t.Helper()
		load, needed := transcript.Need(watched, Reach{})
		if !needed || load.Request.Direction != want {
			t.Fatalf("asked for %+v (%v), want direction %v", load.Request, needed, want)
		}
		transcript.Apply(load.Request, loaded(page, err))
	}
	answer(monitor.Latest, monitor.Page{}, errors.New("locked"))
	if _, needed := transcript.Need(watched, Reach{}); needed {
		t.Fatal("retries in a loop")
	}
	transcript.Retry()
	answer(monitor.Latest, monitor.Page{Revision: 1}, nil)
	watched.reply = "more"
	answer(monitor.From, monitor.Page{Revision: 2}, nil)
	answer(monitor.Latest, monitor.Page{Revision: 2}, nil)
}
