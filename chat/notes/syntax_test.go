package notes

import (
	"strings"
	"testing"

	"agentik/monitor"
)

func TestCarriageReturnsAloneEndLines(t *testing.T) {
	d := newFixture(t, "- 10:30 Fix it\r- private\r")
	if prompt, err := d.delegate(1); err != nil || prompt != "Do:\n\n10:30 Fix it\n\nThanks." {
		t.Fatalf("%q, %v", prompt, err)
	}
	d.want("- DELEGATED 10:30 Fix it\r\t- " + link + "\r- private\r")
}

func TestATaskThatCouldNotBeFollowedIsRefused(t *testing.T) {
	for _, test := range []struct {
		text string
		line int
		want string
	}{
		{"- a\n\n      - code\n      - more\n", 4, "in a code block"},
		{"- a\n  ```\n  x\n\n- b\n", 1, "never closed"},
		{"> - a\n>   ```\n\n- b\n", 1, "never closed"},
		{"> ```\n> - a\n> ```\n", 2, "in a code block"},
		{"```\n> - a\n```\n", 2, "in a code block"},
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
	d.keepJournal()
	d.write("```\nx\n")
	d.session.State, d.session.LastTurn, d.session.LastActivity = monitor.Running, monitor.TurnOpen, nine
	if d.Sync(monitor.Snapshot{Sessions: []monitor.Session{d.session}}, nine) == nil {
		t.Error("the wait is not reported")
	}
	d.write(d.text() + "```\n")
	d.become(0, monitor.Running, monitor.TurnOpen)
	d.want("```\nx\n```\n- DOING 09:00 🤖 shop: Fix it\n\t- " + link + "\n")
}

func TestTasksInQuotesAndTextThatFollowsOn(t *testing.T) {
	for _, test := range []struct {
		before        string
		line          int
		prompt, after string // @ stands for the record
		start         string // of the record's lines
	}{
		{"> [!todo] Today\n> - [ ] Fix it\n> \t- in cart.go\n> - other\n", 2, "Fix it\n- in cart.go",
			"> [!todo] Today\n> - [ ] TOREVIEW Fix it@\n> \t- in cart.go\n> - other\n", "> \t"},
		{">> 1. Fix it\nsoon\n> - other\n", 1, "Fix it\nsoon", ">> 1. TOREVIEW Fix it\nsoon@\n> - other\n", ">>     "},
		{"- a\n  > - Fix it\n  - b\n", 2, "Fix it", "- a\n  > - TOREVIEW Fix it@\n  - b\n", "  >     "},
		{"- Fix it\n\t> - quoted\n", 1, "Fix it\n> - quoted", "- TOREVIEW Fix it\n\t> - quoted@\n", "\t"},
		{"- Fix it\nin the cart\n#shop\n\t- soon\n\nprivate\n", 1, "Fix it\nin the cart\n#shop\n- soon",
			"- TOREVIEW Fix it\nin the cart\n#shop@\n\t- soon\n\nprivate\n", "\t"},
		{"- Fix it\n# Private\ntext\n", 1, "Fix it", "- TOREVIEW Fix it@\n# Private\ntext\n", "\t"},
		{"- Fix it\n> private\ntext\n", 1, "Fix it", "- TOREVIEW Fix it@\n> private\ntext\n", "\t"},
		{"- Fix it\n---\nprivate\n", 1, "Fix it", "- TOREVIEW Fix it@\n---\nprivate\n", "\t"},
	} {
		d := newFixture(t, test.before)
		if prompt, err := d.delegate(test.line); err != nil || prompt != "Do:\n\n"+test.prompt+"\n\nThanks." {
			t.Fatalf("%q gave %q, %v", test.before, prompt, err)
		}
		d.finish("First.")
		d.finish("Fixed.")
		record := strings.Join([]string{"", link, "💬 Fixed.", "⏱ 09:00–09:02 · 共 2m · OMP"}, "\n"+test.start+"- ")
		d.want(strings.Replace(test.after, "@", record, 1))
	}
}

func TestAnIDThatNoLinkCanHoldIsRefused(t *testing.T) {
	for _, id := range []string{"a b", "a+b", "a\tb", "a\n", "a%0D", "a%0Ab", "a\u2028", "a)", "(a", "a%5D", "[a", "<a>", "{a}", "a%1B"} {
		if session, err := ParseAddress(addressPrefix + "claude/" + id); err == nil || !strings.Contains(err.Error(), "is not a link like") {
			t.Errorf("%q: %+v, %v", id, session, err)
		}
	}
	usual := monitor.Key{Harness: "my agent", ID: "ses_01-a.b:c/d"}
	if session, err := ParseAddress(Address(usual)); session != usual {
		t.Errorf("%+v, %v", session, err)
	}
	d := newFixture(t, "- Fix it\n")
	d.keepJournal()
	d.write("- Fix it\n")
	d.session.ID = "a b"
	if _, err := d.delegate(1); err == nil {
		t.Error("the task was bound by a link that cannot be read")
	}
	d.become(0, monitor.Running, monitor.TurnOpen)
	d.want("- Fix it\n")
}
