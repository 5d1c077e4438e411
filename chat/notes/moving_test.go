package notes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/renameio/v2"

	"agentik/internal/settings"
	"agentik/monitor"
)

func TestARecordWaitsForATaskThatIsAwayForAMoment(t *testing.T) {
	for name, leave := range map[string]func(*fixture){
		"on the clipboard":   func(d *fixture) { d.write("") },
		"renamed for a save": func(d *fixture) { d.must(os.Remove(d.path)) },
	} {
		for _, age := range []time.Duration{0, 2 * forgetAfter} {
			t.Run(name+" after "+age.String(), func(t *testing.T) {
				d := delegated(t, "- TODO Fix it\n", 1)
				d.now = time.Now()
				d.become(0, monitor.Running, monitor.TurnOpen)
				text := d.text()
				d.restart()
				d.now = d.now.Add(age)
				leave(d)
				d.finish("Fixed.")
				d.write(text)
				d.reread()
				d.become(0, monitor.Waiting, monitor.TurnCompleted)
				if got := d.text(); !strings.HasPrefix(got, "- TOREVIEW Fix it") || !strings.Contains(got, "💬 Fixed.") {
					t.Fatal(got)
				}
			})
		}
	}
}

func TestATaskIsNotTakenForItsTwin(t *testing.T) {
	const text = "- shop\n\t- Fix it\n- blog\n\t- Fix it\n"
	d := newFixture(t, text)
	asked := Delegation{Note: d.path, Line: 4, Harness: monitor.OMP}
	first, err := d.Prepare(asked, settings.Notes{})
	d.must(err)
	again, err := d.Prepare(asked, settings.Notes{})
	d.must(err)
	d.write("# Today\n\n" + text)
	d.must(first.BeforePrompt(d.session.Key()))
	if again.BeforePrompt(monitor.Key{Harness: monitor.OMP, ID: "s2"}) == nil {
		t.Error("a second press of the key bound the other task")
	}
	d.want("# Today\n\n- shop\n\t- Fix it\n- blog\n\t- DELEGATED Fix it\n\t\t- " + link + "\n")
}

func TestASubagentIsNotLoggedUnderASessionThatCameWithIt(t *testing.T) {
	d := newFixture(t, "")
	d.keepJournal()
	d.become(0, monitor.Running, monitor.TurnOpen)
	other, child := d.session, d.session
	other.ID, other.Title = "s2", "Other"
	child.ID, child.Title, child.Parent = "c", "Child", "s1"
	d.become(0, monitor.Running, monitor.TurnOpen, other, child)
	if text := d.text(); !strings.Contains(text, link+"\n\t- DOING 09:00 🤖 Child") || !strings.Contains(text, "Other") {
		t.Fatal(text)
	}
}

func TestARenamedOrMovedNoteIsFollowed(t *testing.T) {
	for _, test := range []struct{ from, to, note string }{
		{"inbox/note.md", "inbox/cart.md", "inbox/cart.md"},
		{"inbox/note.md", "done/cart.md", "done/cart.md"},
		{"inbox", "done/old", "done/old/note.md"},
	} {
		d := newFixture(t, "")
		vault := filepath.Dir(d.path)
		for _, folder := range []string{".obsidian", ".trash", "inbox", "done"} {
			d.must(os.Mkdir(filepath.Join(vault, folder), 0o700))
		}
		d.path = filepath.Join(vault, "inbox/note.md")
		d.write("- Fix it\n")
		_, err := d.delegate(1)
		d.must(err)
		d.finish("First.")
		bystanders := map[string]string{".trash/note.md": d.text(), "log.md": "- DOING 09:00 🤖 Fix it\n\t- " + link + "\n"}
		for name, text := range bystanders {
			d.must(os.WriteFile(filepath.Join(vault, name), []byte(text), 0o600))
		}
		d.must(os.Rename(filepath.Join(vault, test.from), filepath.Join(vault, test.to)))
		d.restart()
		for range 3 { // the rounds that Run is woken for
			d.session.Reply = "Fixed."
			d.become(0, monitor.Waiting, monitor.TurnCompleted)
		}
		d.path = filepath.Join(vault, test.note)
		d.want("- TOREVIEW Fix it\n\t- " + link + "\n\t- 💬 Fixed.\n\t- ⏱ 09:00–09:01 · 共 1m · OMP\n")
		if tasks := d.Tasks(); tasks[d.session.Key()].Note != d.path {
			t.Error(tasks)
		}
		for name, text := range bystanders {
			d.path = filepath.Join(vault, name)
			d.want(text)
		}
	}
}

func TestACopyIsNotTakenForANoteThatHasGone(t *testing.T) {
	for name, leave := range map[string]func(*fixture){
		"deleted":            func(d *fixture) { d.must(os.Remove(d.path)) },
		"renamed":            func(d *fixture) { d.must(os.Rename(d.path, filepath.Join(filepath.Dir(d.path), "cart.md"))) },
		"renamed for a save": func(d *fixture) { d.must(os.Rename(d.path, d.path+"~")) },
	} {
		t.Run(name, func(t *testing.T) {
			d := delegated(t, "- Fix it\n", 1)
			d.become(0, monitor.Running, monitor.TurnOpen)
			folder, copied := filepath.Dir(d.path), d.text()
			d.must(os.Mkdir(filepath.Join(folder, "backups"), 0o700))
			copies := []string{"note 1.md", "note.sync-conflict-20270102.md", "backups/note.md"}
			for _, name := range copies {
				d.must(os.WriteFile(filepath.Join(folder, name), []byte(copied), 0o600))
			}
			leave(d)
			for range 3 {
				d.finish("Fixed.")
			}
			for _, name := range copies {
				d.path = filepath.Join(folder, name)
				d.want(copied)
			}
		})
	}
}

func TestANoteIsFollowedAfterAnEditorHasReplacedItsFile(t *testing.T) {
	d := delegated(t, "- Fix it\n", 1)
	d.become(0, monitor.Running, monitor.TurnOpen)
	d.must(renameio.WriteFile(d.path, []byte("# Today\n"+d.text()), 0o600))
	d.reread()
	d.become(0, monitor.Running, monitor.TurnOpen)
	moved := filepath.Join(filepath.Dir(d.path), "cart.md")
	d.must(os.Rename(d.path, moved))
	d.restart()
	for range 3 {
		d.finish("Fixed.")
	}
	if d.path = moved; !strings.Contains(d.text(), "- TOREVIEW Fix it") {
		t.Fatal(d.text())
	}
}
