package notes

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentik/internal/settings"
	"agentik/monitor"
)

const link = "🔗 [Oh My Pi：Fix it](agentik://session/omp/s1)"

var nine = time.Date(2027, time.January, 2, 9, 0, 0, 0, time.UTC)

// fixture is one note and its keeper, on a fake clock.
type fixture struct {
	*Keeper
	t       *testing.T
	path    string
	now     time.Time
	session monitor.Session
}

func newFixture(t *testing.T, text string) *fixture {
	d := &fixture{Keeper: NewKeeper(t.TempDir()), t: t, path: filepath.Join(t.TempDir(), "note.md"), now: nine}
	d.session = monitor.Session{ID: "s1", Harness: monitor.OMP, Project: "shop", Title: "Fix it", TurnStarted: nine}
	d.write(text)
	return d
}

func (d *fixture) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *fixture) write(text string) { d.must(os.WriteFile(d.path, []byte(text), 0o640)) }

func (d *fixture) text() string {
	text, err := os.ReadFile(d.path)
	d.must(err)
	return string(text)
}

func (d *fixture) replace(old, edited string) { d.write(strings.Replace(d.text(), old, edited, 1)) }

func (d *fixture) want(text string) {
	d.t.Helper()
	if got := d.text(); got != text {
		d.t.Fatalf("the note is\n%q\nwant\n%q", got, text)
	}
}

func (d *fixture) delegate(line int) (prompt string, err error) {
	start, err := d.Prepare(Delegation{Note: d.path, Line: line, Harness: monitor.OMP}, settings.Notes{Prefix: "Do:", Suffix: "Thanks."})
	if err != nil {
		return "", err
	}
	return start.Message.Text, start.BeforePrompt(d.session.Key())
}

func delegated(t *testing.T, text string, line int) *fixture {
	d := newFixture(t, text)
	_, err := d.delegate(line)
	d.must(err)
	return d
}

// become shows the keeper the session in a new state, some minutes later.
func (d *fixture) become(minutes int, state monitor.State, turn monitor.Turn, others ...monitor.Session) {
	d.t.Helper()
	d.now = d.now.Add(time.Duration(minutes) * time.Minute)
	d.session.State, d.session.LastTurn, d.session.LastActivity = state, turn, d.now
	d.must(d.Sync(monitor.Snapshot{Sessions: append(others, d.session)}, d.now))
}

func (d *fixture) finish(reply string) {
	d.t.Helper()
	d.session.Reply = reply
	d.become(1, monitor.Waiting, monitor.TurnCompleted)
}

func (d *fixture) restart() { d.Keeper = NewKeeper(d.store.dir) }

func TestBindingChangesTheKeywordAndAddsOneLine(t *testing.T) {
	for _, test := range []struct {
		before string
		line   int
		after  string
	}{
		{"- TODO Fix it", 1, "- DELEGATED Fix it\n\t- " + link},
		{"\uFEFF- Fix it\r\nnext\r\n", 1, "\uFEFF- DELEGATED Fix it\r\nnext\r\n\t- " + link + "\r\n"},
		{"1. **09:10** [ ] LATER [#A] 09:10 Fix it ^id\n", 1, "1. **09:10** [ ] DELEGATED [#A] 09:10 Fix it ^id\n\t- " + link + "\n"},
		{"- a\n  * Fix it\n\n- b\n", 2, "- a\n  * DELEGATED Fix it\n      - " + link + "\n\n- b\n"},
		{"- Fix it\n  soon\n  - 🔗 https://a.test\n", 1, "- DELEGATED Fix it\n  soon\n  - " + link + "\n  - 🔗 https://a.test\n"},
		{"- Fix it\n  ```\n- x\n  ```\n- y\n", 1, "- DELEGATED Fix it\n  ```\n- x\n  ```\n\t- " + link + "\n- y\n"},
	} {
		delegated(t, test.before, test.line).want(test.after)
	}
}

func TestThePromptIsTheTaskAndItsChildren(t *testing.T) {
	d := newFixture(t, "- TODO Fix it ^a\r\n\t- in cart.go\r\n\r\n\t\t- line 3\r\n- other\r\n")
	if prompt, err := d.delegate(1); err != nil || prompt != "Do:\n\nFix it\n- in cart.go\n\n\t- line 3\n\nThanks." {
		t.Fatalf("%q, %v", prompt, err)
	}
}

func TestWhatCannotBeDelegatedIsNamedAndLeftAlone(t *testing.T) {
	const text = "---\n- a\n---\n# H\n````\n```\n- b\n````\n\n    - c\n- [x] d\n- DONE e\n" +
		"- f\n\t- 🔗 [Claude：f](claude://resume?session=1)\n- - -\n- TODO\n"
	for line, want := range map[int]string{
		0: "no such line", 17: "no such line", 2: "front matter", 4: "no task", 7: "code block", 9: "no task", 10: "code block",
		11: "finished", 12: "finished", 13: "already bound", 14: "no task", 15: "no task", 16: "no task",
	} {
		d := newFixture(t, text)
		if _, err := d.delegate(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("line %d: %v, want %s", line, err, want)
		}
		d.want(text)
	}
}

func TestSymlinksAndModesStayAndReadOnlyNotesAreRefused(t *testing.T) {
	d := newFixture(t, "- Fix it\n- b\n")
	target := d.path
	d.path += ".link"
	d.must(os.Symlink(target, d.path))
	_, err := d.delegate(1)
	d.must(err)
	info, _ := os.Stat(target)
	left, _ := os.ReadDir(filepath.Dir(target))
	if to, _ := os.Readlink(d.path); to != target || info.Mode() != 0o640 || len(left) != 2 {
		t.Fatalf("link to %q, mode %v, files %v", to, info.Mode(), left)
	}
	d.must(os.Chmod(target, 0o444))
	if _, err := d.delegate(3); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Fatal(err)
	}
}

func TestTheRecordFollowsTheSession(t *testing.T) {
	d := delegated(t, "- TODO Fix it\n\t- 💬 my own remark\n", 1)
	keyword := func(want Keyword) {
		t.Helper()
		if !strings.HasPrefix(d.text(), "- "+string(want)+" Fix it") {
			t.Fatalf("want %s: %s", want, d.text())
		}
	}
	d.become(0, monitor.Running, monitor.TurnOpen)
	keyword(Delegated)
	d.become(20, monitor.Blocked, monitor.TurnOpen)
	keyword(NeedOK)
	d.session.TurnStarted = d.now.Add(time.Hour)
	d.become(60, monitor.Running, monitor.TurnOpen)
	keyword(Doing)
	d.become(1, monitor.Waiting, monitor.TurnFailed)
	keyword(Errored)
	d.session.Limit.Reached = true
	d.become(0, monitor.Waiting, monitor.TurnFailed)
	keyword(HitLimit)
	d.session.Limit, d.session.Tokens.Input = monitor.Limit{}, 48_000
	d.finish("First.")
	d.restart()
	d.write("# Moved down\n\n" + d.text())
	d.finish("Rounding now happens once.")
	d.become(0, monitor.Completed, monitor.TurnCompleted)
	record := "\n\t- " + link + "\n\t- 💬 Rounding now happens once.\n\t- ⏱ 09:00–09:20、10:20–10:23 · 共 23m · 48k tok · OMP\n\t- 💬 my own remark\n"
	d.want("# Moved down\n\n- TOREVIEW Fix it" + record)
	d.session.Archived = true
	d.become(0, monitor.Completed, monitor.TurnCompleted)
	if d.want("# Moved down\n\n- DONE 10:23 Fix it" + record); len(d.Tasks()) > 0 {
		t.Fatal(d.Tasks())
	}
}

func TestTheUsersEditsWin(t *testing.T) {
	for name, edit := range map[string][2]string{
		"unbound": {"\t- " + link + "\n", ""}, "done": {"TOREVIEW", "DONE"}, "ticked": {"TOREVIEW", "[x] TOREVIEW"},
	} {
		d := delegated(t, "- Fix it\n", 1)
		d.finish("One.")
		d.replace(edit[0], edit[1])
		edited := d.text()
		d.become(1, monitor.Blocked, monitor.TurnOpen)
		if d.finish("Two."); d.text() != edited || len(d.Tasks()) > 0 {
			t.Errorf("%s: %q, tasks %v", name, d.text(), d.Tasks())
		}
	}
	d := delegated(t, "- Fix it\n", 1)
	d.finish("One.")
	d.replace("TOREVIEW", "LATER")
	d.replace("One.", "One. I disagree")
	if d.finish("Two."); !strings.Contains(d.text(), "- LATER") || !strings.Contains(d.text(), "I disagree") || !strings.Contains(d.text(), "Two.") {
		t.Fatal(d.text())
	}
}

func TestATaskThatChangedWhileTheAgentStartedIsNotBound(t *testing.T) {
	d := newFixture(t, "- Fix it\n")
	start, err := d.Prepare(Delegation{Note: d.path, Line: 1, Harness: monitor.OMP}, settings.Notes{})
	d.must(err)
	d.write("- Something else\n")
	if start.BeforePrompt(d.session.Key()) == nil {
		t.Fatal(d.text())
	}
	d.write("- new\n- Fix it\n")
	d.must(start.BeforePrompt(d.session.Key()))
	if d.want("- new\n- DELEGATED Fix it\n\t- " + link + "\n"); start.BeforePrompt(monitor.Key{Harness: monitor.OMP, ID: "s2"}) == nil {
		t.Fatal("bound twice")
	}
}

func TestATurnLostInACrashEndsErrored(t *testing.T) {
	d := delegated(t, "- Fix it\n", 1)
	d.restart()
	reports := make(chan Task, 8)
	done := make(chan struct{})
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer close(done)
		d.Run(ctx, func(context.Context, monitor.Harness, time.Time, ...string) []monitor.Session { return nil },
			func(tasks map[monitor.Key]Task, _ error) { reports <- tasks[d.session.Key()] })
	}()
	d.Observe(monitor.Snapshot{})
	if task := <-reports; task != (Task{d.path, "Fix it"}) || !strings.HasPrefix(d.text(), "- ERRORED") {
		t.Fatalf("%+v: %s", task, d.text())
	}
	d.write("- Fix it\n")
	if task := <-reports; task != (Task{}) {
		t.Fatalf("still bound: %+v", task)
	}
	stop()
	<-done
}

func TestTheStoreOfVersionOneOpensAndANewerOneIsLeftAlone(t *testing.T) {
	d := newFixture(t, "- DOING Fix it\n\t- "+link+"\n")
	stored := `{"version":1,"path":"` + d.path + `","needed":"2027-01-02T09:00:00Z","entries":{"agentik://session/omp/s1":` +
		`{"status":"DOING","tokens":950,"spans":[{"start":"2027-01-02T08:00:00Z","end":"2027-01-02T08:30:00Z"}]}}}`
	d.must(os.WriteFile(d.store.fileOf(d.path), []byte(stored), 0o600))
	if d.finish("Done."); !strings.Contains(d.text(), "08:00–08:30、09:00–09:01 · 共 31m · 950 tok") {
		t.Fatal(d.text())
	}
	d.must(os.WriteFile(d.store.fileOf(d.path), []byte(`{"version":2}`), 0o600))
	if d.restart(); d.Sync(monitor.Snapshot{}, d.now) == nil {
		t.Fatal("a newer store was not reported")
	}
}
