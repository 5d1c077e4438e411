package notes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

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
	folder := filepath.Dir(d.path)
	d.Configure(&settings.Settings{Notes: settings.Notes{Folder: settings.Path(folder)}})
	d.path = filepath.Join(folder, "2027-01-02.md")
	d.become(0, monitor.Running, monitor.TurnOpen)
	other, child := d.session, d.session
	other.ID, other.Title = "s2", "Other"
	child.ID, child.Title, child.Parent = "c", "Child", "s1"
	d.become(0, monitor.Running, monitor.TurnOpen, other, child)
	if text := d.text(); !strings.Contains(text, link+"\n\t- DOING 09:00 🤖 Child") || !strings.Contains(text, "Other") {
		t.Fatal(text)
	}
}
