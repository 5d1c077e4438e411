package notes

import (
	"path/filepath"
	"strings"
	"testing"

	"agentik/internal/settings"
	"agentik/monitor"
)

func TestCarriageReturnsAloneEndLines(t *testing.T) {
	d := newFixture(t, "- 10:30 Fix it\rprivate\r")
	if prompt, err := d.delegate(1); err != nil || prompt != "Do:\n\n10:30 Fix it\n\nThanks." {
		t.Fatalf("%q, %v", prompt, err)
	}
	d.want("- DELEGATED 10:30 Fix it\r\t- " + link + "\rprivate\r")
}

func TestATaskThatCouldNotBeFollowedIsRefused(t *testing.T) {
	for _, test := range []struct {
		text string
		line int
		want string
	}{
		{"- a\n\n      - code\n      - more\n", 4, "in a code block"},
		{"- a\n  ```\n  x\n\n- b\n", 1, "never closed"},
		{"> - [ ] a\n", 1, "quote"},
		{"- caf\xe9\n", 1, "UTF-8"},
	} {
		d := newFixture(t, test.text)
		if _, err := d.delegate(test.line); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: %v, want %s", test.text, err, test.want)
		}
		d.want(test.text)
	}
	delegated(t, "- a\n\t\t- Fix it\n", 2).want("- a\n\t\t- DELEGATED Fix it\n\t\t\t- " + link + "\n")
}

func TestTheJournalWaitsForACodeBlockToBeClosed(t *testing.T) {
	d := newFixture(t, "")
	folder := filepath.Dir(d.path)
	d.Configure(&settings.Settings{Notes: settings.Notes{Folder: settings.Path(folder)}})
	d.path = filepath.Join(folder, "2027-01-02.md")
	d.write("```\nx\n")
	d.session.State, d.session.LastTurn, d.session.LastActivity = monitor.Running, monitor.TurnOpen, nine
	if d.Sync(monitor.Snapshot{Sessions: []monitor.Session{d.session}}, nine) == nil {
		t.Error("the wait is not reported")
	}
	d.write(d.text() + "```\n")
	d.become(0, monitor.Running, monitor.TurnOpen)
	d.want("```\nx\n```\n- DOING 09:00 🤖 shop: Fix it\n\t- " + link + "\n")
}
