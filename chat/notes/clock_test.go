package notes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentik/internal/settings"
	"agentik/internal/wallclock/wallclocktest"
	"agentik/monitor"
)

// useRealReadings gives the fake clock a monotonic part, and leaves it at nine.
func (d *fixture) useRealReadings() {
	d.now = time.Now()
	d.now = d.now.Add(nine.Sub(d.now.Round(0)))
	local := time.Local
	time.Local = time.UTC
	d.t.Cleanup(func() { time.Local = local })
}

// work is become, with the activity's time as a journal has it.
func (d *fixture) work(minutes int, state monitor.State) {
	d.t.Helper()
	d.now = d.now.Add(time.Duration(minutes) * time.Minute)
	d.session.State, d.session.LastTurn, d.session.LastActivity = state, monitor.TurnOpen, d.now.Round(0)
	d.idle(0)
}

func (d *fixture) idle(length time.Duration) {
	d.t.Helper()
	d.now = d.now.Add(length)
	d.must(d.Sync(monitor.Snapshot{Sessions: []monitor.Session{d.session}}, d.now))
}

func (d *fixture) keepJournal() (folder string) {
	folder = filepath.Dir(d.path)
	d.Configure(&settings.Settings{Notes: settings.Notes{Folder: settings.Path(folder)}})
	d.path = filepath.Join(folder, "2027-01-02.md")
	return folder
}

func TestSettingTheClockInMidTurnAddsAndLosesNoTime(t *testing.T) {
	for jump, spans := range map[time.Duration]string{73 * time.Hour: "09:00–09:10、10:11–10:21", -5 * time.Hour: "09:00–09:10、04:11–04:21"} {
		d := delegated(t, "- Fix it\n", 1)
		d.useRealReadings()
		d.work(10, monitor.Running)
		d.now = wallclocktest.Set(d.now, jump)
		d.idle(0)
		d.work(1, monitor.Running)
		d.work(10, monitor.Waiting)
		d.want("- TOREVIEW Fix it\n\t- " + link + "\n\t- ⏱ " + spans + " · 共 20m · OMP\n")
	}
}

func TestAClockThatIsDaysAheadForAWhileLeavesTheJournalWhole(t *testing.T) {
	d := newFixture(t, "")
	d.useRealReadings()
	d.keepJournal()
	d.work(10, monitor.Waiting)
	d.restart()
	d.keepJournal()
	d.now = wallclocktest.Set(d.now, 96*time.Hour)
	d.idle(time.Minute)
	d.now = wallclocktest.Set(d.now, -96*time.Hour)
	d.work(1, monitor.Waiting)
	d.want("- DOING 09:00 🤖 shop: Fix it\n\t- " + link + "\n\t- ⏱ 09:00–09:12 · 共 12m · OMP\n")
}

func TestAClockSetBackIntoYesterdayCopiesNothingThere(t *testing.T) {
	d := newFixture(t, "")
	d.useRealReadings()
	folder := d.keepJournal()
	d.work(10, monitor.Waiting)
	d.now = wallclocktest.Set(d.now, -12*time.Hour)
	d.idle(pauseAfter)
	if _, err := os.Stat(filepath.Join(folder, "2027-01-01.md")); err == nil || !strings.HasPrefix(d.text(), "- PAUSED") {
		t.Fatalf("yesterday's note: %v; today's: %s", err, d.text())
	}
}

func TestANoteWithNothingOpenIsForgottenInTheEnd(t *testing.T) {
	d := delegated(t, "- Fix it\n", 1)
	d.now = time.Now()
	d.write("")
	d.idle(forgetAfter + time.Minute)
	d.idle(forgetDelay)
	if left, _ := os.ReadDir(d.store.dir); len(left) > 0 {
		t.Fatal(left)
	}
}
